pkg_check_modules(inih REQUIRED IMPORTED_TARGET inih)
target_link_libraries(harness PUBLIC PkgConfig::inih)

# The shipped scenarios are built into the program, which then needs no file beside it.
file(GLOB scenario_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/scenarios/*.ini)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scenario_files})
set(shipped_names "")
set(shipped_texts "")
foreach(scenario_file IN LISTS scenario_files)
  cmake_path(GET scenario_file STEM scenario_name)
  file(READ ${scenario_file} scenario_hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" scenario_bytes ${scenario_hex})
  string(APPEND shipped_names "\"${scenario_name}\",\n")
  string(APPEND shipped_texts "\"${scenario_bytes}\",\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/shipped_scenarios.h CONTENT [[
static const char *const shipped_names[] = {@shipped_names@ NULL};
static const char *const shipped_texts[] = {@shipped_texts@ NULL};
]] @ONLY)
target_include_directories(harness PRIVATE ${PROJECT_BINARY_DIR}/generated)
