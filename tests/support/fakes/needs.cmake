# Sets fakes_lack to what must be installed before the fake drivers can be built; empty if nothing.
find_path(GPUTOOLS_OPENCL_HEADERS CL/opencl.hpp)
set(fakes_lack "")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(fakes_lack "Linux")
elseif(NOT GPUTOOLS_OPENCL_HEADERS)
  set(fakes_lack "opencl-clhpp-headers")
endif()
