#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_LAYOUT_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_LAYOUT_HPP

// Lays out structs and unions as OpenCL does, and has NVRTC confirm it.

#include <gputools/detail/compiler/syntax/context.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

inline Record& new_record(Context& c, std::string_view tag, bool is_union) {
  Record& record = c.records.add();
  record.tag = tag;
  record.is_union = is_union;
  record.spelling = unique_name(c, tag.empty() ? "unnamed" : tag);
  append(c.support, {is_union ? "union " : "struct ", record.spelling, ";\n"});
  return record;
}

inline std::string member_name(const Record& record, std::size_t index) {
  const std::string_view name = record.members[index].name;
  return name.empty() ? concat({"anonymous", index}) : user_name(name);
}

/// What `type` is or holds that has no fixed form on the host; empty if nothing.
inline std::string_view unfit_for_kernels(const Type& type) {
  const Type& inner = innermost(type);
  if (inner.is_record()) return inner.record->unfit_for_kernels;
  if (inner.is_pointer()) return "a pointer";
  if (inner.is_pointer_sized) return "size_t, ptrdiff_t, intptr_t or uintptr_t";
  return inner.is_bool() ? "bool" : inner.is_event() ? "event_t" : "";
}

inline void name_member(Context& c, Record& record, const Member& member) {
  if (member.name.empty()) {
    for (const Member& inner : member.type.record->members) name_member(c, record, inner);
    return;
  }
  if (record.names.add(member.name) < record.owners.size())
    c.fail({"there are two members named '", member.name, '\''});
  record.owners.push_back(record.members.size());
}

inline void add_member(Context& c, Record& record, const Member& member) {
  const Type& type = member.type;
  const Type& inner = innermost(type);
  if (type.is_array() && type.count == 0) c.fail({"the flexible array member '", member.name, "' is not allowed"});
  if (size_of(type) == 0 || inner.is_image() || inner.is_sampler() || inner.is_event() ||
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

inline void write_member(Context& c, const Record& record, std::size_t index) {
  const Member& member = record.members[index];
  append(c.support, {"  ", spell(c, member.type, member_name(record, index))});
  if (member.alignment != natural_alignment(member.type)) {
    const bool is_packed = member.alignment < natural_alignment(member.type);
    append(c.support, {" __attribute__((", is_packed ? "packed, " : "", "aligned(", member.alignment, ")))"});
  }
  c.support += ";\n";
}

/// Completes `record`. `alignment` is its own attribute, and `packing` that of `#pragma pack`; either may be 0.
inline void lay_out(Context& c, Record& record, bool is_packed, std::size_t alignment, std::size_t packing) {
  if (record.members.empty()) c.fail({"a struct or union with no members is not supported"});
  std::size_t size = 0;
  if (alignment != 0) record.alignment = alignment;
  for (std::size_t i = 0; i < record.members.size(); ++i) {
    Member& member = record.members[i];
    const std::size_t least = is_packed || member.is_packed ? 1 : alignment_of(member.type);
    if (member.alignment < least) member.alignment = least;
    if (packing != 0 && member.alignment > packing) member.alignment = packing;
    if (member.alignment > record.alignment) record.alignment = member.alignment;
    member.offset = record.is_union ? 0 : aligned_up(size, member.alignment);
    const std::size_t end = member.offset + size_of(member.type);
    if (end > size && record.is_union) record.widest = i;
    if (end > size) size = end;
    if (size > object_limit) c.in.exceed({"the struct is larger than ", object_limit, " bytes"});
  }
  record.size = aligned_up(size, record.alignment);
  record.is_complete = true;

  append(c.support,
         {record.is_union ? "union" : "struct", " alignas(", record.alignment, ") ", record.spelling, " {\n"});
  write_member(c, record, record.widest);
  for (std::size_t i = 0; i < record.members.size(); ++i) {
    if (i != record.widest) write_member(c, record, i);
  }
  append(c.support, {"};\nstatic_assert(sizeof(", record.spelling, ") == ", record.size, ", \"OpenCL's layout\");\n"});
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
