find_package(OpenCL QUIET)
find_path(GPUTOOLS_BOOST_COMPUTE_DIR boost/compute.hpp)
if(NOT OpenCL_FOUND OR NOT GPUTOOLS_BOOST_COMPUTE_DIR)
  gputools_skip("the algorithms' benchmark" "ocl-icd-opencl-dev libboost-dev")
  return()
endif()

gputools_example(bench_algorithms main.cpp with_boost.cpp)
set_source_files_properties(with_boost.cpp PROPERTIES COMPILE_DEFINITIONS CL_TARGET_OPENCL_VERSION=120)
target_include_directories(bench_algorithms SYSTEM PRIVATE "${GPUTOOLS_BOOST_COMPUTE_DIR}")
target_link_libraries(bench_algorithms PRIVATE OpenCL::OpenCL)

gputools_example(bench_algorithms_first_call first_call.cpp)

find_package(CUDAToolkit QUIET)
if(NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT TARGET CUDA::cudart_static)
  gputools_skip("the comparison with CUB and Thrust" "the CUDA toolkit")
  return()
endif()

# CUB takes half a minute to compile for each architecture. A later GPU compiles the PTX when the benchmark starts.
set(GPUTOOLS_CUB_ARCHITECTURE sm_90 CACHE STRING "The GPU that the benchmark compiles CUB and Thrust for")
add_custom_command(OUTPUT with_cub.o DEPENDS with_cub.cu tasks.hpp VERBATIM
                   COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -O3 -std=c++17 -arch=${GPUTOOLS_CUB_ARCHITECTURE} -c
                           -Xcompiler -fPIC -o with_cub.o "${CMAKE_CURRENT_SOURCE_DIR}/with_cub.cu")
target_sources(bench_algorithms PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/with_cub.o")
target_link_libraries(bench_algorithms PRIVATE CUDA::cudart_static)
target_compile_definitions(bench_algorithms PRIVATE WITH_CUB)
