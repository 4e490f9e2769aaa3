# llc is sought when the example runs, so that it can also be built where only ready PTX will be loaded.
gputools_example(llvm_ptx main.cpp)
target_link_libraries(llvm_ptx PRIVATE examples_common)
gputools_embed(llvm_ptx squares.ll)
