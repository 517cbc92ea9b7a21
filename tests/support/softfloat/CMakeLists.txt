# Berkeley SoftFloat, set up for RISC-V, comes with the CVA6's package.
set(softfloat "${VP_DEPS}/cva6/corev_apu/tb/riscv-isa-sim/softfloat")
file(GLOB sources RELATIVE "${softfloat}" "${softfloat}/*.c")
list(FILTER sources EXCLUDE REGEX "[fF]16|[fF]128|M[.]c$|MTo|MBy")
list(TRANSFORM sources PREPEND "${softfloat}/")
add_library(vp_softfloat STATIC ${sources})
target_include_directories(vp_softfloat SYSTEM PUBLIC "${softfloat}")

vp_library(vp_softfloat_oracle . vp_softfloat)
