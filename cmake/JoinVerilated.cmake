# cmake -DFOLDER=... -P JoinVerilated.cmake
# Joins the sources that Verilator wrote into FOLDER/generated as two units: model.cpp, which runs in every cycle, and
# rest.cpp, which runs once or only while tracing. Their names are known before Verilator has run, unlike its own.
file(GLOB sources RELATIVE "${FOLDER}" "${FOLDER}/generated/*.cpp")
list(TRANSFORM sources REPLACE "^.+$" "#include \"\\0\"\n")
set(model ${sources})
list(FILTER model EXCLUDE REGEX "__Slow|__Trace")
list(FILTER sources INCLUDE REGEX "__Slow|__Trace")
file(WRITE "${FOLDER}/model.cpp" ${model})
file(WRITE "${FOLDER}/rest.cpp" ${sources})
