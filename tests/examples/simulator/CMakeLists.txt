if(NOT TARGET teletext)
  return()
endif()

gputools_example(small_runs small_runs.cpp)
target_link_libraries(small_runs PRIVATE interpolator teletext_decoder)
set_target_properties(small_runs PROPERTIES EXCLUDE_FROM_ALL ON)
