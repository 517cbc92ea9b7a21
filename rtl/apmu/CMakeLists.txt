set(ibex "${CMAKE_CURRENT_BINARY_DIR}/upstream_ibex")
set(patches "${PROJECT_SOURCE_DIR}/rtl/patches/ibex")
set(primitives vendor/lowrisc_ip/ip/prim/rtl)
set(macros vendor/lowrisc_ip/dv/sv/dv_utils)
vp_patched_tree("${ibex}" FROM "${VP_DEPS}/ibex" FOLDERS rtl ${primitives} ${macros}
                PATCHES "${patches}/processing-element.patch" "${patches}/simulation-speed.patch")

# Packages come before their users.
file(GLOB modules CONFIGURE_DEPENDS *.sv)
list(FILTER modules EXCLUDE REGEX "_pkg\\.sv$")

# SYNTHESIS removes a $display of Ibex that needs a fixed instance name and the falling edge.
# The data-flow optimiser turns branches that are rarely taken into logic that always runs, and next to nothing hangs
# off the inputs, so watching them for changes costs more than it saves.
vp_verilate(vp_apmu_rtl TOP vp_apmu
            SOURCES "${CMAKE_CURRENT_SOURCE_DIR}/vp_apmu_backdoor.vlt" "${ibex}/rtl/ibex_pkg.sv"
                    "${ibex}/${primitives}/prim_cipher_pkg.sv" "${VP_PACKAGE}"
                    "${CMAKE_CURRENT_SOURCE_DIR}/vp_apmu_pkg.sv" "${CMAKE_CURRENT_SOURCE_DIR}/vp_apmu_errata_pkg.sv"
                    ${modules}
            OPT -O3
            ARGS -DSYNTHESIS -fno-dfg -fno-ico-change-detect
                 -y "${ibex}/rtl" "-I${ibex}/${primitives}" "-I${ibex}/${macros}")
