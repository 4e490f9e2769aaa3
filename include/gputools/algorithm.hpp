#ifndef GPUTOOLS_ALGORITHM_HPP
#define GPUTOOLS_ALGORITHM_HPP

// Parallel algorithms, on every back end. docs/algorithms.md has an example of each.
//
// An input is a buffer, a slice or a Sequence. A call that returns a value waits. The others only queue, and can be
// recorded. Lengths that disagree, or an output that overlaps another argument, are `invalid_argument` at once. A
// count, an index or an offset that does not fit is `out_of_range` at the next wait. A bad expression is a BuildError.

#include <gputools/detail/support/hide_macros.hpp>

#include <gputools/core.hpp>
#include <gputools/detail/algorithms/elementwise.hpp>
#include <gputools/detail/algorithms/histogram.hpp>
#include <gputools/detail/algorithms/reduce.hpp>
#include <gputools/detail/algorithms/select.hpp>
#include <gputools/detail/algorithms/sort.hpp>
#include <gputools/detail/algorithms/typed.hpp>
#include <gputools/sequence.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <functional>

namespace gputools {

namespace detail {
namespace alg = algorithms;
}

/// Queues `out[i] = in[i]`. `out` may be the very range that `in` reads element by element.
template <class B, class T, detail::alg::SequenceFor<T> In>
void assign(const BasicScope<B>& gpu, const Slice<T, B>& out, const In& in) {
  const auto call = detail::alg::call_in("assign", gpu);
  assign(call, call.operand(out), call.operand(in));
}

/// Waits, and returns the total of `in` under `op`, or its identity if `in` is empty. It accumulates in `Wider` if
/// that is given, and else in the type of the Operator or of the elements. It counts `bool`s as a `std::size_t`.
template <class Wider = void, class B, detail::alg::AnySequence In, class Op = std::plus<>>
auto reduce(const BasicScope<B>& gpu, const In& in, const Op& op = {}) {
  using Total = typename detail::alg::TotalOf<Wider, typename In::value_type, Op>::type;
  static_assert(detail::alg::SequenceFor<In, Total>, "the elements do not convert to the type of the total");
  const auto call = detail::alg::call_in("reduce", gpu);
  std::array<std::byte, sizeof(Total)> total{};
  reduce(call, call.operand(in), call.template operation<Total>(op), total.data());
  return std::bit_cast<Total>(total);
}

/// Queues the same, with the total left in `out`, which has one element.
template <class B, class T, detail::alg::SequenceFor<T> In, class Op = std::plus<>>
void reduce_into(const BasicScope<B>& gpu, const In& in, const Slice<T, B>& out, const Op& op = {}) {
  const auto call = detail::alg::call_in("reduce_into", gpu);
  reduce_into(call, call.operand(in), call.operand(out), call.template operation<T>(op));
}

/// Waits, and returns the index of the first smallest number. It skips NaNs, and returns the length if none is left.
template <class B, detail::alg::Numbers In>
[[nodiscard]] std::size_t min_element(const BasicScope<B>& gpu, const In& in) {
  const auto call = detail::alg::call_in("min_element", gpu);
  return find_extreme(call, call.operand(in), false);
}

/// Waits, and returns the index of the first largest number. It skips NaNs, and returns the length if none is left.
template <class B, detail::alg::Numbers In>
[[nodiscard]] std::size_t max_element(const BasicScope<B>& gpu, const In& in) {
  const auto call = detail::alg::call_in("max_element", gpu);
  return find_extreme(call, call.operand(in), true);
}

/// Queues making `out[i]` the total of `in` up to and with element `i`, in the type of `out`. It may work in place.
template <class B, class T, detail::alg::SequenceFor<T> In, class Op = std::plus<>>
void inclusive_scan(const BasicScope<B>& gpu, const In& in, const Slice<T, B>& out, const Op& op = {}) {
  const auto call = detail::alg::call_in("inclusive_scan", gpu);
  scan(call, call.operand(in), call.operand(out), call.template operation<T>(op), true);
}

/// The same without element `i`, so that `out[0]` is the identity.
template <class B, class T, detail::alg::SequenceFor<T> In, class Op = std::plus<>>
void exclusive_scan(const BasicScope<B>& gpu, const In& in, const Slice<T, B>& out, const Op& op = {}) {
  const auto call = detail::alg::call_in("exclusive_scan", gpu);
  scan(call, call.operand(in), call.operand(out), call.template operation<T>(op), false);
}

/// Queues making `out[k]` the total of `in` from `offsets[k]` up to `offsets[k + 1]`. `offsets` has one more element
/// than `out`, and never falls.
template <class B, class T, detail::alg::SequenceFor<T> In, detail::alg::Integers Offsets, class Op = std::plus<>>
void segmented_reduce(const BasicScope<B>& gpu, const In& in, const Offsets& offsets, const Slice<T, B>& out,
                      const Op& op = {}) {
  const auto call = detail::alg::call_in("segmented_reduce", gpu);
  segmented_reduce(call, call.operand(in), call.operand(offsets), call.operand(out), call.template operation<T>(op));
}

/// Queues writing, for each run of equal neighbours in `keys`, its first key and its total of `in`. The number of runs
/// goes to `count`, which has one element. The two outputs have one length, and may be shorter than the input.
template <class B, class K, class T, detail::alg::SequenceFor<K> Keys, detail::alg::SequenceFor<T> In, class Op,
          detail::alg::Integer Count>
void reduce_by_key(const BasicScope<B>& gpu, const Keys& keys, const In& in, const Slice<K, B>& out_keys,
                   const Slice<T, B>& out, const Op& op, const Slice<Count, B>& count) {
  const auto call = detail::alg::call_in("reduce_by_key", gpu);
  reduce_by_key(call, call.operand(keys), call.operand(in), call.operand(out_keys), call.operand(out),
                call.template operation<T>(op), call.operand(count));
}

/// The same with sums.
template <class B, class K, class T, detail::alg::SequenceFor<K> Keys, detail::alg::SequenceFor<T> In,
          detail::alg::Integer Count>
void reduce_by_key(const BasicScope<B>& gpu, const Keys& keys, const In& in, const Slice<K, B>& out_keys,
                   const Slice<T, B>& out, const Slice<Count, B>& count) {
  gputools::reduce_by_key(gpu, keys, in, out_keys, out, std::plus<>{}, count);
}

/// The same, but it waits and returns the number of runs.
template <class B, class K, class T, detail::alg::SequenceFor<K> Keys, detail::alg::SequenceFor<T> In,
          class Op = std::plus<>>
  requires(!detail::alg::AnySequence<Op>)
std::size_t reduce_by_key(const BasicScope<B>& gpu, const Keys& keys, const In& in, const Slice<K, B>& out_keys,
                          const Slice<T, B>& out, const Op& op = {}) {
  const auto call = detail::alg::call_in("reduce_by_key", gpu);
  const detail::alg::Count count(call);
  reduce_by_key(call, call.operand(keys), call.operand(in), call.operand(out_keys), call.operand(out),
                call.template operation<T>(op), count.operand());
  return count.get();
}

/// Queues copying the first of each run of equal neighbours. The number of runs goes to `count`, which has one
/// element. `out` may be shorter than `in`.
template <class B, class T, detail::alg::SequenceFor<T> In, detail::alg::Integer Count>
void unique(const BasicScope<B>& gpu, const In& in, const Slice<T, B>& out, const Slice<Count, B>& count) {
  const auto call = detail::alg::call_in("unique", gpu);
  select(call, detail::alg::Selection::unique, call.operand(in), {}, call.operand(out), call.operand(count));
}

/// The same, but it waits and returns the number of runs.
template <class B, class T, detail::alg::SequenceFor<T> In>
std::size_t unique(const BasicScope<B>& gpu, const In& in, const Slice<T, B>& out) {
  const auto call = detail::alg::call_in("unique", gpu);
  return select(call, detail::alg::Selection::unique, call.operand(in), {}, call.operand(out));
}

/// Queues copying, in order, each element for which `keep` is not zero. Their number goes to `count`, which has one
/// element. `out` may be shorter than `in`.
template <class B, class T, detail::alg::SequenceFor<T> In, detail::alg::Numbers Keep, detail::alg::Integer Count>
void copy_if(const BasicScope<B>& gpu, const In& in, const Keep& keep, const Slice<T, B>& out,
             const Slice<Count, B>& count) {
  const auto call = detail::alg::call_in("copy_if", gpu);
  select(call, detail::alg::Selection::copy_if, call.operand(in), call.operand(keep), call.operand(out),
         call.operand(count));
}

/// The same, but it waits and returns the number kept.
template <class B, class T, detail::alg::SequenceFor<T> In, detail::alg::Numbers Keep>
std::size_t copy_if(const BasicScope<B>& gpu, const In& in, const Keep& keep, const Slice<T, B>& out) {
  const auto call = detail::alg::call_in("copy_if", gpu);
  return select(call, detail::alg::Selection::copy_if, call.operand(in), call.operand(keep), call.operand(out));
}

/// As copy_if(), but the other elements follow those that are kept, also in order. `out` is as long as `in`.
template <class B, class T, detail::alg::SequenceFor<T> In, detail::alg::Numbers Keep, detail::alg::Integer Count>
void partition(const BasicScope<B>& gpu, const In& in, const Keep& keep, const Slice<T, B>& out,
               const Slice<Count, B>& count) {
  const auto call = detail::alg::call_in("partition", gpu);
  select(call, detail::alg::Selection::partition, call.operand(in), call.operand(keep), call.operand(out),
         call.operand(count));
}

/// The same, but it waits and returns the number kept.
template <class B, class T, detail::alg::SequenceFor<T> In, detail::alg::Numbers Keep>
std::size_t partition(const BasicScope<B>& gpu, const In& in, const Keep& keep, const Slice<T, B>& out) {
  const auto call = detail::alg::call_in("partition", gpu);
  return select(call, detail::alg::Selection::partition, call.operand(in), call.operand(keep), call.operand(out));
}

/// Queues a stable sort in place. Under `std::less` and `std::greater`, -0 equals 0 and NaNs come last.
template <class B, class K, class Compare = std::less<>>
void sort(const BasicScope<B>& gpu, const Slice<K, B>& keys, const Compare& order = {}) {
  const auto call = detail::alg::call_in("sort", gpu);
  sort(call, {call.operand(keys), {}}, call.template order<K>(order));
}

/// The same, and each of `values` moves with its key.
template <class B, class K, class V, class Compare = std::less<>>
void sort_by_key(const BasicScope<B>& gpu, const Slice<K, B>& keys, const Slice<V, B>& values,
                 const Compare& order = {}) {
  const auto call = detail::alg::call_in("sort_by_key", gpu);
  sort(call, {call.operand(keys), call.operand(values)}, call.template order<K>(order));
}

/// Queues making `out[i]` the number of elements of `sorted` that come before `needles[i]`.
template <class B, detail::alg::AnySequence Sorted, detail::alg::AnySequence Needles, detail::alg::Integer Index,
          class Compare = std::less<>>
void lower_bound(const BasicScope<B>& gpu, const Sorted& sorted, const Needles& needles, const Slice<Index, B>& out,
                 const Compare& order = {}) {
  const auto call = detail::alg::call_in("lower_bound", gpu);
  search(call, call.operand(sorted), call.operand(needles), call.operand(out),
         call.template order<detail::alg::Compared<Sorted, Needles>>(order), false);
}

/// Queues making `out[i]` the number of elements of `sorted` that do not come after `needles[i]`.
template <class B, detail::alg::AnySequence Sorted, detail::alg::AnySequence Needles, detail::alg::Integer Index,
          class Compare = std::less<>>
void upper_bound(const BasicScope<B>& gpu, const Sorted& sorted, const Needles& needles, const Slice<Index, B>& out,
                 const Compare& order = {}) {
  const auto call = detail::alg::call_in("upper_bound", gpu);
  search(call, call.operand(sorted), call.operand(needles), call.operand(out),
         call.template order<detail::alg::Compared<Sorted, Needles>>(order), true);
}

/// Queues `out[i] = in[indices[i]]`.
template <class B, class T, detail::alg::SequenceFor<T> In, detail::alg::Integers Indices>
void gather(const BasicScope<B>& gpu, const In& in, const Indices& indices, const Slice<T, B>& out) {
  const auto call = detail::alg::call_in("gather", gpu);
  permute(call, call.operand(in), call.operand(indices), call.operand(out), true);
}

/// Queues `out[indices[i]] = in[i]`. Which value a repeated index gets is unspecified.
template <class B, class T, detail::alg::SequenceFor<T> In, detail::alg::Integers Indices>
void scatter(const BasicScope<B>& gpu, const In& in, const Indices& indices, const Slice<T, B>& out) {
  const auto call = detail::alg::call_in("scatter", gpu);
  permute(call, call.operand(in), call.operand(indices), call.operand(out), false);
}

/// Queues making `counts[k]` the number of `bins` that equal `k`. A bin outside `counts` is not counted.
template <class B, detail::alg::Integers Bins, detail::alg::Integer Count>
void histogram(const BasicScope<B>& gpu, const Bins& bins, const Slice<Count, B>& counts) {
  const auto call = detail::alg::call_in("histogram", gpu);
  histogram(call, call.operand(bins), call.operand(counts));
}

}  // namespace gputools

#include <gputools/detail/support/restore_macros.hpp>

#endif
