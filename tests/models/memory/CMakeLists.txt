vp_test(memory_test $<IF:$<BOOL:${VP_RTL}>,vp_memory_rtl,vp_memory>)
