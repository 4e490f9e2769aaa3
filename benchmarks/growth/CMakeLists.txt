gputools_benchmark(growth main.cpp)
