// The rivals on CUDA: hand-written driver code, and the CUDA runtime.

#include "driver.hpp"
#include "harness.hpp"
#include "runtime_job.hpp"

#include <algorithm>
#include <map>

namespace bench {
namespace {

// A stream and three buffers, allocated ahead of time and kept for the life of the process.
struct Stream {
  explicit Stream(std::size_t bytes) {
    DRIVER(cuStreamCreate, &handle, CU_STREAM_NON_BLOCKING);
    for (CUdeviceptr* buffer : {&x, &y, &z}) DRIVER(cuMemAlloc, buffer, bytes);
  }

  void add(const Driver& driver, Word n, const Word* a, const Word* b, Word* sum) const {
    DRIVER(cuMemcpyHtoDAsync, x, a, n * sizeof(Word), handle);
    DRIVER(cuMemcpyHtoDAsync, y, b, n * sizeof(Word), handle);
    driver.launch(handle, n, x, y, z);
    DRIVER(cuMemcpyDtoHAsync, sum, z, n * sizeof(Word), handle);
    wait();
  }

  void upload(const std::vector<Word>& from, CUdeviceptr to) const {
    DRIVER(cuMemcpyHtoDAsync, to, from.data(), from.size() * sizeof(Word), handle);
    wait();
  }

  void wait() const { DRIVER(cuStreamSynchronize, handle); }

  CUstream handle = nullptr;
  CUdeviceptr x = 0, y = 0, z = 0;
};

struct PinnedCopy {
  explicit PinnedCopy(const AddData& data) {
    for (Word** array : {&a, &b, &sum}) DRIVER(cuMemHostAlloc, reinterpret_cast<void**>(array), data.bytes, 0);
    std::copy(data.a.begin(), data.a.end(), a);
    std::copy(data.b.begin(), data.b.end(), b);
  }

  Word *a = nullptr, *b = nullptr, *sum = nullptr;
};

std::vector<Word> download(CUdeviceptr from, std::size_t n) {
  std::vector<Word> result(n);
  DRIVER(cuMemcpyDtoH, result.data(), from, n * sizeof(Word));
  return result;
}

// What `queue` puts on `stream`, as a graph that is ready to launch.
CUgraphExec capture(CUstream stream, const std::function<void()>& queue) {
  CUgraph graph = nullptr;
  CUgraphExec ready = nullptr;
  DRIVER(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
  queue();
  DRIVER(cuStreamEndCapture, stream, &graph);
  DRIVER(cuGraphInstantiateWithFlags, &ready, graph, 0);
  DRIVER(cuGraphDestroy, graph);
  return ready;
}

class Rival {
 public:
  explicit Rival(const std::string& pci_address) : pci_address_(pci_address), driver_(pci_address) {}

  void plain(State& state, AddData& data) const {
    time_add(state, data, data.sum, [&] { driver_.plain_add(data); });
  }

  // With no other buffer alive in its context, the driver maps and unmaps a block for each job.
  void plain_alone(State& state, AddData& data) {
    if (!alone_) alone_.emplace(pci_address_, Driver::Context::own);
    alone_->bind();
    time_add(state, data, data.sum, [&] { alone_->plain_add(data); });
    driver_.bind();
  }

  void preallocated(State& state, AddData& data) {
    const Stream& stream = stream_for(data);
    time_add(state, data, data.sum,
             [&] { stream.add(driver_, data.n, data.a.data(), data.b.data(), data.sum.data()); });
  }

  void floor(State& state, const AddData& data) {
    const Stream& stream = stream_for(data);
    const PinnedCopy& host = pinned_.try_emplace(data.n, data).first->second;
    time_add(state, data, {host.sum, data.n}, [&] { stream.add(driver_, data.n, host.a, host.b, host.sum); });
  }

  void launch(State& state, bool replayed) {
    const AddData& data = add_data(small_size);
    const Stream& stream = stream_for(data);
    stream.upload(data.a, stream.x);
    stream.upload(data.b, stream.y);
    const auto queue = [&] {
      for (int i = 0; i < launches; ++i) driver_.launch(stream.handle, data.n, stream.x, stream.y, stream.x);
    };
    if (replayed && graph_ == nullptr) graph_ = capture(stream.handle, queue);
    const auto batch = [&] {
      if (replayed) {
        DRIVER(cuGraphLaunch, graph_, stream.handle);
      } else {
        queue();
      }
      stream.wait();
    };
    time_launches(state, batch, [&] { return download(stream.x, data.n); });
  }

  void read(State& state) {
    const AddData& data = add_data(read_size);
    const Stream& stream = stream_for(data);
    stream.upload(data.a, stream.x);
    time_read(state, [&] { return download(stream.x, data.n); });
  }

  void threads(State& state) {
    while (thread_streams_.size() < thread_count) thread_streams_.emplace_back(add_data(small_size).bytes);
    time_threads(state, [&](std::size_t thread, AddData& data) {
      driver_.bind();
      thread_streams_[thread].add(driver_, data.n, data.a.data(), data.b.data(), data.sum.data());
    });
  }

 private:
  const Stream& stream_for(const AddData& data) { return streams_.try_emplace(data.n, data.bytes).first->second; }

  std::string pci_address_;
  Driver driver_;
  std::optional<Driver> alone_;
  std::map<Word, Stream> streams_;
  std::map<Word, PinnedCopy> pinned_;
  std::vector<Stream> thread_streams_;
  CUgraphExec graph_ = nullptr;
};

}  // namespace

void add_driver_cases(const Target& target) {
  const auto rival = lazy<Rival>(target.pci_address);
  add_sized_cases(target, "raw", [=](State& state, AddData& data) { rival().plain(state, data); });
  add_sized_cases(target, "raw_alone", [=](State& state, AddData& data) { rival().plain_alone(state, data); });
  add_sized_cases(target, "preallocated", [=](State& state, AddData& data) { rival().preallocated(state, data); });
  add_sized_cases(target, "floor", [=](State& state, AddData& data) { rival().floor(state, data); });
  add_case(target, "stream/floor", [=](State& state) { rival().floor(state, add_data(stream_size)); });
  add_case(target, "launch/raw", [=](State& state) { rival().launch(state, false); })->Repetitions(many_repetitions);
  add_case(target, "replay/raw", [=](State& state) { rival().launch(state, true); })->Repetitions(many_repetitions);
  add_case(target, "read/raw", [=](State& state) { rival().read(state); });
  add_case(target, "threads/raw", [=](State& state) { rival().threads(state); });

  add_sized_cases(target, "runtime", [runtime = lazy<RuntimeJob>(target.pci_address)](State& state, AddData& data) {
    const RuntimeJob& job = runtime();
    time_add(state, data, data.sum, [&] { job.run(data.n, data.a.data(), data.b.data(), data.sum.data()); });
  });
}

}  // namespace bench
