target_sources(harness PRIVATE ${CMAKE_CURRENT_LIST_DIR}/stopwatch.cpp)

# Results name the build that made them. The commit is looked up at each build, not only when
# configuring, and its header is rewritten only when it changes.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" build_flags)
if(LEADERBOARD_SANITIZE)
  string(STRIP "${build_flags} -O1 -fsanitize=${LEADERBOARD_SANITIZE}" build_flags)
endif()
string(REPLACE "${PROJECT_BINARY_DIR}" "." build_flags "${build_flags}")
string(REPLACE "${PROJECT_SOURCE_DIR}" "." build_flags "${build_flags}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/build_flags.h CONTENT [[
#define BUILD_COMPILER "@CMAKE_C_COMPILER_ID@ @CMAKE_C_COMPILER_VERSION@"
#define BUILD_FLAGS "@build_flags@"
]] @ONLY ESCAPE_QUOTES)
add_custom_target(build_commit
                  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
                          -DOUTPUT=${PROJECT_BINARY_DIR}/generated/build_commit.h
                          -P ${CMAKE_CURRENT_LIST_DIR}/build_commit.script
                  BYPRODUCTS ${PROJECT_BINARY_DIR}/generated/build_commit.h
                  COMMENT "Looking up the commit" VERBATIM)
add_dependencies(harness build_commit)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/machine.c PROPERTIES
                            INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
