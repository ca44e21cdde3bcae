# A sanitized library links only into a sanitized game.
if(NOT LEADERBOARD_SANITIZE)
  add_test(NAME install/install COMMAND ${CMAKE_CURRENT_LIST_DIR}/install_test.sh
                                        ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endif()
