# What a project of your own needs: interpolator.*, grid.hpp and the kernels.
add_library(interpolator STATIC interpolator.cpp)
gputools_target(interpolator)
gputools_embed(interpolator interpolate.cl texture.cl)

find_package(ZLIB QUIET)
if(NOT ZLIB_FOUND)
  gputools_skip("the interpolate example" zlib1g-dev)
  return()
endif()

add_library(interpolate_files STATIC nifti.cpp picture.cpp points.cpp)
gputools_target(interpolate_files STANDALONE)
target_link_libraries(interpolate_files PUBLIC ZLIB::ZLIB)

gputools_example(interpolate main.cpp)
target_link_libraries(interpolate PRIVATE interpolator interpolate_files)
