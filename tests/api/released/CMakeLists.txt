gputools_example(released_api main.cpp values.cpp runs.cpp own_backend.cpp)
add_test(NAME released_api COMMAND released_api)
set_tests_properties(released_api PROPERTIES TIMEOUT 600 ENVIRONMENT "GPUTOOLS_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
