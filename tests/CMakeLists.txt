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

# The precompiled headers that gputools_test uses. A test whose flags do not suit them reads the header's text.
set(CMAKE_PCH_WARN_INVALID OFF)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
foreach(kind COMPILED STANDALONE)
  add_library(precompiled_${kind} OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
  gputools_target(precompiled_${kind} ${kind})
  target_link_libraries(precompiled_${kind} PRIVATE gputools_test_support)
  target_precompile_headers(precompiled_${kind} PRIVATE support/precompiled.hpp)
endforeach()

gputools_add_folders()
