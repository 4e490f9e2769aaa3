# The small examples, run as a user runs them.
if(NOT UNIX OR NOT TARGET compile)
  return()
endif()

foreach(name add_prints_the_sums devices_lists_a_device with_no_driver_it_says_what_to_install
             compile_prints_cuda_cpp compile_builds_with_no_gpu a_failed_compile_loses_nothing
             a_flag_may_start_with_dashes a_bad_command_line_has_status_2 tune_prints_its_speed_up_and_remembers)
  add_test(NAME examples.${name}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" ${name} "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()
