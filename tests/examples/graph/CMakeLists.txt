if(NOT TARGET graph)
  return()
endif()

gputools_test(graph_example graph_test.cpp)
target_link_libraries(test_graph_example PRIVATE graph_search)
add_dependencies(test_graph_example graph)

# Debian's SciPy serves Debian's Python, which need not be the first on the PATH.
foreach(python python3 /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import scipy" RESULT_VARIABLE lacks_scipy OUTPUT_QUIET ERROR_QUIET)
  if(NOT lacks_scipy)
    add_test(NAME graph_against_scipy
             COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/against_scipy.py" $<TARGET_FILE:graph>)
    set_tests_properties(graph_against_scipy
                         PROPERTIES ENVIRONMENT "GPUTOOLS_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
    return()
  endif()
endforeach()
gputools_skip("the graph example's test against SciPy" python3-scipy)
