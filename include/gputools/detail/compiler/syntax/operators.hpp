#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_OPERATORS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_OPERATORS_HPP

// The unary, binary and conditional operators, on scalars, pointers and vectors.

#include <gputools/detail/compiler/syntax/expression.hpp>
#include <gputools/detail/compiler/syntax/values.hpp>
#include <gputools/detail/compiler/syntax/vectors.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

/// `comma` for anything but a binary operator.
inline Precedence precedence_of(std::string_view op) {
  if (op.empty() || op.size() > 2) return Precedence::comma;
  const char second = op.size() == 2 ? op[1] : '\0';
  const bool alone = second == '\0';
  const bool twice = second == op[0];
  switch (op[0]) {
    case '*':
    case '/':
    case '%': return alone ? Precedence::product : Precedence::comma;
    case '+':
    case '-': return alone ? Precedence::sum : Precedence::comma;
    case '<':
    case '>': return twice ? Precedence::shift : alone || second == '=' ? Precedence::relation : Precedence::comma;
    case '=':
    case '!': return second == '=' ? Precedence::equality : Precedence::comma;
    case '&': return twice ? Precedence::logical_and : alone ? Precedence::bit_and : Precedence::comma;
    case '|': return twice ? Precedence::logical_or : alone ? Precedence::bit_or : Precedence::comma;
    case '^': return alone ? Precedence::bit_xor : Precedence::comma;
    default: return Precedence::comma;
  }
}

inline Precedence tighter(Precedence level) { return static_cast<Precedence>(static_cast<int>(level) + 1); }
inline bool is_comparison(Precedence level) { return level == Precedence::equality || level == Precedence::relation; }
inline bool is_logical(Precedence level) { return level == Precedence::logical_or || level == Precedence::logical_and; }

[[noreturn]] inline void fail_operands(Context& c, std::string_view op, const Expr& a, const Expr& b) {
  c.fail({"the operator ", op, " cannot take ", describe(a.type), " and ", describe(b.type)});
}

inline Expr infix(Context& c, const Type& type, std::string_view op, const Expr& a, const Expr& b) {
  const Precedence level = precedence_of(op);
  return computed(c, type, level, {operand(c, a, level), " ", op, " ", operand(c, b, tighter(level))}, a, &b);
}

inline Expr truth(Context& c, bool holds) { return integer_constant(c, int_type, holds ? 1 : 0); }

inline Expr fold_comparison(Context& c, std::string_view op, const Expr& a, const Expr& b) {
  if (is_nan(a) || is_nan(b)) return truth(c, op == "!=");
  const std::uint64_t bias = a.type.is_signed() ? std::uint64_t{1} << 63U : 0;
  const bool is_real = a.type.is_floating();
  const bool less = is_real ? a.real < b.real : (a.integer ^ bias) < (b.integer ^ bias);
  const bool equal = is_real ? a.real == b.real : a.integer == b.integer;
  const bool greater = is_real ? a.real > b.real : !less && !equal;
  if (op == "!=") return truth(c, !equal);
  return truth(c, (op[0] == '<' && less) || (op[0] == '>' && greater) || (op.size() == 2 && equal));
}

inline std::uint64_t fold_integers(char op, const Expr& a, const Expr& b) {
  const std::uint64_t x = a.integer;
  const std::uint64_t y = b.integer;
  const std::uint64_t x_size = is_negative(a) ? 0 - x : x;
  const std::uint64_t y_size = is_negative(b) ? 0 - y : y;
  switch (op) {
    case '+': return x + y;
    case '-': return x - y;
    case '*': return x * y;
    case '/': return is_negative(a) == is_negative(b) ? x_size / y_size : 0 - x_size / y_size;
    case '%': return is_negative(a) ? 0 - x_size % y_size : x_size % y_size;
    case '&': return x & y;
    case '|': return x | y;
    case '^': return x ^ y;
    case '<': return x << y;
    default: return is_negative(a) ? ~(~x >> y) : x >> y;
  }
}

inline double fold_reals(char op, double x, double y) {
  return op == '+' ? x + y : op == '-' ? x - y : op == '*' ? x * y : x / y;
}

/// The count for a shift of a `shifted`, of which OpenCL uses only the low bits.
inline Expr shift_count(Context& c, const Expr& count, const Type& shifted) {
  const Expr mask = integer_constant(c, int_type, 8 * promoted(shifted).lane_bytes() - 1);
  if (count.is_known) return integer_constant(c, int_type, count.integer & mask.integer);
  return infix(c, int_type, "&", convert_scalar(c, count, int_type), mask);
}

inline bool divides_roughly(const Context& c, std::string_view op, const Type& type) {
  return c.settings.approximate_division && op == "/" && type.scalar == Scalar::f32 && !c.in_static_initializer;
}

inline Expr scalar_arithmetic(Context& c, std::string_view op, const Expr& left, const Expr& right) {
  const Precedence level = precedence_of(op);
  const Type type = level == Precedence::shift ? promoted(left.type) : common_type(left.type, right.type);
  const Expr a = convert_scalar(c, left, type);
  const Expr b = level == Precedence::shift ? shift_count(c, right, type) : convert_scalar(c, right, type);
  const bool is_known = a.is_known && b.is_known;
  if (is_comparison(level)) return is_known ? fold_comparison(c, op, a, b) : infix(c, int_type, op, a, b);
  if (is_known && type.is_floating()) return real_constant(c, type, rounded(type, fold_reals(op[0], a.real, b.real)));
  const bool by_zero = (op == "/" || op == "%") && is_zero(b) && !type.is_floating();
  if (is_known && !by_zero) return integer_constant(c, type, fold_integers(op[0], a, b));
  Expr result = divides_roughly(c, op, type) ? called(c, type, "__fdividef", a, &b) : infix(c, type, op, a, b);
  result.is_static &= !by_zero && !divides_roughly(c, op, type);
  return result;
}

/// Converts one operand for an operation on `vector`. A scalar stays one, and may not outrank the lanes.
inline Expr lane_operand(Context& c, std::string_view op, const Expr& e, const Type& vector) {
  if (e.type.is_vector() && same(e.type, vector)) return e;
  if (!e.type.is_arithmetic())
    c.fail({"the operator ", op, " cannot mix ", describe(e.type), " with ", describe(vector)});
  if (!e.type.is_bool() && e.type.scalar > vector.scalar) {
    c.fail(
        {"the scalar operand of ", op, " is a ", describe(e.type), ", which outranks the lanes of ", describe(vector)});
  }
  return convert_scalar(c, e, number_type(vector.scalar));
}

inline const char* lane_suffix(const Expr& e) { return e.type.is_vector() ? ".s#" : ""; }

/// Lanes wrap, so they are computed in a type whose overflow C++ defines.
inline const char* wrapping_cast(const Type& vector) {
  return vector.is_floating() ? "" : vector.lane_bytes() == 8 ? "(unsigned long long)" : "(unsigned)";
}

inline Expr vector_arithmetic(Context& c, std::string_view op, Expr a, Expr b) {
  const Precedence level = precedence_of(op);
  const Type type = a.type.is_vector() ? a.type : b.type;
  if (level != Precedence::shift) {
    a = lane_operand(c, op, a, type);
    b = lane_operand(c, op, b, type);
  } else if (!a.type.is_vector() || (b.type.is_vector() && b.type.lanes != type.lanes)) {
    fail_operands(c, op, a, b);
  }
  const bool is_test = is_comparison(level) || is_logical(level);
  const bool is_rough = divides_roughly(c, op, type);
  const std::string x = concat({is_listed(op, "+ - * <<") ? wrapping_cast(type) : "", 'a', lane_suffix(a)});
  const std::string y = concat({'b', lane_suffix(b)});
  const std::string formula = is_test    ? concat({x, ' ', op, ' ', y, " ? -1 : 0"})
                              : is_rough ? concat({"__fdividef(", x, ", ", y, ')'})
                              : level == Precedence::shift
                                  ? concat({x, ' ', op, " (", y, " & ", 8 * type.lane_bytes() - 1, ')'})
                                  : concat({x, ' ', op, ' ', y});
  const Type result_type = is_test ? mask_type(type) : type;
  const std::string function =
      lanewise(c, "operator", result_type, parameters_for(c, a.type, &b.type), formula, !is_rough);
  Expr result = called(c, result_type, function, a, &b);
  result.is_static &= c.in_static_initializer;
  return result;
}

/// `pointer` as one that C++ can step, which `void*` is not.
inline Expr steppable(Context& c, const Expr& pointer) {
  const Type& target = *pointer.type.target;
  if (target.is_void()) return plain_cast(c, pointer, pointer_to(c, part_of(target, number_type(Scalar::u8))));
  if (size_of(target) == 0) c.fail({"arithmetic on a pointer to the incomplete type ", describe(target)});
  return pointer;
}

/// Brings two pointers, or a pointer and an integer, to one type.
inline void unify_pointers(Context& c, std::string_view op, Expr& a, Expr& b) {
  if (a.type.is_floating() || b.type.is_floating() || !a.type.is_scalar() || !b.type.is_scalar())
    fail_operands(c, op, a, b);
  const bool take_b = !a.type.is_pointer() || (b.type.is_pointer() && is_null_constant(a));
  const Expr& other = take_b ? a : b;
  Type target = *(take_b ? b : a).type.target;
  if (other.type.is_pointer() && !is_null_constant(other)) {
    if (!same(target, *other.type.target)) target = part_of(target, Type{});
    target.is_const |= other.type.target->is_const;
    target.is_volatile |= other.type.target->is_volatile;
  }
  const Type type = pointer_to(c, target);
  a = convert_pointer(c, a, type);
  b = convert_pointer(c, b, type);
}

inline Expr pointer_arithmetic(Context& c, std::string_view op, Expr a, Expr b) {
  if (is_comparison(precedence_of(op))) {
    unify_pointers(c, op, a, b);
    return infix(c, int_type, op, a, b);
  }
  if (op == "-" && a.type.is_pointer() && same(a.type, b.type)) {
    a = steppable(c, a);
    return plain_cast(c, infix(c, long_type, op, a, steppable(c, b)), long_type);
  }
  const bool is_first = a.type.is_pointer();
  if ((op != "+" && (op != "-" || !is_first)) || !(is_first ? b : a).type.is_integer()) fail_operands(c, op, a, b);
  Expr& pointer = is_first ? a : b;
  const Type type = pointer.type;
  const std::size_t alignment = pointer.alignment;
  pointer = steppable(c, pointer);
  Expr result = infix(c, type, op, a, b);
  result.alignment = alignment;
  return type.target->is_void() ? plain_cast(c, result, type) : result;
}

inline void check_operands(Context& c, std::string_view op, const Expr& a, const Expr& b) {
  const bool has_real = a.type.is_floating() || b.type.is_floating();
  if (!a.type.is_numeric() || !b.type.is_numeric() || (has_real && is_listed(op, "% & | ^ << >>"))) {
    fail_operands(c, op, a, b);
  }
}

inline Expr binary(Context& c, std::string_view op, const Expr& left, const Expr& right) {
  const Expr a = value(c, left);
  const Expr b = value(c, right);
  if (is_logical(precedence_of(op)) && a.type.is_scalar() && b.type.is_scalar()) {
    if (a.is_known && is_true(a) == (op == "||")) return truth(c, is_true(a));
    return a.is_known && b.is_known ? truth(c, is_true(b)) : infix(c, int_type, op, a, b);
  }
  if (a.type.is_pointer() || b.type.is_pointer()) return pointer_arithmetic(c, op, a, b);
  check_operands(c, op, a, b);
  return a.type.is_vector() || b.type.is_vector() ? vector_arithmetic(c, op, a, b) : scalar_arithmetic(c, op, a, b);
}

/// One of `+`, `-`, `~` and `!`.
inline Expr unary(Context& c, std::string_view op, const Expr& source) {
  Expr e = value(c, source);
  if (!(e.type.is_numeric() || (op == "!" && e.type.is_pointer())) || (op == "~" && e.type.is_floating())) {
    c.fail({"the operator ", op, " cannot take ", describe(e.type)});
  }
  if (e.type.is_vector()) {
    if (op == "+") return e;
    const Type type = op == "!" ? mask_type(e.type) : e.type;
    const std::string formula = op == "!" ? concat({"a.s# == 0 ? -1 : 0"}) : concat({op, wrapping_cast(type), "a.s#"});
    Expr result = called(c, type, lanewise(c, "operator", type, parameters_for(c, e.type), formula), e);
    result.is_static &= c.in_static_initializer;
    return result;
  }
  if (op == "!" && e.is_known) return truth(c, !is_true(e));
  if (op != "!") e = convert_scalar(c, e, promoted(e.type));
  if (op == "+") return e;
  if (is_known_integer(e)) return integer_constant(c, e.type, op == "-" ? 0 - e.integer : ~e.integer);
  if (e.is_known) return real_constant(c, e.type, -e.real);
  return computed(c, op == "!" ? int_type : e.type, Precedence::prefix, {op, operand(c, e, Precedence::postfix)}, e);
}

/// `?:` with a vector condition, which evaluates both sides and chooses by each lane's top bit.
inline Expr vector_choice(Context& c, const Expr& test, Expr a, Expr b) {
  check_operands(c, "?:", a, b);
  // Scalars are not promoted here, or there could be no choice between two `char`.
  const Scalar wider = a.type.scalar > b.type.scalar ? a.type.scalar : b.type.scalar;
  const Type type = a.type.is_vector() ? a.type : b.type.is_vector() ? b.type : number_type(wider, test.type.lanes);
  if (test.type.is_floating() || !same(mask_type(test.type), mask_type(type))) {
    c.fail({"a condition of type ", describe(test.type), " cannot choose a ", describe(type)});
  }
  a = lane_operand(c, "?:", a, type);
  b = lane_operand(c, "?:", b, type);
  const std::string parameters = concat({spell(c, test.type, "test"), ", ", parameters_for(c, a.type, &b.type)});
  const std::string formula = concat(
      {'(', spell(c, number_type(mask_type(type).scalar)), ")test.s# < 0 ? a", lane_suffix(a), " : b", lane_suffix(b)});
  const std::string function = lanewise(c, "choose", type, parameters, formula);
  Expr result = computed(c, type, Precedence::postfix,
                         {function, "(", operand(c, test), ", ", operand(c, a), ", ", operand(c, b), ")"}, a, &b);
  depend(c, result, test);
  return result;
}

inline Expr conditional(Context& c, const Expr& chooser, const Expr& left, const Expr& right) {
  const Expr test = value(c, chooser);
  Expr a = value(c, left);
  Expr b = value(c, right);
  if (test.type.is_vector()) return vector_choice(c, test, a, b);
  condition(c, test);
  if (a.type.is_void() || b.type.is_void()) {
    a = discarded(c, a);
    b = discarded(c, b);
  } else if (a.type.is_pointer() || b.type.is_pointer()) {
    unify_pointers(c, "?:", a, b);
  } else if (a.type.is_numeric() && b.type.is_numeric()) {
    const Type type = a.type.is_vector() ? a.type : b.type.is_vector() ? b.type : common_type(a.type, b.type);
    a = convert(c, type.is_vector() ? lane_operand(c, "?:", a, type) : a, type, "?:");
    b = convert(c, type.is_vector() ? lane_operand(c, "?:", b, type) : b, type, "?:");
  } else if (!same(a.type, b.type)) {
    fail_operands(c, "?:", a, b);
  }
  if (test.is_known) return is_true(test) ? a : b;
  Expr result = computed(
      c, a.type, Precedence::conditional,
      {operand(c, test, Precedence::logical_or), " ? ", operand(c, a), " : ", operand(c, b, Precedence::conditional)},
      a, &b);
  depend(c, result, test);
  return result;
}

inline Expr comma(Context& c, const Expr& left, const Expr& right) {
  const Expr a = value(c, left);
  const Expr b = value(c, right);
  Expr result = computed(c, b.type, Precedence::comma, {a.code, ", ", operand(c, b)}, a, &b);
  result.is_static = false;
  return result;
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
