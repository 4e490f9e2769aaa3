# How this repository's own examples, tests and benchmarks are built. Nothing here reaches a user's project.

option(GPUTOOLS_WERROR "Treat warnings as errors" OFF)

if(gputools_is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_program(GPUTOOLS_CCACHE ccache)
if(GPUTOOLS_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${GPUTOOLS_CCACHE}")
  if(CMAKE_HOST_UNIX AND CMAKE_GENERATOR STREQUAL "Ninja")
    # Relative paths let two checkouts share their objects. The other settings suit precompiled headers.
    list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_DEPEND=1
         CCACHE_SLOPPINESS=pch_defines,time_macros)
  endif()
endif()

# The usual linker takes ten times as long over each of these programs.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold GPUTOOLS_HAS_MOLD)
if(GPUTOOLS_HAS_MOLD)
  add_link_options(-fuse-ld=mold)
endif()

add_library(gputools_warnings INTERFACE)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${GPUTOOLS_WERROR}>:-Werror>)
  target_compile_options(gputools_warnings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/gputools_compiled.cmake")
target_link_libraries(gputools_compiled PRIVATE gputools_warnings)

# gputools_precompile(NAME HEADER LIBRARIES...) compiles a header once, for the targets that say REUSE_FROM NAME.
# A target whose flags do not suit the result reads the header's text instead.
set(CMAKE_PCH_WARN_INVALID OFF)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
function(gputools_precompile name header)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/empty.cpp")
  target_link_libraries(${name} PRIVATE gputools_warnings ${ARGN})
  target_precompile_headers(${name} PRIVATE "${header}")
endfunction()
gputools_precompile(precompiled_core <gputools/core.hpp> gputools::compiled)

# In the tests' builds, the files of one test are compiled as one, which halves their time. Their names must not clash.
string(COMPARE EQUAL "${CMAKE_BUILD_TYPE}" None gputools_joins_files)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# gputools_target(target [STANDALONE])
# Gives any target the library, the warnings, and examples/ as an include folder. A STANDALONE one uses the
# headers alone, and any other links gputools::compiled.
function(gputools_target target)
  target_link_libraries(${target} PRIVATE gputools::gputools gputools_warnings)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/examples")
  if(NOT "STANDALONE" IN_LIST ARGN)
    target_link_libraries(${target} PRIVATE gputools::compiled)
    # Only in the tests' builds. Any other compiles an example just as a user's project would.
    if(CMAKE_BUILD_TYPE STREQUAL "None")
      target_precompile_headers(${target} REUSE_FROM precompiled_core)
    endif()
  endif()
endfunction()

# gputools_example(NAME [STANDALONE] SOURCES...) builds bin/NAME.
function(gputools_example name)
  set(sources ${ARGN})
  list(REMOVE_ITEM sources STANDALONE SOURCES)
  add_executable(${name} ${sources})
  gputools_target(${name} ${ARGN})
endfunction()

# gputools_test(NAME [STANDALONE] SOURCES...) builds bin/test_NAME with Catch2's main, and adds it to CTest as NAME.
function(gputools_test name)
  gputools_example(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE gputools_test_support)
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ${gputools_joins_files})
  if("STANDALONE" IN_LIST ARGN)
    target_precompile_headers(test_${name} REUSE_FROM precompiled_standalone_test)
  else()
    target_precompile_headers(test_${name} REUSE_FROM precompiled_test)
  endif()
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "GPUTOOLS_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

# gputools_benchmark(NAME [STANDALONE] SOURCES...) builds bin/bench_NAME. Google Benchmark's main serves if the sources
# have none.
function(gputools_benchmark name)
  gputools_example(bench_${name} ${ARGN})
  target_link_libraries(bench_${name} PRIVATE benchmark::benchmark_main)
  target_include_directories(bench_${name} PRIVATE "${PROJECT_SOURCE_DIR}/benchmarks")
endfunction()

# gputools_skip(WHAT PACKAGES) says that a part is left out for want of a tool. Follow it with return().
function(gputools_skip what packages)
  message(STATUS "Skipping ${what}: install ${packages}")
  file(APPEND "${PROJECT_BINARY_DIR}/not-built.txt" "${what}: install ${packages}\n")
endfunction()
file(WRITE "${PROJECT_BINARY_DIR}/not-built.txt" "")

# Adds each folder here that has a CMakeLists.txt, and a target that builds them: all_examples in examples/,
# all_tests_api in tests/api/, and so on.
function(gputools_add_folders)
  file(RELATIVE_PATH kind "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  string(MAKE_C_IDENTIFIER "${kind}" kind)
  add_custom_target(all_${kind})
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
    get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(excluded ${target} EXCLUDE_FROM_ALL)
      # CMake counts every custom target as excluded, and so those that this function has made further down.
      if(NOT excluded OR target MATCHES "^all_")
        add_dependencies(all_${kind} ${target})
      endif()
    endforeach()
  endforeach()
endfunction()
