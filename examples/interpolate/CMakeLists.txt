# What a project of your own needs: interpolator.*, grid.hpp and the kernels.
add_library(interpolator STATIC interpolator.cpp)
gputools_target(interpolator)
gputools_embed(interpolator axis.cl interpolate.cl texture.cl tile.cl)

# Debian's NIFTIConfig.cmake names files that its packages lack, so the library is sought by name.
find_package(PNG QUIET)
find_path(GPUTOOLS_NIFTI_DIR nifti1.h PATH_SUFFIXES nifti)
find_library(GPUTOOLS_NIFTI niftiio)
if(NOT PNG_FOUND OR NOT GPUTOOLS_NIFTI_DIR OR NOT GPUTOOLS_NIFTI)
  gputools_skip("the interpolate example" "libpng-dev and libnifti2-dev")
  return()
endif()

add_library(interpolate_files STATIC nifti.cpp picture.cpp points.cpp)
gputools_target(interpolate_files STANDALONE)
target_include_directories(interpolate_files SYSTEM PRIVATE "${GPUTOOLS_NIFTI_DIR}")
target_link_libraries(interpolate_files PUBLIC PNG::PNG PRIVATE "${GPUTOOLS_NIFTI}" ZLIB::ZLIB)

gputools_example(interpolate main.cpp)
target_link_libraries(interpolate PRIVATE examples_common interpolator interpolate_files)
