# .ci/stages/platforms.sh builds the files here with other compilers and other flags. These targets serve it and
# clang-tidy, and are no part of tests/run.
find_package(OpenCL QUIET)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT OpenCL_FOUND)
  return()
endif()

add_library(record_sources MODULE EXCLUDE_FROM_ALL record_sources.cpp)
target_link_libraries(record_sources PRIVATE gputools_warnings OpenCL::OpenCL ${CMAKE_DL_LIBS})
set_target_properties(record_sources PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_library(fake_framework OBJECT EXCLUDE_FROM_ALL apple/framework.cpp)
target_link_libraries(fake_framework PRIVATE gputools_warnings)

find_package(Qt5 QUIET COMPONENTS Core)
if(Qt5_FOUND)
  add_library(after_macros OBJECT EXCLUDE_FROM_ALL after_macros.cpp)
  gputools_target(after_macros STANDALONE)
  target_link_libraries(after_macros PRIVATE Qt5::Core)
endif()
