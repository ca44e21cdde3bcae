# Every build compiles the fuzz targets. LEADERBOARD_FUZZ, which needs clang, also links them.
option(LEADERBOARD_FUZZ "Build the libFuzzer programs" OFF)

file(GLOB fuzz_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_library(fuzz_targets OBJECT ${fuzz_sources})
target_link_libraries(fuzz_targets PRIVATE harness)

if(LEADERBOARD_FUZZ)
  # Only the importers are built for coverage, so that only they steer the search.
  file(GLOB importers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/workloads/import/*.c)
  foreach(shared IN ITEMS failure quantity span text_input trace)
    list(APPEND importers ${PROJECT_SOURCE_DIR}/workloads/${shared}.c)
  endforeach()
  add_library(fuzzed STATIC ${importers} ${CMAKE_CURRENT_LIST_DIR}/fuzz.c)
  target_compile_options(fuzzed PRIVATE -fsanitize=fuzzer-no-link)
  target_include_directories(fuzzed PUBLIC ${PROJECT_SOURCE_DIR})
  pkg_check_modules(fuzzed_plumbing REQUIRED IMPORTED_TARGET glib-2.0 uchardet)
  target_link_libraries(fuzzed PUBLIC leaderboard PkgConfig::fuzzed_plumbing csv m)

  foreach(fuzzer IN ITEMS table_fuzzer monitor_fuzzer)
    add_executable(${fuzzer} ${CMAKE_CURRENT_LIST_DIR}/${fuzzer}.c)
    target_link_libraries(${fuzzer} PRIVATE fuzzed -fsanitize=fuzzer)
  endforeach()
endif()
