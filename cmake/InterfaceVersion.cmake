# cmake -DVERSION=... -DHEADERS=... -DOUTPUT=... -P InterfaceVersion.cmake
# A plug-in shares our classes' layout, so it fits only a program that was built from the same headers.
foreach(header IN LISTS HEADERS)
  file(SHA256 "${header}" hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 8 hash)
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "#pragma once\n\n#define VP_INTERFACE_VERSION \"${VERSION}+${hash}\"\n")
