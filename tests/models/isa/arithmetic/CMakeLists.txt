vp_test(float_arithmetic_test vp_isa vp_softfloat_oracle)
# Drawing the operands would take most of the time.
target_compile_options(float_arithmetic_test PRIVATE -O1)
