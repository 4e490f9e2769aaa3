#ifndef GPUTOOLS_TESTS_DIFFERENTIAL_GENERATOR_HPP
#define GPUTOOLS_TESTS_DIFFERENTIAL_GENERATOR_HPP

// Writes a kernel of random vector expressions. It follows the value of every component as it goes, so it knows each
// answer and never writes undefined behaviour.

#include "common/splitmix64.hpp"
#include "numbers.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace differential {

/// The room for one input or result: enough for a `double16`.
inline constexpr std::size_t slot_bytes = 128;

struct Expression {
  std::string text{};  ///< It binds as tightly as a name does.
  std::vector<Number> components{};
};

struct Check {
  const Type* type;
  std::string code;
  std::vector<Number> expected;
};

/// `kernel void expressions(global const uchar* in, global uchar* out)` writes check `i` to slot `i` of `out`.
struct Sample {
  std::string source{};
  std::vector<std::byte> input{};
  std::vector<Check> checks{};
};

class Generator {
 public:
  Generator(std::uint64_t seed, bool with_half) : random_(seed), with_half_(with_half) {}

  /// Call once.
  Sample sample(std::size_t checks) {
    std::string body;
    for (std::size_t i = 0; i < checks; ++i) {
      const Type& type = any_type();
      const std::size_t components = any_width();
      statements_.clear();
      const Expression result = make({&type, components, 3});
      statements_ += "    vstore" + std::to_string(components) + '(' + result.text + ", 0, (global " + type.name +
                     "*)(out + " + std::to_string(i * slot_bytes) + "));\n";
      body += "  {\n" + statements_ + "  }\n";
      sample_.checks.push_back({&type, statements_, result.components});
    }
    sample_.source = std::string(with_half_ ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "") +
                     "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                     "kernel void expressions(global const uchar* in, global uchar* out) {\n" +
                     body + "}\n";
    return std::move(sample_);
  }

 private:
  /// What to make, and how many more operators may nest in it.
  struct Want {
    const Type* type;
    std::size_t components;
    int depth;

    [[nodiscard]] Want of(const Type& other) const { return {&other, components, depth}; }
    [[nodiscard]] Want wide(std::size_t other) const { return {type, other, depth}; }
    [[nodiscard]] std::string name() const { return type->name + (components == 1 ? "" : std::to_string(components)); }
  };

  /// Some of a vector's components, and the suffix that names them.
  struct Swizzle {
    std::string text;
    std::vector<std::size_t> components;
  };

  using Attempt = std::optional<Expression>;

  std::size_t below(std::size_t count) { return random_() % count; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  std::size_t any_width() { return one_of<std::size_t>({2, 2, 3, 3, 4, 4, 4, 8, 16}); }
  const Type& any_type() { return with_half_ && below(3) == 0 ? types.back() : types[below(types.size() - 1)]; }

  const Type& type_of_size(int bits, bool allow_floating) {
    for (;;) {
      const Type& type = any_type();
      if (type.bits == bits && (allow_floating || !type.is_floating)) return type;
    }
  }

  Number any_value(const Type& type, bool extremes) {
    const auto small = static_cast<Number>(below(23)) - (type.is_signed ? 11 : 0);
    if (type.is_floating)
      return extremes && below(3) == 0 ? std::ldexp(small, static_cast<int>(below(type.bits == 16 ? 12 : 64)))
                                       : small / 4;
    if (!extremes) return small;
    return one_of<Number>({small, type.lowest(), type.highest(), type.wrap(random_()), type.wrap(random_())});
  }

  /// Works out every component, or gives up if one has no defined value. A scalar operand is `at(operand, i)` for every
  /// `i`.
  template <class Component>
  static Attempt by_components(const Want& want, const std::string& text, const Component& component) {
    Expression result{'(' + text + ')'};
    for (std::size_t i = 0; i < want.components; ++i) {
      const std::optional<Number> value = component(i);
      if (!value) return std::nullopt;
      result.components.push_back(*value);
    }
    return result;
  }

  static Number at(const Expression& operand, std::size_t i) {
    return operand.components[i % operand.components.size()];
  }

  /// A scalar is promoted to `int`, so its result is cast back.
  static std::string typed(const Want& want, const std::string& text) {
    return want.components == 1 ? '(' + want.name() + ")(" + text + ')' : text;
  }

  Expression make(Want want) {
    if (want.depth-- == 0) return leaf(want);
    constexpr std::array forms{&Generator::literal, &Generator::swizzled,   &Generator::assigned,
                               &Generator::binary,  &Generator::binary,     &Generator::unary,
                               &Generator::chosen,  &Generator::comparison, &Generator::converted};
    for (int tries = 0; tries < 4; ++tries) {
      const std::size_t mark = statements_.size();
      if (Attempt made = (this->*forms[below(forms.size())])(want)) return std::move(*made);
      statements_.resize(mark);
    }
    return leaf(want);
  }

  Expression operand(const Want& want) { return make(below(4) == 0 ? want.wide(1) : want); }

  Expression variable(const Want& want, Expression value) {
    const std::string name = 'v' + std::to_string(names_++);
    statements_ += "    " + want.name() + ' ' + name + " = " + value.text + ";\n";
    return {name, std::move(value.components)};
  }

  Expression leaf(const Want& want) {
    if (want.components == 1 && below(2) == 0) {
      const Number value = any_value(*want.type, false);
      const std::string digits =
          want.type->is_floating ? std::to_string(value) + 'f' : std::to_string(static_cast<int>(value));
      return {"((" + want.name() + ')' + digits + ')', {value}};
    }
    const std::size_t offset = sample_.input.size();
    sample_.input.resize(offset + slot_bytes);
    const bool extremes = below(3) == 0;
    const std::string pointer =
        std::string("(global const ") + want.type->name + "*)(in + " + std::to_string(offset) + ')';
    Expression value{want.components == 1 ? '*' + pointer
                                          : "vload" + std::to_string(want.components) + "(0, " + pointer + ')'};
    for (std::size_t i = 0; i < want.components; ++i) {
      value.components.push_back(any_value(*want.type, extremes));
      store(*want.type, value.components[i], &sample_.input[offset + i * want.type->size()]);
    }
    return variable(want, std::move(value));
  }

  Attempt literal(const Want& want) {
    if (want.components == 1) return std::nullopt;
    std::string name = want.name();
    if (below(4) == 0) {
      name = 't' + std::to_string(names_++);
      statements_ += "    typedef " + want.name() + ' ' + name + ";\n";
    }
    Expression parts = make(want.wide(1));
    for (const bool splat = below(5) == 0; !splat && parts.components.size() < want.components;) {
      const std::size_t components = below(2) == 0 ? 1 : any_width();
      if (parts.components.size() + components > want.components) continue;
      const Expression part = make({want.type, components, components == 1 ? 0 : want.depth});
      const bool first = below(2) == 0;
      parts.text = first ? part.text + ", " + parts.text : parts.text + ", " + part.text;
      parts.components.insert(first ? parts.components.begin() : parts.components.end(), part.components.begin(),
                              part.components.end());
    }
    return by_components(want, '(' + name + ")(" + parts.text + ')', [&](std::size_t i) { return at(parts, i); });
  }

  /// `count` components out of `width`. Those that are assigned to must be `distinct`.
  Swizzle swizzle(std::size_t width, std::size_t count, bool distinct) {
    Swizzle result{".", std::vector<std::size_t>(std::max(width, count))};
    if (width % 2 == 0 && 2 * count <= width && below(2) == 0) {
      const std::size_t half = below(4);
      result = 2 * count == width ? Swizzle{"", std::vector<std::size_t>(count)} : swizzle(width / 2, count, distinct);
      if (result.text.empty()) std::iota(result.components.begin(), result.components.end(), 0);
      result.text = std::array{".lo", ".hi", ".even", ".odd"}[half] + result.text;
      for (std::size_t& component : result.components)
        component = half < 2 ? component + half * width / 2 : 2 * component + half - 2;
      return result;
    }
    std::iota(result.components.begin(), result.components.end(), 0);
    const char* letters =
        one_of({"0123456789abcdef", "0123456789ABCDEF", width <= 4 && count <= 4 ? "xyzw" : "0123456789abcdef"});
    if (letters[0] == '0') result.text += one_of({'s', 'S'});
    for (std::size_t i = 0; i < count; ++i) {
      if (distinct) std::swap(result.components[i], result.components[i + below(width - i)]);
      if (!distinct) result.components[i] = below(width);
      result.text += letters[result.components[i]];
    }
    result.components.resize(count);
    return result;
  }

  Attempt swizzled(const Want& want) {
    const Expression whole = make(want.wide(any_width()));
    const Swizzle part = swizzle(whole.components.size(), want.components, false);
    return by_components(want, whole.text + part.text,
                         [&](std::size_t i) { return whole.components[part.components[i]]; });
  }

  std::string any_operator(const Type& type) {
    return type.is_floating ? one_of({"+", "-", "*"})
                            : one_of({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<<", ">>"});
  }

  /// What `a symbol b` gives once it has been converted back to the type that `want` asks for.
  static std::optional<Number> apply(const Want& want, char symbol, Number a, Number b) {
    if (want.components > 1 || want.type->bits >= 32 || want.type->is_floating)
      return arithmetic(*want.type, symbol, a, b);
    const std::optional<Number> promoted = arithmetic(int_type, symbol, a, b);
    return promoted ? std::optional(want.type->wrap(pattern_of(*promoted))) : std::nullopt;
  }

  Attempt assigned(const Want& want) {
    const Want narrow = want.wide(below(4) == 0 ? 1 : any_width());
    if (want.components == 1 || narrow.components > want.components) return std::nullopt;
    Expression target = variable(want, make(want));
    const Swizzle part = swizzle(want.components, narrow.components, true);
    const std::string symbol = below(2) == 0 ? "" : any_operator(*want.type);
    Expression value;
    if (below(3) == 0) {  // From the same vector, so that the two sides overlap.
      const Swizzle other = swizzle(want.components, narrow.components, false);
      value = *by_components(narrow, target.text + other.text,
                             [&](std::size_t i) { return target.components[other.components[i]]; });
    } else {
      value = operand(narrow);
    }
    for (std::size_t i = 0; i < narrow.components; ++i) {
      Number& component = target.components[part.components[i]];
      const std::optional<Number> next =
          symbol.empty() ? at(value, i) : apply(narrow, symbol[0], component, at(value, i));
      if (!next) return std::nullopt;
      component = *next;
    }
    statements_ += "    " + target.text + part.text + ' ' + symbol + "= " + value.text + ";\n";
    return target;
  }

  Attempt binary(const Want& want) {
    const std::string symbol = any_operator(*want.type);
    const Expression a = symbol.size() == 1 ? operand(want) : make(want);  // A scalar cannot be shifted by a vector.
    const Expression b = a.components.size() == want.components ? operand(want) : make(want);
    return by_components(want, typed(want, a.text + ' ' + symbol + ' ' + b.text),
                         [&](std::size_t i) { return apply(want, symbol[0], at(a, i), at(b, i)); });
  }

  Attempt unary(const Want& want) {
    const bool negates = want.type->is_floating || below(2) == 0;
    const Expression a = make(want);
    return by_components(want, typed(want, (negates ? '-' : '~') + a.text), [&](std::size_t i) {
      return negates ? apply(want, '-', 0, at(a, i)) : want.type->wrap(~pattern_of(at(a, i)));
    });
  }

  Attempt comparison(const Want& want) {
    if (want.components > 1 && (want.type->is_floating || !want.type->is_signed)) return std::nullopt;
    const Want operands = want.of(type_of_size(want.type->bits, true));
    const std::string symbol = one_of({"<", "<=", ">", ">=", "==", "!=", "&&", "||", "!"});
    const Expression a = make(operands);
    const Expression b = symbol == "!" ? Expression{"", {0}} : operand(operands);
    const Number truth = want.components == 1 ? 1 : -1;
    return by_components(
        want, typed(want, symbol == "!" ? '!' + a.text : a.text + ' ' + symbol + ' ' + b.text),
        [&](std::size_t i) { return relation(symbol == "!" ? "==" : symbol, at(a, i), at(b, i)) ? truth : 0; });
  }

  /// A vector chooses by its components' top bits, and a scalar by being other than zero.
  Attempt chosen(const Want& want) {
    const Type& test_type = type_of_size(want.type->bits, false);
    const Expression test = operand(want.of(test_type));
    const Expression a = make(want);
    const Expression b = make(want);
    const bool call = test.components.size() == want.components && below(4) == 0;
    const std::string text = call ? "select(" + b.text + ", " + a.text + ", " + test.text + ')'
                                  : test.text + " ? " + a.text + " : " + b.text;
    return by_components(want, typed(want, text), [&](std::size_t i) {
      const std::uint64_t bits = pattern_of(at(test, i));
      return (test.components.size() == 1 ? bits : bits >> (test_type.bits - 1)) != 0 ? at(a, i) : at(b, i);
    });
  }

  Attempt converted(const Want& want) {
    const Type& from = any_type();
    const Expression a = make(want.of(from));
    const bool saturate = !want.type->is_floating && below(2) == 0;
    const bool rounds = below(2) == 0;
    const char mode = rounds ? one_of({'e', 'z', 'p', 'n'}) : (want.type->is_floating ? 'e' : 'z');
    const std::string name =
        "convert_" + want.name() + (saturate ? "_sat" : "") + (rounds ? std::string("_rt") + mode : "");
    return by_components(want, name + '(' + a.text + ')',
                         [&](std::size_t i) { return convert(from, *want.type, saturate, mode, at(a, i)); });
  }

  examples::SplitMix64 random_;
  bool with_half_;
  Sample sample_;
  std::string statements_;  // Those that the expression in hand needs before it.
  std::size_t names_ = 0;
};

}  // namespace differential

#endif
