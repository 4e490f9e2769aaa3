#ifndef GPUTOOLS_STRUCT_HPP
#define GPUTOOLS_STRUCT_HPP

#include <gputools/detail/front/element_type.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <type_traits>

/// Tells the library the members of a struct, so that OpenCL C can name it: `GPUTOOLS_STRUCT(Particle, mass, cell);`.
///
/// It stands in the struct's own namespace, and lists every member in order, up to 64. A member is a number, a Vector,
/// another declared struct, or an array of these. An omission, a wrong order or a packed struct does not compile.
#define GPUTOOLS_STRUCT(Type, ...)                                                                                   \
  [[maybe_unused]] constexpr auto gputools_layout_of(::gputools::detail::StructTag<Type>) {                          \
    using GputoolsStruct = Type;                                                                                     \
    return ::gputools::detail::StructLayout{#Type, ::std::array{GPUTOOLS_EACH(GPUTOOLS_MEMBER, __VA_ARGS__)}};       \
  }                                                                                                                  \
  [[maybe_unused]] inline void gputools_lists_every_member(const Type& gputools_value) {                             \
    [[maybe_unused]] const auto& [GPUTOOLS_EACH(GPUTOOLS_BINDING, __VA_ARGS__)] = gputools_value;                    \
  }                                                                                                                  \
  static_assert(::std::is_trivially_copyable_v<Type> &&                                                              \
                    ::gputools::detail::is_in_order(::gputools::detail::struct_layout<Type>.members, alignof(Type)), \
                "GPUTOOLS_STRUCT needs the members in order, of a trivially copyable struct that is not packed")

/// \cond
#define GPUTOOLS_MEMBER(name)                                                                                \
  ::gputools::detail::Member {                                                                               \
    #name, offsetof(GputoolsStruct, name), &::gputools::detail::element_type<decltype(GputoolsStruct::name)> \
  }
#define GPUTOOLS_BINDING(name) gputools_member_##name

// Applies `f` to each argument. A macro cannot call itself, so each step leaves the next call for a later scan.
#define GPUTOOLS_EACH(f, ...) GPUTOOLS_SCAN_16(GPUTOOLS_SCAN_16(GPUTOOLS_SCAN_16(GPUTOOLS_STEP(f, __VA_ARGS__, ))))
#define GPUTOOLS_STEP(f, first, ...) f(first) __VA_OPT__(, GPUTOOLS_NEXT_STEP GPUTOOLS_PARENTHESES(f, __VA_ARGS__))
#define GPUTOOLS_NEXT_STEP() GPUTOOLS_STEP
#define GPUTOOLS_PARENTHESES ()
#define GPUTOOLS_SCAN_16(...) GPUTOOLS_SCAN_4(GPUTOOLS_SCAN_4(GPUTOOLS_SCAN_4(GPUTOOLS_SCAN_4(__VA_ARGS__))))
#define GPUTOOLS_SCAN_4(...) GPUTOOLS_SCAN(GPUTOOLS_SCAN(GPUTOOLS_SCAN(GPUTOOLS_SCAN(__VA_ARGS__))))
#define GPUTOOLS_SCAN(...) __VA_ARGS__
/// \endcond

namespace gputools {

/// The OpenCL C `typedef` of a struct declared with GPUTOOLS_STRUCT, under its unqualified name, after those that it
/// needs. Each is guarded, so a source may hold it twice. A `bool` member is a `uchar` there, and a Half a `ushort`.
template <detail::Declared T>
[[nodiscard]] std::string declaration_of() {
  std::string text;
  detail::declare(text, detail::element_type<T>);
  return text;
}

}  // namespace gputools

#endif
