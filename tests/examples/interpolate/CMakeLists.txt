if(NOT TARGET interpolate)
  return()
endif()

gputools_test(interpolate values.cpp files.cpp)
target_link_libraries(test_interpolate PRIVATE interpolator interpolate_files)
add_dependencies(test_interpolate interpolate)
