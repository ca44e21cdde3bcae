set(docs_sanitize "")
if(LEADERBOARD_SANITIZE)
  set(docs_sanitize -fsanitize=${LEADERBOARD_SANITIZE})
endif()
target_compile_definitions(docs_test PRIVATE
                           C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}"
                           SANITIZE_FLAG="${docs_sanitize}" LIBRARY="$<TARGET_FILE:leaderboard>")
add_dependencies(docs_test rankbench)
