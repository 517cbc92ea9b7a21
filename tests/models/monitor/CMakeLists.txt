vp_test(monitor_test vp_monitor)
gtest_discover_tests(monitor_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_PREFIX Fast
                     PROPERTIES TIMEOUT 400 ENVIRONMENT VP_TEST_FIDELITY=fast)

find_program(RISCV_GCC riscv64-unknown-elf-gcc REQUIRED)
find_program(RISCV_OBJCOPY riscv64-unknown-elf-objcopy REQUIRED)
set(sdk "${PROJECT_SOURCE_DIR}/firmware/sdk/include")
set(program "${CMAKE_CURRENT_BINARY_DIR}/pe_program")
add_custom_command(OUTPUT "${program}.bin"
  COMMAND "${RISCV_GCC}" -misa-spec=2.2 -march=rv32imc -mabi=ilp32 -O2 -Wall -Wextra -Werror -ffreestanding -nostdlib
          "-I${sdk}" "${CMAKE_CURRENT_SOURCE_DIR}/pe_program.c" -o "${program}.elf"
  COMMAND "${RISCV_OBJCOPY}" -O binary -j .text "${program}.elf" "${program}.bin"
  DEPENDS pe_program.c "${sdk}/vp/counter_instructions.h" "${sdk}/vp/regs.h"
  VERBATIM)
target_sources(monitor_test PRIVATE "${program}.bin")
target_compile_definitions(monitor_test PRIVATE VP_PE_PROGRAM="${program}.bin")
