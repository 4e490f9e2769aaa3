gputools_test(sources cuda_cpp_test.cpp sources_test.cpp)
