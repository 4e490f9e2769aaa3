gputools_test(check check_test.cpp)

gputools_example(planted planted.cpp)
add_test(NAME planted COMMAND planted 8)
set_tests_properties(planted PROPERTIES TIMEOUT 600 ENVIRONMENT "GPUTOOLS_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
