# A game that takes the library from an installation, or from the sources at LEADERBOARD_SOURCE.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(LEADERBOARD_SOURCE)
  include(FetchContent)
  FetchContent_Declare(leaderboard SOURCE_DIR ${LEADERBOARD_SOURCE})
  FetchContent_MakeAvailable(leaderboard)
else()
  find_package(leaderboard 1.0 REQUIRED)
endif()

add_executable(game ../../../examples/game.c)
target_link_libraries(game PRIVATE leaderboard::leaderboard)
