include(../../support/fakes/needs.cmake)
if(fakes_lack)
  return()
endif()

gputools_test(cache disk_test.cpp entries_test.cpp real_drivers_test.cpp)
target_link_libraries(test_cache PRIVATE gputools_fakes)
