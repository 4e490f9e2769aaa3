if(NOT TARGET teletext)
  return()
endif()

gputools_benchmark(teletext main.cpp cpu_decoder.cpp)
target_link_libraries(bench_teletext PRIVATE teletext_decoder)
gputools_embed(bench_teletext three_kernels.cl)

# The CPU rival gets every instruction that this machine has.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native GPUTOOLS_HAS_MARCH_NATIVE)
if(GPUTOOLS_HAS_MARCH_NATIVE)
  set_source_files_properties(cpu_decoder.cpp PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast")
endif()
