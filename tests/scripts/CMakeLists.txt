foreach(script IN ITEMS setup launcher test bench doctor layers manual)
  add_test(NAME scripts.${script} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py")
  set_tests_properties(scripts.${script} PROPERTIES TIMEOUT 400)
endforeach()
