gputools_test(suite targets.cpp buffers_test.cpp copies_test.cpp kernels_test.cpp programs_test.cpp runs_test.cpp model_test.cpp)
gputools_embed(test_suite suite.cl)

# It fills the GPU's memory, so nothing may run beside it.
add_test(NAME suite_large COMMAND test_suite [large])
get_test_property(suite ENVIRONMENT environment)
set_tests_properties(suite_large PROPERTIES RUN_SERIAL ON TIMEOUT 600 ENVIRONMENT "${environment}")

# A back end stays registered for the process.
add_test(NAME suite_register COMMAND test_suite [register])

add_library(suite_plugin MODULE plugin.cpp)
gputools_target(suite_plugin)
set_target_properties(suite_plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_options(suite_plugin PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/plugin.map")

# These end or poison their process, so each case runs in one of its own.
gputools_example(suite_child child.cpp)
add_dependencies(test_suite suite_child suite_plugin)

# Needs real NVIDIA libraries to link, and a GPU to run.
find_package(CUDAToolkit QUIET)
find_package(OpenCL QUIET)
if(TARGET CUDA::cudart AND TARGET CUDA::cublas AND TARGET OpenCL::OpenCL)
  gputools_test(interop interop_test.cpp)
  target_link_libraries(test_interop PRIVATE CUDA::cudart CUDA::cublas OpenCL::OpenCL)
  target_compile_definitions(test_interop PRIVATE GPUTOOLS_TEST_CUBLAS=1)
elseif(TARGET OpenCL::OpenCL)
  gputools_test(interop interop_test.cpp)
  target_link_libraries(test_interop PRIVATE OpenCL::OpenCL)
  target_compile_definitions(test_interop PRIVATE GPUTOOLS_TEST_CUBLAS=0)
else()
  gputools_skip("the tests that share memory with other libraries" ocl-icd-opencl-dev)
endif()
