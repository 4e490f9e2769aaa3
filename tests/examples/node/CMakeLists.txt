if(NOT TARGET node)
  return()
endif()

file(GLOB tests CONFIGURE_DEPENDS *.test.js)
add_test(NAME node COMMAND "${GPUTOOLS_NODE}" --test ${tests})
set_tests_properties(
  node PROPERTIES TIMEOUT 600
                  ENVIRONMENT "NODE_PATH=${PROJECT_BINARY_DIR}/node;GPUTOOLS_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
