#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_LAYOUT_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_LAYOUT_HPP

// Lays out structs and unions as OpenCL does.

#include <gputools/detail/compiler/syntax/limits.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>

#include <cstddef>
#include <string_view>

namespace gputools::detail::syntax {

inline Record& new_record(Context& c, std::string_view tag, bool is_union) {
  Record& record = c.unit.nodes.make<Record>();
  c.unit.declared_records.push_back(&record);
  record.tag = tag;
  record.is_union = is_union;
  record.serial = ++c.serials;
  return record;
}

inline void name_member(Context& c, Record& record, const Member& member) {
  if (member.name.empty()) {
    for (const Member& inner : member.type.record->members) name_member(c, record, inner);
    return;
  }
  if (record.owners.contains(member.name)) c.fail({"there are two members named '", member.name, '\''});
  record.owners[member.name] = record.members.size();
}

inline void add_member(Context& c, Record& record, const Member& member) {
  const Type& type = member.type;
  const Type& inner = innermost(type);
  if (type.is_array() && type.count == 0) c.fail({"the flexible array member '", member.name, "' is not allowed"});
  if (!is_complete(type) || inner.is_image() || inner.is_sampler() || inner.is_event() ||
      type.space != Space::private_memory) {
    c.fail({"the member '", member.name, "' cannot have the type ", describe(type)});
  }
  if (depth_of(type) >= nesting_limit) c.in.exceed({"the type is nested more than ", nesting_limit, " deep"});
  name_member(c, record, member);
  if (depth_of(type) >= record.depth) record.depth = depth_of(type) + 1;
  record.has_const_member |= type.is_const || (inner.is_record() && inner.record->has_const_member);
  if (record.unfit_for_kernels.empty() || inner.is_pointer()) record.unfit_for_kernels = unfit_for_kernels(type);
  record.members.push_back(member);
}

constexpr std::size_t aligned_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

/// Completes `record`. `alignment` is its own attribute, and `packing` that of `#pragma pack`; either may be 0.
inline void lay_out(Context& c, Record& record, bool is_packed, std::size_t alignment, std::size_t packing) {
  std::size_t size = 0;
  if (alignment != 0) record.alignment = alignment;
  for (std::size_t i = 0; i < record.members.size(); ++i) {
    Member& member = record.members[i];
    const std::size_t least = is_packed || member.is_packed ? 1 : alignment_of(member.type);
    if (member.alignment < least) member.alignment = least;
    if (packing != 0 && member.alignment > packing) member.alignment = packing;
    if (is_empty(member.type) && member.alignment > 1)
      c.fail({"the empty member '", member.name, "' cannot be aligned"});
    if (member.alignment > record.alignment) record.alignment = member.alignment;
    member.offset = record.is_union ? 0 : aligned_up(size, member.alignment);
    const std::size_t end = member.offset + size_of(member.type);
    if (end > size && record.is_union) record.widest = i;
    if (end > size) size = end;
    if (size > object_limit) c.in.exceed({"the struct is larger than ", object_limit, " bytes"});
  }
  record.size = aligned_up(size, record.alignment);
  record.is_complete = true;
  c.unit.records.push_back(&record);
}

}  // namespace gputools::detail::syntax

#endif
