gputools_test(list list_test.cpp)
