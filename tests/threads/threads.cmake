# ThreadSanitizer cannot see liburcu's synchronisation.
if(LEADERBOARD_SANITIZE MATCHES thread)
  set_tests_properties(threads/lockfree PROPERTIES DISABLED ON)
endif()
