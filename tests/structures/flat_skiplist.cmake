add_library(flat_skiplist MODULE ${CMAKE_CURRENT_LIST_DIR}/flat_skiplist_plugin.c)
target_include_directories(flat_skiplist PRIVATE ${PROJECT_SOURCE_DIR}/structures)
target_link_libraries(flat_skiplist PRIVATE leaderboard)
set_target_properties(flat_skiplist PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
add_dependencies(skiplist_test flat_skiplist)
