gputools_benchmark(llvm_ptx bench.cpp)
add_dependencies(bench_llvm_ptx llvm_ptx)
target_compile_definitions(bench_llvm_ptx PRIVATE GPUTOOLS_LLVM_PTX="$<TARGET_FILE:llvm_ptx>")
