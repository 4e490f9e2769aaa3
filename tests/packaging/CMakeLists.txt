# The script `run` builds these files outside the checkout, as a user would. This target is no part of any test: it
# shows them to clang-tidy, to editors and to our warnings.
add_library(packaging_sources OBJECT EXCLUDE_FROM_ALL)
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
target_sources(packaging_sources PRIVATE ${sources})
gputools_target(packaging_sources)
target_include_directories(packaging_sources PRIVATE "${PROJECT_SOURCE_DIR}/include/gputools")

foreach(name "2 café.cl" empty generated.bin)
  file(CONFIGURE OUTPUT "${name}" CONTENT "")
endforeach()
gputools_embed(packaging_sources consumer/add.cl "2 café.cl" empty)
gputools_embed(packaging_sources generated.bin NAMESPACE my::binaries)
