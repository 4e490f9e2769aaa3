# What find_package(gputools) reads: the target gputools::gputools and the function gputools_embed.
include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/gputools-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gputools_embed.cmake")
