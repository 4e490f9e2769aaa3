if(TARGET heat AND UNIX)
  add_test(NAME examples.heat_is_the_tutorials_program
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" heat_is_the_tutorials_program "$<TARGET_FILE:heat>")
endif()
