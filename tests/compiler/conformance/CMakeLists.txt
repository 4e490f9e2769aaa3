if(NOT UNIX)
  return()
endif()

gputools_example(conformance main.cpp)
gputools_test(conformance_runner STANDALONE runner_test.cpp)
add_dependencies(test_conformance_runner conformance)
