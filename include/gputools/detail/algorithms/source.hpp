#ifndef GPUTOOLS_DETAIL_ALGORITHMS_SOURCE_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_SOURCE_HPP

// Writes the OpenCL C of a recipe. The caller's text comes first, so that none of the kernels' names reach it.

#include <gputools/detail/algorithms/kernels.hpp>
#include <gputools/detail/algorithms/recipe.hpp>
#include <gputools/detail/front/element_type.hpp>
#include <gputools/detail/support/message.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail::algorithms {

inline std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start));
  }
  return lines;
}

/// Removes the first name from `text`, with what stands before it, and returns it.
inline std::string_view take_name(std::string_view& text) {
  while (!text.empty() && !is_name_letter(text[0])) text.remove_prefix(1);
  std::size_t size = 0;
  while (size < text.size() && is_name_letter(text[size])) ++size;
  const std::string_view name = text.substr(0, size);
  text.remove_prefix(size);
  return name;
}

/// Directives that take away the macros of `text`.
inline std::string without_macros(std::string_view text) {
  std::string directives;
  for (std::string_view line : lines_of(text)) {
    const std::size_t start = line.find_first_not_of(" \t");
    if (start == std::string_view::npos || line[start] != '#' || take_name(line) != "define") continue;
    append(directives, {"#undef ", take_name(line), '\n'});
  }
  return directives;
}

/// Directives that give the functions and types of `text` a prefix, so that the caller's may have the same names. It
/// relies on the kernels' layout: each is named on a line that starts with `INLINE`, `typedef` or a closing brace.
inline std::string private_names(std::string_view text) {
  std::string directives;
  for (std::string_view line : lines_of(text)) {
    const bool is_type = (line.starts_with("typedef ") || line.starts_with("} ")) && line.ends_with(';');
    if (!is_type && !line.starts_with("INLINE ")) continue;
    line = line.substr(0, line.find_first_of("(;"));
    const std::string_view name = line.substr(line.rfind(' ') + 1);
    if (!name.starts_with("gputools_")) append(directives, {"#define ", name, " gputools_own_", name, '\n'});
  }
  return directives;
}

constexpr bool is_half(const ElementType& type) noexcept { return type.scalar == Scalar::f16 && type.components == 1; }

/// The value of `stored`, which has `type`.
inline std::string loaded(const ElementType& type, const std::string& stored) {
  return is_half(type) ? concat({"gputools_from_half(", stored, ')'}) : stored;
}

/// `value`, cast as in C to be stored as `type`.
inline std::string cast(const ElementType& type, const std::string& value) {
  if (is_half(type)) return concat({"gputools_to_half(", value, ')'});
  return type.scalar == Scalar::none ? value : concat({'(', type.is_bool ? "bool" : type_name(type), ')', value});
}

/// An expression that compares `a` and `b` member by member.
inline std::string comparison(const ElementType& type, const std::string& path = "") {
  if (type.scalar != Scalar::none) {
    return concat(
        {type.components == 1 ? "(" : "all(", loaded(type, 'a' + path), " == ", loaded(type, 'b' + path), ')'});
  }
  std::string all = "true";
  for (const Member& member : type.members) {
    append(all, {" && ", comparison(*member.type, concat({path, '.', member.name}))});
  }
  for (std::size_t k = 0; type.item != nullptr && k < type.size / type.item->size; ++k) {
    append(all, {" && ", comparison(*type.item, concat({path, '[', k, ']'}))});
  }
  return all;
}

class SourceWriter {
 public:
  explicit SourceWriter(const Recipe& recipe) : recipe_(recipe) {}

  std::string write() {
    write_call();
    for (const Role& role : recipe_.roles) write_role(role);
    std::string own = concat({call_, kernels::common, '\n', kernels::tile, '\n', readers_});
    for (const std::string_view text : recipe_.texts) append(own, {text, '\n'});
    return concat({kernels::prologue, '\n', structs_, preambles_, functions_, "#line 1 \"gputools\"\n",
                   without_macros(preambles_), "#define INLINE ", inlined, '\n', numbers_, private_names(own), own});
  }

 private:
  static constexpr const char* inlined = "static inline __attribute__((always_inline)) ";

  /// A struct goes by an alias, since the kernels may use its name for something else.
  std::string name_of(const ElementType& type) {
    if (type.scalar != Scalar::none) return type_name(type);
    const auto number = std::find(aliased_.begin(), aliased_.end(), &type) - aliased_.begin();
    std::string alias = concat({"gputools_struct", number});
    if (static_cast<std::size_t>(number) == aliased_.size()) {
      aliased_.push_back(&type);
      declare(structs_, type);
      append(structs_, {"typedef ", type.name, ' ', alias, ";\n"});
    }
    return alias;
  }

  /// The caller's text sees a Half as a `float`.
  std::string visible_name_of(const ElementType& type) { return is_half(type) ? "float" : name_of(type); }

  [[nodiscard]] std::string member_of(std::size_t slot) const {
    const char* name = recipe_.slots[slot].name;
    return name != nullptr ? name : concat({"argument", recipe_.slots[slot].same_as});
  }

  /// A pointer is passed as a whole buffer and an offset, so that no driver has to make a part of a buffer.
  void write_call() {
    std::string members;
    std::string parameters;
    std::string arguments;
    std::string addresses = "0";
    for (std::size_t k = 0; k < recipe_.slots.size(); ++k) {
      const Slot& slot = recipe_.slots[k];
      if (slot.same_as != k) continue;
      const char* comma = k == 0 ? "" : ", ";
      const std::string given = concat({"given", k});
      std::string type = slot.type != nullptr ? name_of(*slot.type) : "void";
      if (slot.kind == Slot::Kind::value) {
        append(parameters, {comma, type, ' ', given});
        append(arguments, {comma, given});
      } else {
        const char* space = slot.kind < Slot::Kind::output ? "global const " : "global ";
        type = concat({space, type, '*'});
        append(parameters, {comma, space, "uchar* ", given, ", ulong ", given, "_offset"});
        append(arguments, {comma, '(', type, ")(", given, " + ", given, "_offset)"});
      }
      append(members, {"  ", type, ' ', member_of(k), ";\n"});
      if (slot.kind == Slot::Kind::element || slot.kind == Slot::Kind::wide_output) {
        append(addresses, {" | (size_t)c.", member_of(k)});
      }
    }
    append(call_, {"typedef struct {\n", members, "} Call;\n#define PARAMETERS ", parameters, "\n#define ARGUMENTS ",
                   arguments, "\n#define ADDRESSES ", addresses, '\n'});
  }

  void write_role(const Role& role) {
    next_slot_ = role.first_slot;
    if (role.kind == Role::Kind::number) return append(numbers_, {"#define ", role.name, ' ', role.operand.size, '\n'});
    const std::string result = name_of(*role.result);
    if (role.kind == Role::Kind::equality) {
      append(functions_, {inlined, "bool gputools_equal(", result, " a, ", result, " b) { return ",
                          comparison(*role.result), "; }\n"});
      append(call_, {"#define equal gputools_equal\n"});
    } else if (role.kind == Role::Kind::function) {
      const ElementType& operand = *role.operand.type;
      const auto pair = [](const std::string& type) { return concat({type, " a, ", type, " b"}); };
      const Use use = write_formula(*role.operand.formula, *role.result, pair(visible_name_of(operand)));
      append(readers_, {"INLINE ", result, ' ', role.name, "(Call c, ", pair(name_of(operand)), ") { return ",
                        use.function, '(', loaded(operand, "a"), ", ", loaded(operand, "b"), use.at, "); }\n"});
    } else {
      append(call_, {"typedef ", result, ' ', static_cast<char>(role.name[0] - 'a' + 'A'), role.name + 1, ";\n"});
      if (role.kind == Role::Kind::sequence) write_conversion(role);
    }
  }

  /// How to call the function of a formula.
  struct Use {
    std::string function;
    std::string at{};     ///< Its arguments for element `i`.
    std::string reads{};  ///< Statements that read WIDTH elements of each of its sequences.
    std::string wide{};   ///< Its arguments for element `k` of those.

    void add(const std::string& argument) { add(argument, argument); }
    void add(const std::string& for_i, const std::string& for_k) {
      append(at, {", ", for_i});
      append(wide, {", ", for_k});
    }
  };

  Use write_formula(const Formula& formula, const ElementType& result, std::string parameters) {
    Use use;
    for (const Argument& argument : formula.arguments) {
      if (argument.kind == Argument::Kind::preamble) {
        const std::string text = concat({"#line 1 \"preamble\"\n", argument.bytes, "\n\n"});
        if (preambles_.find(text) == std::string::npos) preambles_ += text;
        continue;
      }
      const ElementType& type = *argument.operand.type;
      if (argument.kind == Argument::Kind::whole) {
        const std::string pointer = concat({"global const ", is_half(type) ? "half" : name_of(type), '*'});
        append(parameters, {", ", pointer, ' ', argument.name});
        use.add(concat({'(', pointer, ")c.", member_of(next_slot_++)}));
        continue;
      }
      append(parameters, {", ", visible_name_of(type), ' ', argument.name});
      if (argument.kind == Argument::Kind::value) {
        use.add(loaded(type, "c." + member_of(next_slot_++)));
      } else {
        const std::string name = write_sequence(argument.operand);
        use.add(loaded(type, name + "_at(c, i)"), loaded(type, name + "[k]"));
        use.reads += read_of(name, type);
      }
    }
    use.function = concat({"gputools_formula", count_++});
    const std::string line = concat({"\n#line 1 \"", formula.title, "\"\n"});
    append(functions_, {line, inlined, name_of(result), ' ', use.function, '(', parameters, ") { return ",
                        cast(result, concat({'(', line, formula.text, line, ')'})), "; }\n"});
    return use;
  }

  /// Writes the readers of `operand`, and returns the name that theirs start with.
  std::string write_sequence(const Operand& operand) {
    std::string name = concat({"gputools_sequence", count_++});
    const std::string type = name_of(*operand.type);
    if (operand.formula != nullptr) {
      const Use use = write_formula(*operand.formula, *operand.type, "ulong i");
      write_readers(name, type, concat({use.function, "(i", use.at, ')'}),
                    concat({use.reads, "EACH_COLUMN(k) to[k] = ", use.function, "(i + k", use.wide, ')'}));
    } else {
      const std::string pointer = "c." + member_of(next_slot_++);
      write_readers(name, type, pointer + "[i]", concat({"READ_WIDE(", type, ", ", pointer, " + i, to)"}));
    }
    return name;
  }

  /// Statements that read WIDTH elements of the sequence `name` into an array of that name.
  std::string read_of(const std::string& name, const ElementType& type) {
    return concat({name_of(type), ' ', name, "[WIDTH]; ", name, "_read(c, i, ", name, "); "});
  }

  void write_conversion(const Role& role) {
    const ElementType& from = *role.operand.type;
    const auto converted = [&](const std::string& element) {
      return &from == role.result ? element : cast(*role.result, loaded(from, element));
    };
    const std::string name = write_sequence(role.operand);
    write_readers(role.name, name_of(*role.result), converted(name + "_at(c, i)"),
                  concat({read_of(name, from), "EACH_COLUMN(k) to[k] = ", converted(name + "[k]")}));
  }

  void write_readers(std::string_view name, const std::string& type, const std::string& at, const std::string& read) {
    append(readers_, {"INLINE ", type, ' ', name, "_at(Call c, ulong i) { return ", at, "; }\n#if LANES > 1\n",
                      "INLINE void ", name, "_read(Call c, ulong i, ", type, "* to) { ", read, "; }\n#endif\n"});
  }

  const Recipe& recipe_;
  std::vector<const ElementType*> aliased_;
  std::size_t next_slot_ = 0;
  std::size_t count_ = 0;
  std::string structs_;
  std::string preambles_;
  std::string functions_;  ///< Those that hold the caller's text or name its members.
  std::string numbers_;
  std::string call_;
  std::string readers_;
};

}  // namespace gputools::detail::algorithms

#endif
