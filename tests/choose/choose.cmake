# The test compiles the C that `rankbench choose` prints.
target_compile_definitions(choose_test PRIVATE C_COMPILER="${CMAKE_C_COMPILER}")
