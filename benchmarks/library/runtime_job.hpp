#ifndef GPUTOOLS_BENCHMARKS_LIBRARY_RUNTIME_JOB_HPP
#define GPUTOOLS_BENCHMARKS_LIBRARY_RUNTIME_JOB_HPP

#include <string>

namespace bench {

/// The add job on the CUDA runtime, with its stream-ordered pool told to keep what is freed.
class RuntimeJob {
 public:
  explicit RuntimeJob(const std::string& pci_address);
  RuntimeJob(const RuntimeJob&) = delete;
  RuntimeJob& operator=(const RuntimeJob&) = delete;
  ~RuntimeJob();

  void run(unsigned n, const unsigned* a, const unsigned* b, unsigned* sum) const;

 private:
  void* stream_ = nullptr;
};

}  // namespace bench

#endif
