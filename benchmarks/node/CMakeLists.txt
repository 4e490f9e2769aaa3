if(NOT TARGET node)
  return()
endif()

add_custom_target(bench_node ALL)
add_dependencies(bench_node node)
configure_file(bench_node.in "${PROJECT_BINARY_DIR}/bin/bench_node" @ONLY)
