#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_GENERIC_TYPE_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_GENERIC_TYPE_HPP

// The types in a table's signatures, such as `gentype` and `intn`, and the real types that they stand for.

#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/compiler/builtins/words.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gputools::detail::builtins {

using Kind = ValueType::Kind;
using Space = ValueType::Space;
using Access = ValueType::Access;

/// Small numbers or enumerators, with one bit for each.
using Set = std::uint32_t;

template <class... Values>
constexpr Set set_of(Values... values) {
  return ((Set{1} << static_cast<unsigned>(values)) | ...);
}

enum class Rounding : std::uint8_t { nearest_even, toward_zero, up, down };

/// Values for the variables of a table's `for` line, which make one overload of a generic function.
struct Binding {
  Scalar scalar = Scalar::none;
  unsigned n = 1;
  unsigned m = 1;
  Scalar dest = Scalar::none;
  Kind image = Kind::none;
  Rounding rounding = Rounding::nearest_even;
};

/// A result's or a parameter's type, which may depend on a `Binding`.
struct GenericType {
  /// Where the scalar type comes from. All but the first and last are derived from the variable `scalar`.
  enum class Element : std::uint8_t { fixed, same, made_unsigned, made_signed, twice_as_wide, truth, dest };
  enum class Count : std::uint8_t { fixed, n, m };

  ValueType fixed{};  ///< What does not depend on the binding.
  Element element = Element::fixed;
  Count count = Count::fixed;
  bool is_image_variable = false;
  Set qualifiers = 0;       ///< The address spaces of a pointer, or the accesses of an image; 0 if it names none.
  std::string_view name{};  ///< A parameter's.
};

/// An integer type of `bytes` bytes.
constexpr Scalar integer_of(std::size_t bytes, bool is_signed) {
  if (bytes == 1) return is_signed ? Scalar::i8 : Scalar::u8;
  if (bytes == 2) return is_signed ? Scalar::i16 : Scalar::u16;
  if (bytes == 4) return is_signed ? Scalar::i32 : Scalar::u32;
  return is_signed ? Scalar::i64 : Scalar::u64;
}

/// The size of a number type, which is also its alignment.
constexpr std::size_t bytes_in(Scalar scalar, unsigned components) {
  return backend::size_of(scalar) * (components == 3 ? 4 : components);
}

inline Scalar scalar_of(const GenericType& generic, const Binding& binding) {
  using Element = GenericType::Element;
  const std::size_t bytes = backend::size_of(binding.scalar);
  switch (generic.element) {
    case Element::same: return binding.scalar;
    case Element::made_unsigned: return integer_of(bytes, false);
    case Element::made_signed: return integer_of(bytes, true);
    case Element::twice_as_wide: return integer_of(2 * bytes, backend::is_signed(binding.scalar));
    case Element::truth: return binding.n == 1 ? Scalar::i32 : integer_of(bytes, true);
    case Element::dest: return binding.dest;
    default: return generic.fixed.scalar;
  }
}

/// The type that `generic` stands for, without a pointer's address space or an image's access.
inline ValueType type_of(const GenericType& generic, const Binding& binding) {
  ValueType type = generic.fixed;
  type.scalar = scalar_of(generic, binding);
  if (generic.count == GenericType::Count::n) type.components = static_cast<std::uint8_t>(binding.n);
  if (generic.count == GenericType::Count::m) type.components = static_cast<std::uint8_t>(binding.m);
  if (generic.is_image_variable) type.kind = binding.image;
  return type;
}

/// Whether `argument` has an address space, or an access, that `parameter` takes.
inline bool has_qualifier_for(const GenericType& parameter, ValueType argument) {
  if (parameter.qualifiers == 0) return argument.space != Space::constant || parameter.fixed.is_const;
  return (parameter.qualifiers & (argument.is_image() ? set_of(argument.access) : set_of(argument.space))) != 0;
}

/// The enumerator up to `last` that `word` is the keyword of, as a set; empty if there is none.
template <class Enum>
Set keyword_set(std::string_view word, Enum last) {
  for (unsigned i = 0; i <= static_cast<unsigned>(last); ++i) {
    if (keyword_of(static_cast<Enum>(i)) == word) return set_of(i);
  }
  return 0;
}

/// Reads `gentype`, `ugentype`, `scalar`, `float4`, `intn` and their like. Says whether `word` is such a name.
inline bool read_number_type(std::string_view word, GenericType& type) {
  using Element = GenericType::Element;
  type.fixed.kind = Kind::number;
  if (word.ends_with("scalar") || word.find("gentype") != std::string_view::npos) {
    type.element = take(word, "u")        ? Element::made_unsigned
                   : take(word, "i")      ? Element::made_signed
                   : take(word, "wide_")  ? Element::twice_as_wide
                   : take(word, "truth_") ? Element::truth
                   : take(word, "dest_")  ? Element::dest
                                          : Element::same;
    if (!take(word, "gentype")) return word == "scalar";
    if (word.empty()) word = "n";
  } else {
    type.fixed.scalar = take_scalar(word);
    if (type.fixed.scalar == Scalar::none) return false;
  }
  if (take(word, "n")) {
    type.count = GenericType::Count::n;
  } else if (take(word, "m")) {
    type.count = GenericType::Count::m;
  } else {
    type.fixed.components = static_cast<std::uint8_t>(take_components(word));
  }
  return word.empty();
}

/// Reads a type's own name, which has no qualifier and no star.
inline GenericType read_type_name(std::string_view word) {
  if (word == "size_t") word = "ulong";
  if (word == "cl_mem_fence_flags") word = "uint";
  if (word == "memory_order" || word == "memory_scope" || word == "atomic_flag" || word == "bool") word = "int";
  if (word == "image") return {.is_image_variable = true};
  take(word, "atomic_");
  if (GenericType number; read_number_type(word, number)) return number;
  auto kind = static_cast<unsigned>(Kind::none);
  while (kind < static_cast<unsigned>(Kind::other) && keyword_of(static_cast<Kind>(kind)) != word) ++kind;
  return {.fixed = {static_cast<Kind>(kind)}};
}

/// Reads a type as C writes it, and the name after it if there is one: `const global|local gentype* source`.
inline GenericType read_type(std::string_view text) {
  const bool is_const = take(text, "const ");
  Set qualifiers = 0;
  std::string_view word = take_until(text, " ");
  const bool is_qualified = text.find_first_of(" *") != std::string_view::npos;
  for (std::string_view choices = word; is_qualified && !choices.empty();) {
    const std::string_view choice = take_until(choices, "|");
    qualifiers |= keyword_set(choice, Space::generic) | keyword_set(choice, Access::read_write);
  }
  if (is_qualified) word = take_until(text, " ");
  const bool is_pointer = word.ends_with('*');
  GenericType type = read_type_name(take_until(word, "*"));
  if (is_pointer) type.fixed.kind = type.fixed.kind == Kind::event ? Kind::event_pointer : Kind::pointer;
  type.fixed.is_const = is_const;
  type.qualifiers = qualifiers;
  type.name = text;
  return type;
}

}  // namespace gputools::detail::builtins

#endif
