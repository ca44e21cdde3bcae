find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(leaderboard_objects OBJECT ${sources})
set_target_properties(leaderboard_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                     C_VISIBILITY_PRESET hidden)
target_include_directories(leaderboard_objects PRIVATE include .)
# Lets the library's calls to its own public functions skip the dynamic linker.
target_compile_options(leaderboard_objects PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_link_libraries(leaderboard_objects PRIVATE Threads::Threads)

add_library(leaderboard STATIC $<TARGET_OBJECTS:leaderboard_objects>)
add_library(leaderboard_shared SHARED $<TARGET_OBJECTS:leaderboard_objects>)
set_target_properties(leaderboard_shared PROPERTIES OUTPUT_NAME leaderboard EXPORT_NAME shared
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(library leaderboard leaderboard_shared)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE Threads::Threads)
endforeach()
add_library(leaderboard::leaderboard ALIAS leaderboard)
add_library(leaderboard::shared ALIAS leaderboard_shared)
