gputools_test(rewrite_text STANDALONE text_test.cpp)

if(EXISTS "${PROJECT_SOURCE_DIR}/include/gputools/gputools.hpp")
  gputools_test(rewrite_language language_test.cpp)
endif()
