# Stand-ins for the drivers, for the tests in tests/runtime. They need no CUDA SDK.
include("${CMAKE_CURRENT_LIST_DIR}/needs.cmake")
if(fakes_lack)
  gputools_skip("the tests with fake drivers" "${fakes_lack}")
  return()
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD ${gputools_joins_files})
set(folder "${CMAKE_CURRENT_BINARY_DIR}")

gputools_precompile(precompiled_fakes core.hpp)
add_library(fake_machine SHARED core.cpp kernels.cpp)
target_precompile_headers(fake_machine REUSE_FROM precompiled_fakes)
target_link_libraries(fake_machine PRIVATE gputools_warnings Threads::Threads)

add_library(fake_cuda_base OBJECT cuda_devices.cpp cuda_memory.cpp cuda_streams.cpp)
add_library(fake_cuda_modules OBJECT cuda_modules.cpp)
foreach(part fake_cuda_base fake_cuda_modules)
  target_link_libraries(${part} PRIVATE gputools::gputools gputools_warnings)
  target_precompile_headers(${part} REUSE_FROM precompiled_fakes)
endforeach()

# Builds FOLDER/libNAME.so.VERSION.
function(add_fake target subfolder name version)
  add_library(${target} SHARED ${ARGN})
  target_link_libraries(${target} PRIVATE fake_machine gputools::gputools gputools_warnings)
  target_precompile_headers(${target} REUSE_FROM precompiled_fakes)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
                                             LIBRARY_OUTPUT_DIRECTORY "${folder}/${subfolder}")
  add_dependencies(gputools_fakes ${target})
endfunction()

add_library(gputools_fakes STATIC child.cpp)
gputools_target(gputools_fakes)
target_link_libraries(gputools_fakes PUBLIC fake_machine PRIVATE gputools_test_support)
target_compile_definitions(gputools_fakes PUBLIC GPUTOOLS_FAKES_DIR="${folder}")

set(base $<TARGET_OBJECTS:fake_cuda_base>)
add_fake(fake_cuda current cuda 1 ${base} $<TARGET_OBJECTS:fake_cuda_modules> cuda_recent.cpp)
add_fake(fake_old_cuda old cuda 1 ${base} $<TARGET_OBJECTS:fake_cuda_modules>)
add_fake(fake_ancient_cuda ancient cuda 1 ${base})
add_fake(fake_nvrtc compiler nvrtc 13 nvrtc.cpp)
add_fake(fake_opencl current OpenCL 1 opencl_devices.cpp opencl_memory.cpp opencl_programs.cpp opencl_queues.cpp)
