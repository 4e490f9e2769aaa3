if(NOT EXISTS "${PROJECT_SOURCE_DIR}/include/gputools/gputools.hpp")
  return()
endif()

gputools_example(corpus main.cpp cases.cpp build_time.cpp)
