if(NOT TARGET llvm_ptx)
  return()
endif()

gputools_test(llvm_ptx llvm_ptx_test.cpp)
add_dependencies(test_llvm_ptx llvm_ptx)
