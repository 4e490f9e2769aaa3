#ifndef GPUTOOLS_DETAIL_DRIVERS_OPENCL_STAMP_CODE_HPP
#define GPUTOOLS_DETAIL_DRIVERS_OPENCL_STAMP_CODE_HPP

// Makes the kernels of NVIDIA's OpenCL time themselves, by adding to their PTX. Each gets two more parameters: a table
// of 64-bit times, and its launch's slot. The slot is a column. Its first row takes the start, and the latest of the
// others is the end. There are several of those, since writes to one address would queue up.

#include <gputools/detail/runtime/binary/ptx.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail::ocl {

inline constexpr std::size_t stamp_slots = 2048;
inline constexpr std::size_t stamp_rows = 17;

inline constexpr std::string_view stamp_parameters =
    ".param .u64 .ptr .global .align 8 $stamp_table, .param .u32 $stamp_slot";

inline constexpr std::string_view stamp_entry = R"(
  .reg .u64 $born, $now, $place;
  .reg .u32 $at, $count, $from_first, $from_last;
  .reg .pred $inner, $brief, $skip;
  mov.u64 $born, %globaltimer;
)";

/// A warp that lived under 2 µs ended at most that long after the last group started, so it need not write. Most warps
/// of a large grid leave by the first test, which must be short: it adds to the time that each holds its place.
inline constexpr std::string_view stamp_exit = R"(
$stamp_exit:
  mov.u32 $from_first, %ctaid.x;
  mov.u32 $count, %nctaid.x;
  sub.u32 $from_last, $count, $from_first;
  setp.ne.u32 $inner, $from_first, 0;
  setp.ne.and.u32 $inner, $from_last, 1, $inner;
  mov.u64 $now, %globaltimer;
  sub.u64 $place, $now, $born;
  setp.lt.u64 $brief, $place, 2000;
  and.pred $skip, $brief, $inner;
  @$skip ret;

  mov.u32 $at, %ctaid.y;
  or.b32 $from_first, $from_first, $at;
  mov.u32 $count, %nctaid.y;
  sub.u32 $at, $count, $at;
  or.b32 $from_last, $from_last, $at;
  mov.u32 $at, %ctaid.z;
  or.b32 $from_first, $from_first, $at;
  mov.u32 $count, %nctaid.z;
  sub.u32 $at, $count, $at;
  or.b32 $from_last, $from_last, $at;

  ld.param.u64 $place, [$stamp_table];
  ld.param.u32 $at, [$stamp_slot];
  mad.wide.u32 $place, $at, 8, $place;
  setp.ne.u32 $skip, $from_first, 0;
  @!$skip st.global.u64 [$place], $born;
  setp.ne.and.u32 $skip, $from_last, 1, $brief;
  @$skip ret;

  mov.u32 $at, %smid;
  and.b32 $at, $at, 15;
  mad.wide.u32 $place, $at, 16384, $place;
  st.global.u64 [$place + 16384], $now;
  ret;
)";
static_assert(stamp_slots * 8 == 16384 && stamp_rows == 1 + 16);

inline bool is_reserved(std::string_view declaration) noexcept {
  return declaration.find(" __") != std::string_view::npos || declaration.find(" _$") != std::string_view::npos;
}

/// `ptx` with kernels that stamp their start and end. Empty if a second copy of it would not do as the first, because
/// it has variables, or if a thread may end without a `ret`.
[[gnu::cold]] inline std::string with_stamps(std::string_view ptx) {
  ptx = ptx.substr(0, ptx.rfind("\n.metadata_section"));  // It lists the parameters.
  std::string out;
  std::size_t copied = 0;
  enum class Place { outside, head, parameters, body } place = Place::outside;
  int depth = 0;
  PtxWords words(ptx);
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    const auto at = static_cast<std::size_t>(word.data() - ptx.data());
    const auto replace = [&](std::string_view first, std::string_view second, std::string_view third = {}) {
      append(out, {ptx.substr(copied, at - copied), first, second, third});
      copied = at + word.size();
    };
    depth += word == "{" ? 1 : word == "}" ? -1 : 0;
    if (word == "exit") return {};
    if (place == Place::outside) {
      if (word == ".entry") place = Place::head;
      // The compiler's own are constant: the text of a `printf`, and the tables of `sin`.
      if (word == ".global" && depth == 0 && !is_reserved(ptx.substr(at, ptx.find(';', at) - at))) return {};
    } else if (place == Place::body) {
      if (word == "ret") replace("bra ", "$stamp_exit");
      if (depth != 0) continue;
      replace(stamp_exit, word);
      place = Place::outside;
    } else if (word == "{") {
      replace(word, stamp_entry);
      place = Place::body;
    } else if (word == ")") {
      replace(place == Place::parameters ? ", " : "", stamp_parameters, word);
    } else if (word == ".param") {
      place = Place::parameters;
    }
  }
  return copied == 0 ? "" : out.append(ptx.substr(copied));
}

}  // namespace gputools::detail::ocl

#endif
