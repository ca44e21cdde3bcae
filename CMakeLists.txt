cmake_minimum_required(VERSION 3.21)
project(leaderboard VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Ranking structures for game leaderboards, and the suite that measures them")

# A game that pulls this project in wants the library and none of rankbench's dependencies.
string(COMPARE NOTEQUAL "${PROJECT_IS_TOP_LEVEL}" ON is_subproject)
option(LEADERBOARD_LIBRARY_ONLY "Build libleaderboard alone" ${is_subproject})
option(LEADERBOARD_TESTS "Build the tests and examples" ON)
option(LEADERBOARD_WERROR "Treat warnings as errors" OFF)
set(LEADERBOARD_SANITIZE "" CACHE STRING "A value for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                    $<$<BOOL:${LEADERBOARD_WERROR}>:-Werror>)
if(LEADERBOARD_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=${LEADERBOARD_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${LEADERBOARD_SANITIZE})
endif()

include(GNUInstallDirs)
add_subdirectory(structures)

if(NOT LEADERBOARD_LIBRARY_ONLY)
  enable_language(CXX)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  find_package(PkgConfig REQUIRED)
  add_subdirectory(harness)
  add_custom_target(products DEPENDS rankbench leaderboard_shared)
  if(LEADERBOARD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(packaging)
endif()
