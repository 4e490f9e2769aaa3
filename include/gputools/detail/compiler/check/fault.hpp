#ifndef GPUTOOLS_DETAIL_COMPILER_CHECK_FAULT_HPP
#define GPUTOOLS_DETAIL_COMPILER_CHECK_FAULT_HPP

// What a checked kernel and the host say to each other. docs/check.md is a guide to the checks.
//
// After its own parameters, a checked kernel takes a pointer to a Fault, the `ulong` to put in its `legend`, and for
// each of its pointers a `ulong` that says how many bytes were passed.

#include <gputools/backend/source.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::checks {

/// A text that a kernel names by a number: a place in the source, a kernel, a parameter or an array.
struct Label {
  std::string text;
  std::size_t unit = 1;  ///< What a fault's `offset` and `size` are divided by to count elements.

  friend bool operator==(const Label&, const Label&) = default;
};

/// A program's labels, from the number `first_label` on.
using Legend = List<Label>;

// The origin of a pointer that cannot be traced has the number of its address space, which is less than these.
inline constexpr std::size_t null_label = 5;
inline constexpr std::size_t first_label = 6;

/// If a driver has a macro that the source tests and the library lacks, the checked program has just a kernel of the
/// macro's name after this.
inline constexpr std::string_view macro_prefix = "gputools_tests_";

/// A self-contained OpenCL C program with checks, and the legend of its faults.
struct Checked {
  backend::Source source;
  Legend legend;
};

/// One bad access, as the first work item that ends with any writes it.
struct Fault {
  std::uint64_t count;  ///< Of all bad accesses, by every work item.
  std::uint64_t legend;
  std::uint64_t kernel;
  std::uint64_t site;  ///< Twice the label of the file and line, plus 1 for a write.
  std::uint64_t origin;
  std::int64_t offset;
  std::int64_t size;
  std::uint64_t dimensions;
  std::array<std::uint64_t, 3> item;
};

inline std::string describe(const Fault& fault, const Legend& legend) {
  const Label unknown{"?"};
  const auto label = [&](std::uint64_t number) -> const Label& {
    return number - first_label < legend.size() ? legend[number - first_label] : unknown;
  };
  std::string text = concat({label(fault.site / 2).text, ": kernel \"", label(fault.kernel).text, "\", work item ("});
  for (std::size_t i = 0; i < fault.dimensions && i < 3; ++i) append(text, {i == 0 ? "" : ", ", fault.item[i]});
  const bool writes = fault.site % 2 != 0;
  append(text, {"): ", writes ? "write " : "read "});
  if (fault.origin < first_label) {
    text += fault.origin == null_label ? "through a null pointer" : "through a pointer to no known object";
  } else {
    const auto unit = static_cast<std::int64_t>(label(fault.origin).unit);
    const std::int64_t count = fault.size / unit;
    // An access that starts inside and ends outside is blamed on the first element that is missing.
    const std::int64_t index = fault.offset < 0            ? (fault.offset + 1) / unit - 1
                               : fault.offset < fault.size ? count
                                                           : fault.offset / unit;
    append(text, {writes ? "to " : "of ", label(fault.origin).text, '[', index, "], which has ", count,
                  count == 1 ? " element" : " elements"});
  }
  if (fault.count > 1) append(text, {" (and ", fault.count - 1, fault.count == 2 ? " more fault)" : " more faults)"});
  return text;
}

}  // namespace gputools::detail::checks

#endif
