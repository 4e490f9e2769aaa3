gputools_example(devices main.cpp)
