if(NOT TARGET fft)
  return()
endif()

gputools_test(fft transform.cpp)
target_link_libraries(test_fft PRIVATE fft_transform)

add_test(NAME fft_prints_the_known_digest COMMAND fft --log-size 10)
set_tests_properties(
  fft_prints_the_known_digest
  PROPERTIES PASS_REGULAR_EXPRESSION a32b7befeceff79e27a4a64a7c07dec6896c4850711392bc0720d979092f8e56
             ENVIRONMENT "GPUTOOLS_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
