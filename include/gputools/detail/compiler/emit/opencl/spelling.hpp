#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_OPENCL_SPELLING_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_OPENCL_SPELLING_HPP

// How OpenCL C spells the tree's types and constants, and the declarations that those need.

#include <gputools/detail/compiler/emit/names.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/support/message.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::emitter::opencl {

using syntax::Expr;
using syntax::Record;
using syntax::Space;
using syntax::Type;

class Spelling {
 public:
  /// The declaration of `name` as a `type`. It leaves out `const`, which the parser has checked.
  std::string declare(const Type& type, std::string_view name = {}, bool is_target = false) {
    if (type.is_array()) {
      return declare(element_of(type), concat({name, '[', type.count == 0 ? "" : concat({type.count}), ']'}),
                     is_target);
    }
    // From OpenCL C 2.0 on, a pointer that names no address space is generic.
    const bool names_space = type.space == Space::private_memory ? is_target : type.space != Space::generic;
    const std::string qualifiers = concat(
        {names_space ? keyword_of(type.space) : "", names_space ? " " : "", type.is_volatile ? "volatile " : ""});
    if (!type.is_pointer()) return concat({qualifiers, plain(type), name.empty() ? "" : " ", name});
    const bool is_nested = type.target->is_array();
    return declare(*type.target, concat({is_nested ? "(*" : "*", qualifiers, name, is_nested ? ")" : ""}), true);
  }

  /// It binds as a cast does.
  std::string constant(const Expr& e) {
    const Type type = unqualified(e.type);
    if (type.is_sampler()) return sampler(e.integer);
    if (type.is_event()) return concat({'0'});
    if (type.is_floating()) return real(type, e.real);
    const bool is_small = e.integer <= INT32_MAX;
    if (is_small && same(type, syntax::int_type)) return concat({e.integer});
    return concat({'(', declare(type), ')', e.integer, is_small ? "" : "UL"});
  }

  /// What an object of `type` is initialised with to clear it. For a number or a pointer it is also an expression.
  std::string zero(const Type& type) {
    if (type.is_aggregate()) return concat({"{}"});
    return type.is_event() ? concat({'0'}) : concat({'(', declare(unqualified(type)), ")(0)"});
  }

  /// Every struct and union, with attributes that keep its layout. Call it last: it includes what has been asked for.
  std::string declarations(const syntax::Unit& unit) {
    std::string names;
    std::string bodies;
    for (const Record* record : unit.declared_records) append(names, {tag(*record), ";\n"});
    for (const Record* record : unit.records) {
      append(bodies, {tag(*record), " {\n"});
      for (std::size_t i = 0; i < record->members.size(); ++i) {
        const syntax::Member& member = record->members[i];
        const bool is_usual = member.alignment == natural_alignment(member.type) && member.type.alignment == 0 &&
                              member.alignment == alignment_of(member.type);
        append(bodies, {"  ", declare(member.type, member_name(*record, i)), is_usual ? "" : " __attribute__((packed))",
                        is_usual ? "" : aligned(member.alignment), ";\n"});
      }
      append(bodies, {'}', aligned(record->alignment), ";\n"});
    }
    return concat({names, needed_, bodies});
  }

  static std::string aligned(std::size_t bytes) { return concat({" __attribute__((aligned(", bytes, ")))"}); }

 private:
  static std::string tag(const Record& record) {
    return concat({record.is_union ? "union " : "struct ", name_of(record)});
  }

  void need(const std::string& line) {
    if (needed_.find(line) == std::string::npos) needed_ += line;
  }

  /// Only a typedef can say that what a pointer leads to is less aligned than usual.
  std::string plain(const Type& type) {
    Type bare = type;
    bare.space = Space::private_memory;
    bare.is_const = bare.is_volatile = false;
    std::string name = type.is_record() ? tag(*type.record) : describe(bare);
    if (type.alignment == 0 || type.alignment >= natural_alignment(type)) return name;
    std::string alias = concat({"__gt_aligned", type.alignment, '_', type.is_record() ? name_of(*type.record) : name});
    need(concat({"typedef ", name, aligned(type.alignment), ' ', alias, ";\n"}));
    return alias;
  }

  /// By the names of its parts, since each driver has its own numbers for them.
  std::string sampler(std::uint64_t bits) {
    constexpr std::array modes{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
    std::string name = concat({"__gt_sampler", bits});
    need(concat({"constant sampler_t ", name, " = CLK_NORMALIZED_COORDS_",
                 (bits & abi::sampler_normalized) != 0 ? "TRUE" : "FALSE", " | CLK_ADDRESS_",
                 modes[(bits & 15U) / abi::sampler_addressing_step % modes.size()], " | CLK_FILTER_",
                 (bits & abi::sampler_linear) != 0 ? "LINEAR" : "NEAREST", ";\n"}));
    return name;
  }

  std::string real(const Type& type, double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const bool is_double = type.component_bytes() == 8;
    const std::string cast = concat({'(', declare(type), ')'});
    if ((bits >> 52U & 0x7FFU) != 0x7FF) return concat({cast, hexadecimal(value), is_double ? "" : "f"});
    return concat({cast, bits >> 63U != 0 ? "-" : "", bits << 12U != 0 ? "__builtin_nanf(\"\")" : "__builtin_inff()"});
  }

  std::string needed_;  // Typedefs and samplers, a line each.
};

}  // namespace gputools::detail::emitter::opencl

#endif
