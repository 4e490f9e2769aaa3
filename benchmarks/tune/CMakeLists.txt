gputools_example(bench_tune main.cpp)
gputools_embed(bench_tune ../../examples/tune/multiply.cl times.txt)
