#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_RECORDS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_RECORDS_HPP

// Structs and unions with OpenCL's layout, which NVRTC is made to confirm.

#include <gputools/detail/compiler/emit/cuda/support.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>

namespace gputools::detail::emitter::cuda {

/// The declaration of `member`, which is `declared` with the attributes that put it in its place.
inline void write_member(std::string& out, const syntax::Member& member, std::string_view declared) {
  if (is_empty(member.type)) return;  // In C++ it would take a byte.
  append(out, {"  ", declared});
  if (member.alignment != natural_alignment(member.type)) {
    const bool is_packed = member.alignment < natural_alignment(member.type);
    append(out, {" __attribute__((", is_packed ? "packed, " : "", "aligned(", member.alignment, ")))"});
  }
  out += ";\n";
}

/// Braces in C++17 initialise only a union's first member, and NVRTC 11.8 has no C++20. So where an initialiser chooses
/// another, the union gets a constructor for each member that is chosen.
inline bool has_constructors(const Record& record) {
  return record.chosen_members > 1 || (record.chosen_members == 1 && !record.members[record.widest].is_chosen);
}

/// An array cannot be copied, so a struct that holds it stands in for it.
inline void write_constructors(Support& support, std::string& out, const Record& record) {
  const std::string name = name_of(record);
  append(out, {"  ", name, "() = default;\n"});
  for (std::size_t i = 0; i < record.members.size(); ++i) {
    const syntax::Member& member = record.members[i];
    if (!member.is_chosen || is_empty(member.type)) continue;
    std::string target = member_name(record, i);
    std::string parameter = support.spell(member.type, "a");
    if (member.type.is_array()) {
      target = concat({"array", i});
      append(out, {"  struct Array", i, " { ", parameter, "; };\n"});
      write_member(out, member, concat({"Array", i, ' ', target}));
      parameter = concat({"Array", i, " a"});
    }
    append(out, {"  struct Member", i, " {};\n  constexpr ", name, "(Member", i, ", ", parameter, ") : ", target,
                 "(a) {}\n"});
  }
}

inline std::string record_definitions(Support& support, const syntax::Unit& unit) {
  std::string out;
  for (const Record* record : unit.declared_records) {
    append(out, {record->is_union ? "union " : "struct ", name_of(*record), ";\n"});
  }
  for (const Record* record : unit.records) {
    const std::string name = name_of(*record);
    append(out, {record->is_union ? "union" : "struct", " alignas(", record->alignment, ") ", name, " {\n"});
    const auto write = [&](std::size_t i) {
      write_member(out, record->members[i], support.spell(record->members[i].type, member_name(*record, i)));
    };
    const std::size_t first = record->widest;  // So that `{}` clears all of a union.
    if (!record->members.empty()) write(first);
    for (std::size_t i = 0; i < record->members.size(); ++i) {
      if (i != first) write(i);
    }
    if (has_constructors(*record)) write_constructors(support, out, *record);
    out += "};\n";
    if (record->size != 0)
      append(out, {"static_assert(sizeof(", name, ") == ", record->size, ", \"OpenCL's layout\");\n"});
  }
  return out;
}

}  // namespace gputools::detail::emitter::cuda

#endif
