gputools_test(rewrite_text STANDALONE text_test.cpp)
gputools_test(rewrite_language language_test.cpp)
