# What find_package(gputools) reads: the targets gputools::gputools and gputools::compiled, and the function gputools_embed.
include(CMakeFindDependencyMacro)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/gputools-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gputools_compiled.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gputools_embed.cmake")
