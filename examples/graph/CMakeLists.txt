# The tests and the benchmark use the graph too.
add_library(graph_search STATIC edges.cpp graph.cpp)
gputools_target(graph_search)

gputools_example(graph main.cpp)
target_link_libraries(graph PRIVATE examples_common graph_search)
