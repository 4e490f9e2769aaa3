if(NOT TARGET fft)
  return()
endif()

gputools_benchmark(fft main.cpp)
target_link_libraries(bench_fft PRIVATE fft_transform)

# The rival takes only its declarations from the toolkit, so the program also starts where there is no driver.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  target_include_directories(bench_fft SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(bench_fft PRIVATE HAS_CUDA_HEADERS)
endif()
