#ifndef GPUTOOLS_BENCHMARKS_ALGORITHMS_PROBLEM_HPP
#define GPUTOOLS_BENCHMARKS_ALGORITHMS_PROBLEM_HPP

// A task's random data on the device, and the task done with gputools.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <gputools/algorithm.hpp>
#include <gputools/gputools.hpp>

#include "tasks.hpp"

class Problem {
 public:
  using u32 = std::uint32_t;
  using u64 = std::uint64_t;

  /// Runs of keys and segments have random lengths of about `length`.
  Problem(const gputools::Scope& gpu, Task task, std::size_t n, std::size_t length)
      : gpu_(gpu), task_(task), n_(n), segments_(std::max<std::size_t>(n / length, 1)) {
    using namespace gputools;
    const bool wide = task == Task::sort_64 || task == Task::sort_pairs_64;
    const std::size_t words = wide ? 2 * n : task == Task::histogram ? n / 4 : n;
    in_ = gpu.create_buffer<u32>(words);
    out_ = gpu.create_buffer<u32>(task == Task::histogram ? 256 : words);
    extra_ = gpu.create_buffer<u32>(task == Task::segmented_reduce ? segments_ + 1 : n);
    extra_out_ = gpu.create_buffer<u32>(n);
    assign(gpu, in_, random_bits(words, 1));
    assign(gpu, extra_, random_bits(extra_.size(), 2));
    if (task == Task::sort_small_keys) {
      assign(gpu, in_, expression<u32>("x % 65536", arg("x", in_)));
    } else if (task == Task::float_scan || task == Task::dot) {
      assign(gpu, in_.as<float>(), random_uniform<float>(n, 1));
      assign(gpu, extra_.as<float>(), random_uniform<float>(n, 2));
    } else if (task == Task::reduce_by_key) {
      inclusive_scan(gpu, expression<u32>("x % length == 0", arg("x", in_), arg("length", length)), in_);
    } else if (task == Task::segmented_reduce) {
      assign(gpu, extra_, expression<u32>("i == 0 ? 0 : i == 1 ? n : x % n", arg("x", extra_), arg("n", n)));
      sort(gpu, extra_);
    }
    odd_ = expression<bool>("x & 1", arg("x", in_));
    if (task == Task::dot)
      products_ = expression<float>("x * y", arg("x", in_.as<float>()), arg("y", extra_.as<float>()));
  }

  /// `handle(buffer)` gives what a rival knows a buffer by.
  template <class F>
  [[nodiscard]] Memory memory(const F& handle) const {
    return {n_, segments_, handle(in_), handle(extra_), handle(out_), handle(extra_out_)};
  }

  /// Gives a sort its input afresh, and waits.
  void reset() const {
    if (task_ >= Task::sort_32 && task_ <= Task::merge_sort) gpu_.copy(in_, out_);
    if (task_ == Task::sort_pairs_32 || task_ == Task::sort_pairs_64) gpu_.copy(extra_, extra_out_);
    gpu_.wait();
  }

  /// Runs `contender` once, and returns a number that stands for all that it gave.
  [[nodiscard]] double outcome(const Contender& contender) const {
    using namespace gputools;
    gpu_.fill(out_, 0U);
    gpu_.fill(extra_out_, 0U);
    reset();
    const double result = contender();
    if (task_ == Task::float_scan) return reduce<double>(gpu_, out_.as<float>());
    const auto digest = [this](const Slice<u32>& words) {
      return reduce(gpu_, expression<u32>("(x * (2 * i + 1) * 0x9E3779B97F4A7C15) >> 32", arg("x", words)));
    };
    return result + digest(out_) + digest(extra_out_);
  }

  [[nodiscard]] bool is_rounded() const { return task_ == Task::float_scan || task_ == Task::dot; }

  /// The Contender for gputools.
  double operator()() const {
    using namespace gputools;
    switch (task_) {
      case Task::sum: return reduce(gpu_, in_);
      case Task::dot: return reduce(gpu_, products_);
      case Task::copy_if: return static_cast<double>(copy_if(gpu_, in_, odd_, out_));
      case Task::reduce_by_key: return static_cast<double>(reduce_by_key(gpu_, in_, extra_, out_, extra_out_));
      case Task::scan: inclusive_scan(gpu_, in_, out_); break;
      case Task::float_scan: inclusive_scan(gpu_, in_.as<float>(), out_.as<float>()); break;
      case Task::histogram: histogram(gpu_, in_.as<std::uint8_t>(), out_); break;
      case Task::sort_32:
      case Task::sort_small_keys: sort(gpu_, out_); break;
      case Task::sort_64: sort(gpu_, out_.as<u64>()); break;
      case Task::sort_pairs_32: sort_by_key(gpu_, out_, extra_out_); break;
      case Task::sort_pairs_64: sort_by_key(gpu_, out_.as<u64>(), extra_out_); break;
      case Task::merge_sort: sort(gpu_, out_, less_); break;
      case Task::segmented_reduce: segmented_reduce(gpu_, in_, extra_, out_.slice(0, segments_)); break;
    }
    gpu_.wait();
    return 0;
  }

 private:
  gputools::Scope gpu_;
  Task task_;
  std::size_t n_;
  std::size_t segments_;
  gputools::Buffer<u32> in_, extra_, out_, extra_out_;
  gputools::Sequence<bool> odd_;
  gputools::Sequence<float> products_;
  gputools::Less less_{"a < b"};
};

#endif
