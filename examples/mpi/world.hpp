#ifndef GPUTOOLS_EXAMPLES_MPI_WORLD_HPP
#define GPUTOOLS_EXAMPLES_MPI_WORLD_HPP

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace cluster {

/// The processes of an MPI job, as one of them sees it. Every rank must make the same calls in the same order.
class World {
 public:
  World(int& argc, char**& argv) {
    // The drivers run threads of their own, none of which calls MPI.
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank_);
    MPI_Comm_free(&machine);
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() { MPI_Finalize(); }

  [[nodiscard]] std::size_t rank() const { return static_cast<std::size_t>(rank_); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(size_); }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  /// The rank among those on the same machine.
  [[nodiscard]] std::size_t local_rank() const { return static_cast<std::size_t>(local_rank_); }

  /// The least of all ranks' values.
  [[nodiscard]] static std::uint64_t least(std::uint64_t value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_MIN, MPI_COMM_WORLD);
    return value;
  }

  /// All ranks' bytes, in the order of the ranks, on the root. The others get none.
  template <typename Byte>
  [[nodiscard]] std::vector<Byte> gather(std::span<const Byte> mine) const {
    static_assert(sizeof(Byte) == 1);
    const int count = static_cast<int>(mine.size());
    std::vector<int> counts(size());
    MPI_Gather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
    std::vector<int> offsets(size() + 1);
    std::partial_sum(counts.begin(), counts.end(), offsets.begin() + 1);
    std::vector<Byte> all(static_cast<std::size_t>(offsets.back()));
    MPI_Gatherv(mine.data(), count, MPI_BYTE, all.data(), counts.data(), offsets.data(), MPI_BYTE, 0, MPI_COMM_WORLD);
    return all;
  }

  /// Calls `step`. If it throws on any rank, this throws on every rank, so that none is left waiting for the others.
  template <typename Step>
  void together(const Step& step) const {
    std::exception_ptr error;
    std::string message;
    try {
      step();
    } catch (const std::exception& caught) {
      error = std::current_exception();
      message = caught.what();
    }
    const std::uint64_t first = least(error ? rank() : size());
    if (first == size()) return;
    const std::vector<char> cause = gather<char>(first == rank() ? message : std::string());
    if (error) std::rethrow_exception(error);
    throw std::runtime_error("rank " + std::to_string(first) + ": " + std::string(cause.begin(), cause.end()));
  }

 private:
  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
};

}  // namespace cluster

#endif
