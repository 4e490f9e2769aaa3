# ../run copies this out of the checkout, and writes the files that it embeds.
cmake_minimum_required(VERSION 3.20)
project(embedding CXX)
find_package(gputools REQUIRED)

add_executable(show show.cpp)
target_link_libraries(show PRIVATE gputools::gputools)
add_custom_command(OUTPUT generated.bin DEPENDS seed.bin VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/seed.bin" generated.bin)
gputools_embed(show "my kernels/2 café.cl" empty INCLUDE_DIRS shared)
gputools_embed(show FILES generated.bin NAMESPACE my::binaries)
