if(NOT UNIX)
  return()
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  gputools_skip("the mpi example" libopenmpi-dev)
  return()
endif()

gputools_example(mpi main.cpp)
target_link_libraries(mpi PRIVATE teletext_decoder MPI::MPI_CXX)
