find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(leaderboard STATIC ${sources})
add_library(leaderboard::leaderboard ALIAS leaderboard)
set_target_properties(leaderboard PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(leaderboard PUBLIC include PRIVATE .)
target_link_libraries(leaderboard PUBLIC Threads::Threads)
