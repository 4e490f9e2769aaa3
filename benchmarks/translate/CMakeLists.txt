gputools_benchmark(translate main.cpp)
target_compile_definitions(bench_translate PRIVATE GPUTOOLS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
