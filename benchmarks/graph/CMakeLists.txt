if(NOT TARGET graph)
  return()
endif()

gputools_benchmark(graph main.cpp)
target_link_libraries(bench_graph PRIVATE graph_search)
