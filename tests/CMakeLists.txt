pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/structures)
target_link_libraries(test_support PUBLIC harness PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC
                           SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

# tests/AREA/NAME_test.c becomes the program NAME_test and the test AREA/NAME, labelled AREA.
# The target AREA_tests builds that folder's programs.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM program)
  cmake_path(GET source PARENT_PATH area)
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE test_support)
  add_dependencies(${program} rankbench)
  if(NOT TARGET ${area}_tests)
    add_custom_target(${area}_tests)
  endif()
  add_dependencies(${area}_tests ${program})
  add_test(NAME ${name} COMMAND ${program})
  set_tests_properties(${name} PROPERTIES LABELS ${area})
  if(area STREQUAL "structures")
    add_test(NAME ${name}/portable COMMAND ${program})
    set_tests_properties(${name}/portable PROPERTIES LABELS ${area}
                         ENVIRONMENT LEADERBOARD_PORTABLE=1)
  endif()
endforeach()

# Plug-ins, fuzz targets and other extras are described beside the tests that use them.
file(GLOB extras CONFIGURE_DEPENDS */*.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()
