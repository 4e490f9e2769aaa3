gputools_example(add main.cpp)
