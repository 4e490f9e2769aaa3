gputools_test(sources sources_test.cpp)
