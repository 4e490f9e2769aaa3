gputools_example(compile main.cpp)
gputools_embed(compile saxpy.cl)
