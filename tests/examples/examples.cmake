add_executable(example_game ${PROJECT_SOURCE_DIR}/examples/game.c)
target_link_libraries(example_game PRIVATE leaderboard::leaderboard)

# The example needs only the headers.
add_library(example_plugin MODULE ${PROJECT_SOURCE_DIR}/examples/plugin.c)
target_include_directories(example_plugin PRIVATE ${PROJECT_SOURCE_DIR}/structures/include)

add_library(faulty_plugin MODULE examples/faulty_plugin.c support/faulty.c)
target_include_directories(faulty_plugin PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(faulty_plugin PRIVATE leaderboard)

add_library(not_a_plugin MODULE ${PROJECT_SOURCE_DIR}/structures/scores.c)
target_include_directories(not_a_plugin PRIVATE ${PROJECT_SOURCE_DIR}/structures/include)

set_target_properties(example_plugin faulty_plugin not_a_plugin PROPERTIES
                      PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
add_dependencies(examples_test rankbench example_game example_plugin faulty_plugin not_a_plugin)
