include(../fakes/needs.cmake)
if(fakes_lack)
  return()
endif()

gputools_example(first_job first_job.cpp)
target_link_libraries(first_job PRIVATE fake_machine)
gputools_test(faults binaries_test.cpp devices_test.cpp every_call_test.cpp work_test.cpp)
target_link_libraries(test_faults PRIVATE gputools_fakes)
add_dependencies(test_faults first_job)

gputools_example(small_runs small_runs.cpp)
target_link_libraries(small_runs PRIVATE interpolator teletext_decoder)
