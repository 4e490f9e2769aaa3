find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  gputools_skip("the library's benchmarks" ocl-icd-opencl-dev)
  return()
endif()

# The rivals do not include gputools.
add_library(bench_rivals OBJECT harness.cpp with_opencl.cpp)
gputools_target(bench_rivals STANDALONE)
gputools_embed(bench_rivals add.cl)
target_compile_definitions(bench_rivals PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(bench_rivals PUBLIC benchmark::benchmark OpenCL::OpenCL)

gputools_benchmark(library main.cpp with_gputools.cpp)
gputools_embed(bench_library add.cl)
target_link_libraries(bench_library PRIVATE bench_rivals)

gputools_example(bench_library_process process.cpp)
gputools_embed(bench_library_process add.cl)

find_path(GPUTOOLS_BOOST_COMPUTE_DIR boost/compute.hpp)
if(GPUTOOLS_BOOST_COMPUTE_DIR)
  target_sources(bench_rivals PRIVATE with_boost.cpp)
  target_include_directories(bench_rivals SYSTEM PRIVATE "${GPUTOOLS_BOOST_COMPUTE_DIR}")
  target_compile_definitions(bench_library PRIVATE WITH_BOOST_COMPUTE)
else()
  gputools_skip("the Boost.Compute benchmark" libboost-dev)
endif()

find_package(CUDAToolkit QUIET)
if(NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT TARGET CUDA::cudart_static)
  gputools_skip("the benchmarks of raw CUDA" "the CUDA toolkit")
  return()
endif()

# nvcc is called directly, since enabling the CUDA language would slow every configuration of the project.
set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -O3 -arch=all-major -Wno-deprecated-gpu-targets)
add_custom_command(OUTPUT add.fatbin DEPENDS add.cu VERBATIM
                   COMMAND ${nvcc} -fatbin -Xfatbin -compress=false -o add.fatbin "${CMAKE_CURRENT_SOURCE_DIR}/add.cu")
add_custom_command(OUTPUT runtime_job.o DEPENDS runtime_job.cu runtime_job.hpp add.cu VERBATIM
                   COMMAND ${nvcc} -c -Xcompiler -fPIC -o runtime_job.o "${CMAKE_CURRENT_SOURCE_DIR}/runtime_job.cu")
add_custom_target(bench_library_fatbin DEPENDS add.fatbin)

gputools_example(bench_library_process_raw STANDALONE process_raw.cpp)
target_sources(bench_rivals PRIVATE with_driver.cpp)
target_sources(bench_library PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/runtime_job.o")
target_link_libraries(bench_library PRIVATE CUDA::cudart_static)
target_compile_definitions(bench_library PRIVATE WITH_CUDA_TOOLKIT)
target_compile_definitions(bench_library_process PRIVATE WITH_CUDA_TOOLKIT)
foreach(target bench_rivals bench_library_process bench_library_process_raw)
  add_dependencies(${target} bench_library_fatbin)
  gputools_embed(${target} add.fatbin)
  target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endforeach()
