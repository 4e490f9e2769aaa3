gputools_example(heat main.cpp)
