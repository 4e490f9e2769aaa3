gputools_test(trace_parts epoch_test.cpp stamp_code_test.cpp)

find_package(Python3 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  gputools_skip("the tests of tracing" python3)
  return()
endif()

gputools_example(traced traced.cpp)
add_test(NAME trace COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/trace_test.py" $<TARGET_FILE:traced>)
set_tests_properties(trace PROPERTIES TIMEOUT 600 ENVIRONMENT "GPUTOOLS_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
