#ifndef GPUTOOLS_DETAIL_ALGORITHMS_KERNELS_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_KERNELS_HPP

// The kernels' text. Each file is OpenCL C inside one raw string literal.

#include <string_view>

namespace gputools::detail::algorithms::kernels {

// clang-format off
inline constexpr std::string_view assign =
#include <gputools/detail/algorithms/kernels/assign.cl>
;
inline constexpr std::string_view common =
#include <gputools/detail/algorithms/kernels/common.cl>
;
inline constexpr std::string_view counting =
#include <gputools/detail/algorithms/kernels/counting.cl>
;
inline constexpr std::string_view digits =
#include <gputools/detail/algorithms/kernels/digits.cl>
;
inline constexpr std::string_view extremum =
#include <gputools/detail/algorithms/kernels/extremum.cl>
;
inline constexpr std::string_view faults =
#include <gputools/detail/algorithms/kernels/faults.cl>
;
inline constexpr std::string_view fold =
#include <gputools/detail/algorithms/kernels/fold.cl>
;
inline constexpr std::string_view histogram =
#include <gputools/detail/algorithms/kernels/histogram.cl>
;
inline constexpr std::string_view keyed =
#include <gputools/detail/algorithms/kernels/keyed.cl>
;
inline constexpr std::string_view look_back =
#include <gputools/detail/algorithms/kernels/look_back.cl>
;
inline constexpr std::string_view merge_path =
#include <gputools/detail/algorithms/kernels/merge_path.cl>
;
inline constexpr std::string_view merge_runs =
#include <gputools/detail/algorithms/kernels/merge_runs.cl>
;
inline constexpr std::string_view merge_tiles =
#include <gputools/detail/algorithms/kernels/merge_tiles.cl>
;
inline constexpr std::string_view narrow =
#include <gputools/detail/algorithms/kernels/narrow.cl>
;
inline constexpr std::string_view onesweep =
#include <gputools/detail/algorithms/kernels/onesweep.cl>
;
inline constexpr std::string_view pairs =
#include <gputools/detail/algorithms/kernels/pairs.cl>
;
inline constexpr std::string_view permute =
#include <gputools/detail/algorithms/kernels/permute.cl>
;
inline constexpr std::string_view prologue =
#include <gputools/detail/algorithms/kernels/prologue.cl>
    ;
inline constexpr std::string_view radix_runs =
#include <gputools/detail/algorithms/kernels/radix_runs.cl>
;
inline constexpr std::string_view random =
#include <gputools/detail/algorithms/kernels/random.cl>
;
inline constexpr std::string_view range =
#include <gputools/detail/algorithms/kernels/range.cl>
;
inline constexpr std::string_view reduce =
#include <gputools/detail/algorithms/kernels/reduce.cl>
;
inline constexpr std::string_view reduce_by_key =
#include <gputools/detail/algorithms/kernels/reduce_by_key.cl>
;
inline constexpr std::string_view runs =
#include <gputools/detail/algorithms/kernels/runs.cl>
;
inline constexpr std::string_view scan_runs =
#include <gputools/detail/algorithms/kernels/scan_runs.cl>
;
inline constexpr std::string_view scan_tiles =
#include <gputools/detail/algorithms/kernels/scan_tiles.cl>
;
inline constexpr std::string_view search =
#include <gputools/detail/algorithms/kernels/search.cl>
;
inline constexpr std::string_view segments =
#include <gputools/detail/algorithms/kernels/segments.cl>
;
inline constexpr std::string_view select =
#include <gputools/detail/algorithms/kernels/select.cl>
;
inline constexpr std::string_view status =
#include <gputools/detail/algorithms/kernels/status.cl>
;
inline constexpr std::string_view sub_group =
#include <gputools/detail/algorithms/kernels/sub_group.cl>
;
inline constexpr std::string_view tile =
#include <gputools/detail/algorithms/kernels/tile.cl>
;
// clang-format on

}  // namespace gputools::detail::algorithms::kernels

#endif
