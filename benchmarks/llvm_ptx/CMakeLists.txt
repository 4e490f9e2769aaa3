if(NOT TARGET llvm_ptx)
  return()
endif()

gputools_benchmark(llvm_ptx bench.cpp)
target_link_libraries(bench_llvm_ptx PRIVATE examples_common)
add_dependencies(bench_llvm_ptx llvm_ptx)
target_compile_definitions(bench_llvm_ptx PRIVATE GPUTOOLS_LLVM_PTX="$<TARGET_FILE:llvm_ptx>")
