gputools_test(tune tune_test.cpp)
