gputools_example(tune main.cpp)
target_link_libraries(tune PRIVATE examples_common)
gputools_embed(tune multiply.cl)
