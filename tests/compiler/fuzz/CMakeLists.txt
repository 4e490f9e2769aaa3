gputools_test(fuzz_seeds STANDALONE replay_test.cpp fuzz_translate.cpp)
