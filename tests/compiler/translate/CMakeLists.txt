gputools_test(translate STANDALONE preprocessor_test.cpp source_test.cpp)

gputools_example(preprocess STANDALONE preprocess.cpp)
set_target_properties(preprocess PROPERTIES EXCLUDE_FROM_ALL ON)
