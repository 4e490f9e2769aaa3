gputools_example(devices main.cpp)
target_link_libraries(devices PRIVATE examples_common)
