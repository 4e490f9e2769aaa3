#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_CONTEXT_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_CONTEXT_HPP

// What one translation has made so far: types, helper functions, and the user's functions and data.

#include <gputools/detail/compiler/builtins/prelude.hpp>
#include <gputools/detail/compiler/syntax/code.hpp>
#include <gputools/detail/compiler/syntax/cursor.hpp>
#include <gputools/detail/compiler/syntax/limits.hpp>
#include <gputools/detail/compiler/syntax/settings.hpp>
#include <gputools/detail/compiler/syntax/type.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/compiler/text/name_index.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

/// Owns objects that never move.
template <class T>
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() {
    for (T* item : items_) delete item;
  }

  T& add() {
    items_.push_back(nullptr);
    return *(items_.back() = new T());
  }

 private:
  List<T*> items_;
};

struct Variable {
  std::string_view name;
  Type type;
};

/// A function or a piece of constant data. Only those that a kernel reaches are written out.
struct Entity {
  std::string_view name;
  std::string spelling;
  const Token* where = nullptr;
  const Token* first_use = nullptr;
  Type type;  ///< A function's result, or the data's type.
  Code body;  ///< A function's block, or the data's initialiser; empty until it is defined.
  List<Entity*> uses;
  bool is_function = false;
  enum class Visit : unsigned char { not_yet, under_way, done } visit = Visit::not_yet;

  List<Variable> parameters;
  Code launch_argument;  ///< The gap in each call where the launch argument goes, if the function needs it.
  Entity* next_overload = nullptr;
  std::array<std::size_t, 3> required_group{};
  const char* inlining = "";
  std::size_t call_depth = 0;
  bool is_kernel = false;
  bool is_overloadable = false;
  bool is_called = false;
  bool takes_launch = false;

  std::size_t alignment = 0;
  bool is_read_by_initializer = false;
};

struct Context {
  Context(const TokenStream& stream, Settings& flags)
      : settings(flags), in(stream, flags), code(stream.files), prelude({.fast_math = flags.fast_math}) {}

  Settings& settings;
  Cursor in;
  CodeStore code;
  Prelude prelude;
  TextStore texts;
  Arena<Type> targets;
  Arena<Record> records;
  Arena<Entity> entities;
  List<Entity*> definitions;  ///< In the source's order.
  Entity* current = nullptr;  ///< Whose code is being read; null where it is never evaluated.
  bool in_static_initializer = false;
  std::size_t open_branches = 0;  ///< The `else if` around the code being read, each a level of nesting for NVRTC.
  std::uint32_t tallest = 0;      ///< The greatest height of an expression so far.
  std::string support;            ///< Structs and helper functions, each after what it needs.
  NameIndex helpers;
  std::size_t names = 0;
  std::size_t initialized = 0;  ///< Counts each element once for its place and once for its value.

  Code join(Parts parts) { return code.join(parts); }
  Code place(const Token& token) { return code.place(token.file, token.line); }
  [[noreturn]] void fail(Pieces message) const { in.fail(message); }
};

/// Every name of the user's gets a prefix, so that none meets a keyword, a macro or a built-in of CUDA.
/// NVRTC takes only ASCII, so any other name becomes its bytes in decimal.
inline std::string user_name(std::string_view name) {
  bool is_ascii = true;
  for (const char letter : name) is_ascii &= static_cast<unsigned char>(letter) < 128;
  if (is_ascii) return concat({"u_", name});
  std::string bytes = "ux";
  for (const char letter : name) append(bytes, {'_', unsigned{static_cast<unsigned char>(letter)}});
  return bytes;
}

/// A name for what moves out of its scope, or has no name.
inline std::string unique_name(Context& c, std::string_view name) {
  return concat({'u', ++c.names, std::string_view(user_name(name)).substr(1)});
}

inline Type derive(Context& c, Type::Kind kind, const Type& target) {
  if (depth_of(target) >= nesting_limit) c.in.exceed({"the type is nested more than ", nesting_limit, " deep"});
  Type& kept = c.targets.add();
  kept = target;
  return {.kind = kind, .depth = static_cast<std::uint16_t>(target.depth + 1), .target = &kept};
}

inline Type pointer_to(Context& c, const Type& target) {
  if (target.is_image() || target.is_sampler()) c.fail({"a pointer to ", describe(target), " is not allowed"});
  return derive(c, Type::Kind::pointer, target);
}

inline Type array_of(Context& c, const Type& element, std::size_t count) {
  const std::size_t size = size_of(element);
  if (size == 0 || element.is_image() || element.is_sampler()) {
    c.fail({"an array of ", describe(element), " is not allowed"});
  }
  if (size % alignment_of(element) != 0) c.fail({"the size of an array's element must be a multiple of its alignment"});
  if (count > object_limit / size) c.in.exceed({"the array is larger than ", object_limit, " bytes"});
  Type array = part_of(element, derive(c, Type::Kind::array, element));
  array.count = count;
  return array;
}

/// CUDA's declaration of `name` as a `type`. It has no qualifiers: the rewriter checks `const` and address spaces
/// itself, and spells out each volatile access.
inline std::string spell(Context& c, const Type& type, std::string_view name = {}) {
  if (type.is_array())
    return spell(c, *type.target, type.count == 0 ? concat({name, "[]"}) : concat({name, '[', type.count, ']'}));
  if (type.is_pointer())
    return spell(c, *type.target, type.target->is_array() ? concat({"(*", name, ')'}) : concat({'*', name}));
  std::string out;
  if (type.is_record()) {
    out = type.record->spelling;
  } else if (type.is_bool() || type.is_void()) {
    out = describe(unqualified(type));
  } else {
    out = c.prelude.spell(value_type_of(type));
  }
  if (!name.empty()) append(out, {' ', name});
  return out;
}

/// Defines a function, unless an equal one is there already, and gives its name.
inline std::string helper(Context& c, const char* purpose, const Type& result, std::string_view parameters,
                          std::string_view body, bool is_constexpr = true) {
  const std::string key = concat({purpose, spell(c, result), parameters, body});
  const std::size_t number = c.helpers.find(key);
  std::string name = concat({"__gt_", purpose, number});
  if (number < c.helpers.size()) return name;
  c.helpers.add(c.texts.keep(key));
  append(c.support, {"static __forceinline__ ", is_constexpr ? "constexpr " : "",
                     spell(c, result, concat({name, '(', parameters, ')'})), " { ", body, " }\n"});
  return name;
}

inline Entity& new_entity(Context& c, std::string_view name, const Type& type, const Token& where) {
  Entity& entity = c.entities.add();
  entity.name = name;
  entity.spelling = unique_name(c, name);
  entity.type = type;
  entity.where = &where;
  return entity;
}

inline void define(Context& c, Entity& entity, Code body) {
  entity.body = body;
  c.definitions.push_back(&entity);
}

inline void note_use(Context& c, Entity& entity) {
  if (c.current == nullptr) return;
  c.current->uses.push_back(&entity);
  if (entity.first_use == nullptr) entity.first_use = &c.in.last();
  entity.is_read_by_initializer |= c.in_static_initializer;
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
