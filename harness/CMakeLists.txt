pkg_check_modules(plumbing REQUIRED IMPORTED_TARGET
                  gio-2.0 gio-unix-2.0 gmodule-2.0 jansson gsl uchardet jemalloc hiredis
                  libcmark-gfm liburcu-memb liburcu-cds)
find_package(benchmark REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ${PROJECT_SOURCE_DIR}/workloads/*.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(harness STATIC ${sources})
target_include_directories(harness PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(harness PUBLIC leaderboard PkgConfig::plumbing benchmark::benchmark
                                     cmark-gfm-extensions cmark-gfm csv m)

# A part that needs more than its C files compiled says so in a .cmake file beside them.
file(GLOB_RECURSE parts CONFIGURE_DEPENDS *.cmake ${PROJECT_SOURCE_DIR}/workloads/*.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()

add_executable(rankbench main.c)
target_link_libraries(rankbench PRIVATE harness)
target_compile_definitions(rankbench PRIVATE RANKBENCH_VERSION="${PROJECT_VERSION}")
