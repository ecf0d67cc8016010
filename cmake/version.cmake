# Each package's version file. As in ROCm, it meets a request for the same major version that is no newer.
set(PACKAGE_VERSION "@version@")
string(REGEX MATCH "^[0-9]+" major "${PACKAGE_VERSION}")

if(PACKAGE_FIND_VERSION_MAJOR EQUAL major AND NOT PACKAGE_FIND_VERSION VERSION_GREATER PACKAGE_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_FIND_VERSION VERSION_EQUAL PACKAGE_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
