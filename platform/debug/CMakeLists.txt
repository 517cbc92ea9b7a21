foreach(tool gdb timeline trace wave)
  add_subdirectory(${tool})
endforeach()
