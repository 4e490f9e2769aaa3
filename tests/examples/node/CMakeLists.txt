if(NOT TARGET node)
  return()
endif()

file(GLOB tests CONFIGURE_DEPENDS *.test.js)
add_test(NAME node COMMAND "${GPUTOOLS_NODE}" --test ${tests})
set_tests_properties(
  node PROPERTIES TIMEOUT 600
                  ENVIRONMENT "NODE_PATH=${PROJECT_BINARY_DIR}/node;GPUTOOLS_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")

# The addon picks the GPU's kernels only on a GPU, so this runs them on whatever there is.
gputools_test(node_sort sort_test.cpp)
gputools_embed(test_node_sort "${PROJECT_SOURCE_DIR}/examples/node/kernels/sort.cl")
