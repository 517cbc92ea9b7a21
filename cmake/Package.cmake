# The Debian package, which scripts/package makes.

set(CPACK_PACKAGE_CONTACT "The apmu-vp project" CACHE STRING "The Maintainer field of the Debian package")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Virtual platform of a multicore RISC-V SoC with a central performance monitor")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"A cycle-level SystemC/TLM model of a quad-core CVA6 SoC and its APMU, with a
firmware kit, and a checker that tests counter data against hardware models.
The models and the checker also come as libraries for CMake projects.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)

set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc-riscv64-unknown-elf, picolibc-riscv64-unknown-elf, graphviz")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS gtkwave)
# After the first two, what a project needs to link the libraries or to build a plug-in.
set(suggested gdb-multiarch slurm-client
              cmake g++ pkg-config libfmt-dev libglpk-dev libgmp-dev libicu-dev libspdlog-dev libsystemc-dev libxxhash-dev
              nlohmann-json3-dev verilator)
file(READ firmware/linux/packages for_linux)
separate_arguments(for_linux UNIX_COMMAND "${for_linux}")
list(APPEND suggested ${for_linux})
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

include(CPack)
