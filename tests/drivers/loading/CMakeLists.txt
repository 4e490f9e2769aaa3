if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

gputools_example(best_device best_device.cpp)
foreach(name a_loader_with_no_version_in_its_name_is_found a_static_program_says_why_it_has_no_device)
  add_test(NAME loading.${name}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" ${name} $<TARGET_FILE:best_device> "${CMAKE_CXX_COMPILER}"
                   $<TARGET_OBJECTS:best_device> $<TARGET_FILE:gputools_compiled>)
endforeach()
