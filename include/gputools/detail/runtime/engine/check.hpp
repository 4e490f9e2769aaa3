#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_CHECK_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_CHECK_HPP

// The host's side of `Settings::check`: the further arguments of a checked kernel, and the message for its fault.

#include <gputools/backend/signature.hpp>
#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/check/fault.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/unload.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <string>
#include <utility>

namespace gputools::detail {

/// Whether back end `B` can add checks to a source, as the library's own do.
template <class B>
concept HasChecks =
    requires(typename B::Context& context, const backend::Source& source) { context.with_checks(source); };

/// `Settings::check`, cheaply. The environment is read again only after a `configure`, or if `afresh`.
inline bool is_checking(bool afresh = false) {
  static std::atomic<unsigned> revision{~0U};
  static std::atomic<bool> is_on{false};
  const unsigned now = settings_revision.load(std::memory_order_acquire);
  if (afresh || revision.load(std::memory_order_acquire) != now) [[unlikely]] {
    is_on.store(current_settings().check.value_or(false), std::memory_order_relaxed);
    revision.store(now, std::memory_order_release);
  }
  return is_on.load(std::memory_order_relaxed);
}

/// The legend of each checked program that has been built, since a fault may be reported after its program has gone.
class Legends {
 public:
  /// Its number, from 1. A program that is built again gets the same.
  static std::uint64_t add(checks::Legend legend) {
    const std::lock_guard lock(all().mutex_);
    List<checks::Legend>& list = all().list_;
    const auto index = static_cast<std::size_t>(std::find(list.begin(), list.end(), legend) - list.begin());
    if (index == list.size()) list.push_back(std::move(legend));
    return index + 1;
  }

  static std::string describe(const FaultRecord::Words& words) {
    checks::Fault fault{};
    static_assert(sizeof fault <= sizeof words);
    std::memcpy(&fault, words.data(), sizeof fault);
    const std::lock_guard lock(all().mutex_);
    const List<checks::Legend>& list = all().list_;
    return checks::describe(fault, fault.legend - 1 < list.size() ? list[fault.legend - 1] : checks::Legend());
  }

 private:
  static Legends& all() {
    static auto* const instance = lasting(new Legends);
    return *instance;
  }

  std::mutex mutex_;
  List<checks::Legend> list_;
};

/// `kernel` with the further parameters of compiler/check/fault.hpp.
inline backend::KernelSignature checked_signature(backend::KernelSignature kernel) {
  using Kind = backend::ParameterKind;
  std::size_t numbers = 1;
  for (const backend::Parameter& parameter : kernel.parameters) {
    if (parameter.kind == Kind::buffer || parameter.kind == Kind::local) ++numbers;
  }
  kernel.parameters.push_back({.kind = Kind::buffer});
  while (numbers-- != 0) kernel.parameters.push_back({.kind = Kind::value, .scalar = backend::Scalar::u64, .size = 8});
  return kernel;
}

/// The arguments for those parameters, after the direct ones of `given`.
inline List<Given> checked_arguments(const GivenArguments& given, BlockCore* fault, std::uint64_t legend) {
  List<Given> list(given.direct.data(), given.direct.data() + given.direct.size());
  const auto add = [&](Given::Kind kind, std::size_t count, std::uint64_t word, BlockCore* block = nullptr) {
    list.push_back({kind, backend::Scalar::u64, 1, 8, count, word, nullptr, block, nullptr});
  };
  add(Given::Kind::buffer, sizeof(FaultRecord::Words) / 8, 0, fault);
  add(Given::Kind::number, 1, legend);
  for (std::size_t i = 0; i < given.size(); ++i) {
    const Given& each = given[i];
    const bool has_elements = each.kind == Given::Kind::buffer || each.kind == Given::Kind::local;
    if (has_elements) add(Given::Kind::number, 1, each.count * each.element_size);
    if (each.kind == Given::Kind::null) add(Given::Kind::number, 1, 0);
  }
  return list;
}

}  // namespace gputools::detail

#endif
