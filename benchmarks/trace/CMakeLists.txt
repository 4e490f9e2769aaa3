gputools_example(bench_trace main.cpp)
