gputools_test(algorithms reduce_test.cpp select_test.cpp sort_test.cpp sequence_test.cpp calls_test.cpp scratch_test.cpp)
