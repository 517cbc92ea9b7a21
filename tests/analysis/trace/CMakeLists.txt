vp_test(trace_test vp_cone_trace)
