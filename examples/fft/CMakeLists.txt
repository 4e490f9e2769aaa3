add_library(fft_transform STATIC transform.cpp)
gputools_target(fft_transform)
target_link_libraries(fft_transform PUBLIC examples_common)
gputools_embed(fft_transform fft.cl)

# Machine code for each major architecture that this nvcc knows, and PTX for later ones.
find_package(CUDAToolkit 11.5 QUIET)
if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  set(fatbin "${CMAKE_CURRENT_BINARY_DIR}/fft.fatbin")
  add_custom_command(
    OUTPUT "${fatbin}"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -x cu -fatbin -arch=all-major -allow-unsupported-compiler
            -Wno-deprecated-gpu-targets -o "${fatbin}" "${CMAKE_CURRENT_SOURCE_DIR}/fft.cl"
    DEPENDS fft.cl field.cl limbs.cl prelude.cl
    VERBATIM)
  gputools_embed(fft_transform "${fatbin}")
  target_compile_definitions(fft_transform PRIVATE FFT_HAS_FATBIN)
else()
  gputools_skip("the fft example's fatbin" "the CUDA toolkit")
endif()

gputools_example(fft main.cpp)
target_link_libraries(fft PRIVATE fft_transform)
