if(NOT TARGET teletext)
  return()
endif()

gputools_example(small_runs small_runs.cpp)
target_link_libraries(small_runs PRIVATE interpolator teletext_decoder)
set(examples "${PROJECT_SOURCE_DIR}/examples")
gputools_embed(small_runs "${examples}/tune/multiply.cl" "${examples}/heat/main.cpp"
               "${examples}/node/kernels/histogram.cl" "${examples}/node/kernels/sha256.cl")
set_target_properties(small_runs PROPERTIES EXCLUDE_FROM_ALL ON)
