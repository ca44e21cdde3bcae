foreach(program compare_test history_test regress_test results_test)
  add_dependencies(${program} rankbench)
endforeach()
