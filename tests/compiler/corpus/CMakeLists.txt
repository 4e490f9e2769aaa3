gputools_example(corpus main.cpp cases.cpp)
