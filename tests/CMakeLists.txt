find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  gputools_skip("the tests" catch2)
  return()
endif()

add_library(gputools_test_support INTERFACE)
target_include_directories(gputools_test_support INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(
  gputools_test_support INTERFACE GPUTOOLS_CATCH_MAJOR=${Catch2_VERSION_MAJOR}
                                  GPUTOOLS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                  GPUTOOLS_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
if(TARGET Catch2::Catch2WithMain)
  target_link_libraries(gputools_test_support INTERFACE Catch2::Catch2WithMain)
else()
  add_library(gputools_test_main STATIC support/main.cpp)
  target_link_libraries(gputools_test_main PUBLIC Catch2::Catch2)
  target_link_libraries(gputools_test_support INTERFACE gputools_test_main)
endif()

# An exception that escapes from an assertion then ends its test case, and each assertion compiles to less code.
target_compile_definitions(gputools_test_support INTERFACE CATCH_CONFIG_FAST_COMPILE)

# For gputools_test.
gputools_precompile(precompiled_test support/precompiled.hpp gputools_test_support gputools::compiled)
gputools_precompile(precompiled_standalone_test support/precompiled.hpp gputools_test_support gputools::gputools)

gputools_add_folders()
