#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_OVERLOAD_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_OVERLOAD_HPP

// The choice among a built-in function's overloads, by clang's rules.

#include <gputools/detail/compiler/builtins/declarations.hpp>
#include <gputools/detail/compiler/builtins/generic_type.hpp>
#include <gputools/detail/compiler/builtins/names.hpp>
#include <gputools/detail/compiler/builtins/table.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/support/list.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace gputools::detail::builtins {

/// How well an argument suits a parameter, best first.
enum class Match : std::uint8_t { exact, promotion, conversion, widening, other_pointer, none };

inline Match match_number(ValueType from, ValueType to) {
  if (from.kind != Kind::number) return Match::none;
  if (from.scalar == to.scalar && from.components == to.components) return Match::exact;
  if (from.components != 1) return Match::none;
  if (to.components != 1) return Match::widening;
  const bool promotes = (to.scalar == Scalar::i32 && from.scalar < Scalar::i32) ||
                        (to.scalar == Scalar::f32 && from.scalar == Scalar::f16) ||
                        (to.scalar == Scalar::f64 && from.scalar == Scalar::f32);
  return promotes ? Match::promotion : Match::conversion;
}

inline Match match(ValueType from, const GenericType& parameter, const Binding& binding) {
  const ValueType to = type_of(parameter, binding);
  if (to.kind == Kind::number) return match_number(from, to);
  if (from.kind != to.kind) {
    const bool is_integer = from.kind == Kind::number && from.components == 1 && !backend::is_floating(from.scalar);
    return is_integer && (to.kind == Kind::sampler || to.kind == Kind::event) ? Match::conversion : Match::none;
  }
  if ((to.kind == Kind::pointer || to.is_image()) && !has_qualifier_for(parameter, from)) return Match::none;
  if (to.kind != Kind::pointer) return Match::exact;
  if (from.is_const && !to.is_const) return Match::none;
  return from.scalar == to.scalar && from.components == to.components ? Match::exact : Match::other_pointer;
}

/// A generic function with values for all its variables.
struct Overload {
  const Function* function = nullptr;
  Binding binding{};
};

/// An overload that can take a call's arguments.
struct Candidate {
  Overload overload{};
  std::array<Match, 6> matches{};
  bool is_lax = false;  ///< Whether a pointer has another target type, which C compilers accept as a last resort.
};

/// Fills in how `arguments` suit `candidate`, and says whether they can be passed at all.
inline bool is_viable(Candidate& candidate, std::span<const ValueType> arguments) {
  const auto& [function, binding] = candidate.overload;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    candidate.matches[i] = match(arguments[i], function->parameters[i], binding);
    if (candidate.matches[i] == Match::none) return false;
    candidate.is_lax = candidate.is_lax || candidate.matches[i] == Match::other_pointer;
  }
  return function->stem != "as_" || (candidate.matches[0] == Match::exact &&
                                     bytes_in(binding.scalar, binding.n) == bytes_in(binding.dest, binding.m));
}

inline bool is_better(const Candidate& one, const Candidate& other) {
  if (one.is_lax != other.is_lax) return other.is_lax;
  bool better = false;
  for (std::size_t i = 0; i < one.matches.size(); ++i) {
    if (one.matches[i] > other.matches[i]) return false;
    better = better || one.matches[i] < other.matches[i];
  }
  return better;
}

inline List<Candidate> candidates_for(std::string_view name, std::span<const ValueType> arguments, int version) {
  name = listed_name(name);
  List<Candidate> candidates;
  Loop loop;
  for (const Function& function : declarations()) {
    if (!has_name(function, name, loop)) continue;
    if (function.version > version || function.parameters.size() != arguments.size()) continue;
    for (const Binding& binding : bindings_of(loop)) {
      Candidate candidate{{&function, binding}};
      if (is_viable(candidate, arguments)) candidates.push_back(candidate);
    }
  }
  return candidates;
}

/// The candidate that is better than every other; null if there is none.
inline const Candidate* best_of(const List<Candidate>& candidates) {
  const Candidate* best = nullptr;
  for (const Candidate& candidate : candidates) {
    if (best == nullptr || is_better(candidate, *best)) best = &candidate;
  }
  for (const Candidate& candidate : candidates) {
    if (&candidate != best && !is_better(*best, candidate)) return nullptr;
  }
  return best;
}

}  // namespace gputools::detail::builtins

#endif
