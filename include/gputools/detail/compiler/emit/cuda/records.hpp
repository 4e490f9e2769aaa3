#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_RECORDS_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_RECORDS_HPP

// Structs and unions with OpenCL's layout, which NVRTC is made to confirm.

#include <gputools/detail/compiler/emit/cuda/support.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>

namespace gputools::detail::emitter::cuda {

/// The member that CUDA sees first. For a union it is the largest, so that `{}` clears all of it.
inline std::size_t first_member(const Record& record) {
  std::size_t first = 0;
  for (std::size_t i = 1; record.is_union && i < record.members.size(); ++i) {
    if (size_of(record.members[i].type) > size_of(record.members[first].type)) first = i;
  }
  return first;
}

inline void write_member(Support& support, std::string& out, const Record& record, std::size_t index) {
  const syntax::Member& member = record.members[index];
  append(out, {"  ", support.spell(member.type, member_name(record, index))});
  if (member.alignment != natural_alignment(member.type)) {
    const bool is_packed = member.alignment < natural_alignment(member.type);
    append(out, {" __attribute__((", is_packed ? "packed, " : "", "aligned(", member.alignment, ")))"});
  }
  out += ";\n";
}

inline std::string record_definitions(Support& support, const syntax::Unit& unit) {
  std::string out;
  for (const Record* record : unit.declared_records) {
    append(out, {record->is_union ? "union " : "struct ", name_of(*record), ";\n"});
  }
  for (const Record* record : unit.records) {
    const std::string name = name_of(*record);
    append(out, {record->is_union ? "union" : "struct", " alignas(", record->alignment, ") ", name, " {\n"});
    const std::size_t first = first_member(*record);
    write_member(support, out, *record, first);
    for (std::size_t i = 0; i < record->members.size(); ++i) {
      if (i != first) write_member(support, out, *record, i);
    }
    append(out, {"};\nstatic_assert(sizeof(", name, ") == ", record->size, ", \"OpenCL's layout\");\n"});
  }
  return out;
}

}  // namespace gputools::detail::emitter::cuda

#endif
