#ifndef GPUTOOLS_DETAIL_ALGORITHMS_TYPED_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_TYPED_HPP

// Takes the types off a call's arguments. Nothing beyond this file is a template over them.

#include <gputools/core.hpp>
#include <gputools/detail/algorithms/job.hpp>
#include <gputools/detail/algorithms/operators.hpp>
#include <gputools/sequence.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <type_traits>

namespace gputools::detail::algorithms {

template <class S>
using ValueOf = typename S::value_type;

template <class T>
concept Number = Storable<T> && (std::is_scalar_v<T> || std::same_as<T, Half>);

template <class T>
concept Integer = Number<T> && !backend::is_floating(scalar_of<T>());

/// Whether C converts a `From` to a `To`.
template <class From, class To>
concept ConvertsTo = std::same_as<From, To> || (Number<From> && Number<typename ComponentsOf<To>::Type>);

template <class S, class T>
concept SequenceFor = AnySequence<S> && ConvertsTo<ValueOf<S>, T>;

template <class S>
concept Numbers = AnySequence<S> && Number<ValueOf<S>>;

template <class S>
concept Integers = AnySequence<S> && Integer<ValueOf<S>>;

template <class Op, template <class> class Standard>
inline constexpr bool is_a = false;

template <class T, template <class> class Standard>
inline constexpr bool is_a<Standard<T>, Standard> = true;

/// The type in which `reduce` accumulates elements of `T`.
template <class Wanted, class T, class Op>
struct TotalOf : std::type_identity<Wanted> {};

template <class T, class Op>
struct TotalOf<void, T, Op> : std::conditional<std::same_as<T, bool>, std::size_t, T> {};

template <class T, class U>
struct TotalOf<void, T, Operator<U>> : std::type_identity<U> {};

/// What the components of `T` are computed as.
template <class T>
using ComputedAs = std::conditional_t<std::same_as<T, Half>, float, typename ComponentsOf<T>::Type>;

template <class Op>
constexpr Builtin builtin_of(bool floating) {
  if (is_a<Op, std::plus>) return Builtin::plus;
  if (is_a<Op, std::multiplies>) return Builtin::multiplies;
  if (std::same_as<Op, Minimum>) return floating ? Builtin::float_minimum : Builtin::minimum;
  if (std::same_as<Op, Maximum>) return floating ? Builtin::float_maximum : Builtin::maximum;
  return is_a<Op, std::bit_and> ? Builtin::bit_and : is_a<Op, std::bit_or> ? Builtin::bit_or : Builtin::bit_xor;
}

template <class T, Builtin builtin>
constexpr T identity_component() noexcept {
  using Bounds = std::numeric_limits<T>;
  if constexpr (builtin == Builtin::multiplies) return 1;
  if constexpr (builtin == Builtin::bit_and) return static_cast<T>(-1);
  if constexpr (builtin == Builtin::minimum) return Bounds::max();
  if constexpr (builtin == Builtin::maximum) return Bounds::lowest();
  if constexpr (builtin == Builtin::float_minimum) return Bounds::infinity();
  if constexpr (builtin == Builtin::float_maximum) return -Bounds::infinity();
  return 0;
}

template <class T>
constexpr T repeated(ComputedAs<T> component) noexcept {
  if constexpr (ComponentsOf<T>::count == 1) {
    return component;
  } else {
    T vector{};
    for (std::size_t k = 0; k < ComponentsOf<T>::count; ++k) vector[k] = component;
    return vector;
  }
}

template <class T, Builtin builtin>
inline constexpr T identity_of = repeated<T>(identity_component<ComputedAs<T>, builtin>());

template <class T, class Op>
Operation operation_of(const char* call, const Op& op) {
  if constexpr (is_a<Op, Operator>) {
    static_assert(std::same_as<Op, Operator<T>>, "an Operator must have the type in which the call accumulates");
    const auto& [formula, identity] = Access::state(op);
    return {{&element_type<T>, 0, {}, &require(call, formula, "operator")}, &identity, false};
  } else {
    using Component = ComputedAs<T>;
    constexpr bool bitwise = is_a<Op, std::bit_and> || is_a<Op, std::bit_or> || is_a<Op, std::bit_xor>;
    static_assert(bitwise || is_a<Op, std::plus> || is_a<Op, std::multiplies> || std::same_as<Op, Minimum> ||
                      std::same_as<Op, Maximum>,
                  "expected std::plus, multiplies, bit_and, bit_or or bit_xor, Minimum, Maximum or an Operator");
    static_assert(std::is_arithmetic_v<Component>, "a struct needs an Operator");
    static_assert(!bitwise || std::is_integral_v<Component>, "a bitwise operator needs integers");
    constexpr Builtin builtin = builtin_of<Op>(std::is_floating_point_v<Component>);
    Operation operation{{&element_type<T>, 0, {}, &formula_of(builtin)}, &identity_of<T, builtin>, true};
    if constexpr (std::is_integral_v<T> && !std::same_as<T, bool>) operation.packed = &element_type<Vector<T, 16>>;
    return operation;
  }
}

template <class T, class Compare>
Order order_of(const char* call, const Compare& order) {
  if constexpr (std::same_as<Compare, Less>) {
    return {{&element_type<T>, 0, {}, &require(call, Access::state(order), "order")}};
  } else {
    static_assert(is_a<Compare, std::less> || is_a<Compare, std::greater>,
                  "expected std::less, std::greater or a Less");
    static_assert(Number<T>, "a Vector or a struct needs a Less");
    return order_of_numbers(element_type<T>, is_a<Compare, std::greater>);
  }
}

/// A Call that names itself if one of its arguments is unset.
struct TypedCall : Call {
  template <class S>
  [[nodiscard]] Operand operand(const S& sequence) const {
    return operand_of(name, sequence);
  }

  template <class T, class Op>
  [[nodiscard]] Operation operation(const Op& op) const {
    return operation_of<T>(name, op);
  }

  template <class T, class Compare>
  [[nodiscard]] Order order(const Compare& compare) const {
    return order_of<T>(name, compare);
  }
};

template <class B>
TypedCall call_in(const char* name, const BasicScope<B>& gpu) {
  const Frame& frame = Access::state(gpu).frame(name, "scope");
  frame.queue->check_thread(name);
  return {{name, frame}};
}

/// The type in which a search compares elements of two sequences.
template <class Sorted, class Needles>
using Compared = std::common_type_t<ValueOf<Sorted>, ValueOf<Needles>>;

}  // namespace gputools::detail::algorithms

#endif
