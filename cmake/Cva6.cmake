# vp_cva6(TREE SOURCES_VARIABLE ARGS_VARIABLE PATCHES...)
# Makes a patched copy of CVA6 in TREE, and returns what Verilator needs for it with the write-back data cache.
# The memory macro and the FPU are left to the caller.
function(vp_cva6 tree sources_variable args_variable)
  set(cells "${tree}/common/submodules/common_cells")
  vp_patched_tree("${tree}" FROM "${VP_DEPS}/cva6" PATCHES ${ARGN}
    FOLDERS core common/local/util common/submodules/common_cells/src common/submodules/common_cells/include
            corev_apu/riscv-dbg/src corev_apu/axi/src corev_apu/src/tech_cells_generic/src/rtl)

  file(STRINGS "${tree}/core/Flist.cv64a6_imafdc_sv39" sources REGEX "^[$]")
  list(FILTER sources EXCLUDE REGEX
    "/ariane[.]sv|/fpu/|fpu_wrap|instr_tracer|cvxif_example|wt_dcache|wt_axi_adapter|wt_cache_subsystem|sram")
  list(TRANSFORM sources STRIP)
  list(TRANSFORM sources REPLACE "^[$][{]CVA6_REPO_DIR[}]/" "")
  list(APPEND sources core/axi_adapter.sv)
  foreach(name cache_ctrl miss_handler std_cache_subsystem std_nbdcache tag_cmp amo_alu cva6_icache_axi_wrapper)
    list(APPEND sources core/cache_subsystem/${name}.sv)
  endforeach()
  list(TRANSFORM sources PREPEND "${tree}/")

  set(${sources_variable} ${sources} PARENT_SCOPE)
  set(${args_variable} "-I${cells}/include" -y "${cells}/src" -y "${cells}/src/deprecated" +libext+.sv PARENT_SCOPE)
endfunction()
