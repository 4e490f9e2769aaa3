find_package(CLI11 QUIET)
find_package(OpenSSL QUIET COMPONENTS Crypto)
if(NOT CLI11_FOUND OR NOT OpenSSL_FOUND)
  gputools_skip("the examples other than add" "libcli11-dev and libssl-dev")
  add_subdirectory(add)
  add_custom_target(all_examples DEPENDS add)
  return()
endif()

# What the examples share. Optimising the parser of their command lines would only slow the build.
add_library(examples_common STATIC common/arguments.cpp)
gputools_target(examples_common STANDALONE)
target_link_libraries(examples_common PRIVATE CLI11::CLI11 PUBLIC OpenSSL::Crypto)
target_compile_options(examples_common PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

gputools_add_folders()
