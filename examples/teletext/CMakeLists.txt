if(NOT UNIX)
  message(STATUS "Skipping the teletext example: it reads pipes through POSIX")
  return()
endif()

# The mpi example, the tests and the benchmark use the decoder too.
add_library(teletext_decoder STATIC decoder.cpp generator.cpp job.cpp lines.cpp page.cpp stream.cpp table.cpp)
gputools_target(teletext_decoder)
target_link_libraries(teletext_decoder PUBLIC examples_common)
gputools_embed(teletext_decoder decode.cl)

gputools_example(teletext main.cpp)
target_link_libraries(teletext PRIVATE teletext_decoder)
