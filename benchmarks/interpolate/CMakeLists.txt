if(NOT TARGET interpolator)
  return()
endif()

gputools_benchmark(interpolate main.cpp)
target_link_libraries(bench_interpolate PRIVATE interpolator)
