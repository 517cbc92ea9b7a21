# What a build without the RTL leaves out. All other tests then run on the C++ twins, so one that compares the two forms
# must be here, or it would compare a twin with itself.

# These do not link without it.
set(rtl_folders models/core models/isa/arithmetic models/monitor/twin rtl/assertions rtl/fpu support/softfloat)
# As GoogleTest's filters.
set(rtl_tests *Rtl* *LlcTwinTest.* TileTwinTest.*)
