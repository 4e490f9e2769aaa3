if(NOT UNIX OR NOT EXISTS "${PROJECT_SOURCE_DIR}/include/gputools/gputools.hpp")
  return()
endif()

gputools_example(conformance main.cpp)
gputools_test(conformance_runner STANDALONE runner_test.cpp)
add_dependencies(test_conformance_runner conformance)
