gputools_test(containers list_test.cpp table_test.cpp)
