# gputools::compiled: all but the front end, as a static library. It is built in the user's own tree, with the user's
# flags, and only if something links it.
if(TARGET gputools::compiled OR NOT CMAKE_CXX_COMPILER_LOADED)
  return()
endif()

add_library(gputools_compiled STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/gputools_compiled.cpp")
set_target_properties(gputools_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(gputools_compiled PUBLIC gputools::gputools)
target_compile_definitions(gputools_compiled INTERFACE GPUTOOLS_COMPILED)

# An imported name, unlike an alias, lets a user's library link it and still be exported.
add_library(gputools::compiled INTERFACE IMPORTED GLOBAL)
target_link_libraries(gputools::compiled INTERFACE gputools_compiled)
