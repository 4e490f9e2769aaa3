gputools_example(compile main.cpp)
target_link_libraries(compile PRIVATE examples_common)
gputools_embed(compile saxpy.cl)
