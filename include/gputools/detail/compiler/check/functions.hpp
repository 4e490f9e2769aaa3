#ifndef GPUTOOLS_DETAIL_COMPILER_CHECK_FUNCTIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_CHECK_FUNCTIONS_HPP

// How a checked function starts and ends, and what it declares.

#include <gputools/detail/compiler/check/accesses.hpp>
#include <gputools/detail/compiler/check/checker.hpp>
#include <gputools/detail/compiler/check/origins.hpp>
#include <gputools/detail/compiler/emit/opencl/expressions.hpp>
#include <gputools/detail/compiler/emit/opencl/statements.hpp>
#include <gputools/detail/compiler/emit/writer.hpp>
#include <gputools/detail/support/list.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail::checks {

/// A statement that lets untraced pointers lead to an object.
inline std::string Checker::make_known(Space space, std::string_view start, std::string_view size) {
  if (!context_.has_untraced || !is_entry_) return {};
  return concat(
      {" __gt_know(__gt_s, ", known_++, ", (ulong)", start, ", ", size, ", ", static_cast<unsigned>(space), ");"});
}

inline std::string attributes_of(const Function& function, bool is_entry) {
  if (!is_entry) {
    if (function.inlining == syntax::Inlining::any) return {};
    return function.inlining == syntax::Inlining::never ? "__attribute__((noinline)) "
                                                        : "__attribute__((always_inline)) ";
  }
  std::string text;
  if (const auto [x, y, z] = function.required_group; x != 0) {
    append(text, {"__attribute__((reqd_work_group_size(", x, ", ", y, ", ", z, "))) "});
  }
  // Of the other attributes, only this one can change a result.
  const std::string_view hints = function.hints;
  if (const std::size_t at = hints.find("intel_reqd_sub_group_size"); at != std::string_view::npos) {
    append(text, {"__attribute__((", hints.substr(at, hints.find(',', at) - at), ")) "});
  }
  return text;
}

/// It also gives each pointer parameter its origin. fault.hpp lists what an entry point takes.
inline std::string Checker::head() {
  std::string list = is_entry_ ? "" : "private __gt_state* __gt_s, ";
  std::string hidden = "global ulong* __gt_fault, ulong __gt_legend";
  if (function_.type.is_pointer()) list += "private __gt_origin* __gt_result, ";
  for (std::size_t i = 0; i < function_.parameters.size(); ++i) {
    const Variable& parameter = *function_.parameters[i];
    const Type& type = parameter.type;
    const std::string name = parameter.name.empty() ? concat({"unnamed", i}) : name_of(parameter);
    const bool is_restrict = type.is_pointer() && type.is_restrict;
    append(list, {spelling_.declare(type, concat({is_restrict ? "restrict " : "", name})), ", "});
    if (!type.is_pointer()) continue;
    const std::string given = concat({"__gt_given", i});
    const std::string own = slot(&parameter, type);
    if (is_entry_) {
      append(hidden, {", ulong ", given});
      append(prologue_, {' ', own, " = __gt_from((ulong)", name, ", ", given, ", ",
                         context_.label(parameter.name, size_of(*type.target)), ");",
                         make_known(type.target->space, name, given)});
    } else {
      append(list, {"__gt_origin ", given, ", "});
      append(prologue_, {' ', own, " = ", given, ';'});
    }
  }
  const std::string attributes = attributes_of(function_, is_entry_);
  if (is_entry_) return concat({"kernel ", attributes, "void ", function_.name, '(', list, hidden, ')'});
  list.resize(list.size() - 2);
  return concat(
      {"static ", attributes, spelling_.declare(function_.type, concat({name_of(function_), '(', list, ')'}))});
}

/// `function`, and the functions and data that it comes to use.
inline List<const syntax::Entity*> all_used_by(const Function& function) {
  List<const syntax::Entity*> list{&function};
  for (std::size_t i = 0; i < list.size(); ++i) {
    for (const syntax::Entity* used : list[i]->uses) {
      if (std::find(list.begin(), list.end(), used) == list.end()) list.push_back(used);
    }
  }
  return list;
}

inline std::string Checker::definition() {
  if (is_entry_) prologue_ = " __gt_state __gt_own = {0}; private __gt_state* __gt_s = &__gt_own;";
  if (context_.seeks_in(Space::private_memory)) known_ = context_.most_targets;
  for (const syntax::Entity* used : function_.uses) {
    if (used->is_function)
      first_target_ = std::max(first_target_, context_.targets[static_cast<const Function*>(used)->rank]);
  }
  emitter::Writer out(files_);
  out.place(*function_.where);
  out.write({head(), " {"});
  if (context_.has_untraced && is_entry_) {
    for (const syntax::Entity* used : all_used_by(function_)) {
      if (used->is_function || used->type.space == Space::private_memory || used->type.is_sampler()) continue;
      prologue_ += make_known(used->type.space, '&' + name_of(*used), concat({size_of(used->type)}));
    }
  }
  emitter::Writer body(files_, *function_.where);
  block_items(body, function_.body);
  context_.targets[function_.rank] = first_target_ + targets_.size();
  context_.most_targets = std::max(context_.most_targets, context_.targets[function_.rank]);
  context_.most_known = std::max(context_.most_known, known_);
  out.write({prologue_, body.text(), is_entry_ ? return_statement(nullptr) : "", '}'});
  return out.text();
}

inline std::string Checker::declaration(const Variable& variable) {
  if (variable.is_data) return Emitter(spelling_, files_).declaration(variable);
  const std::string name = name_of(variable);
  if (variable.type.space == Space::local) {
    return Emitter::declaration(variable) + make_known(Space::local, '&' + name, concat({size_of(variable.type)}));
  }
  std::string text = Emitter::declaration(variable);
  const Expr* value = variable.initializer.value;
  if (variable.type.is_pointer() && value != nullptr) {
    const std::string from = origin(*value);
    append(text, {' ', slot(&variable, variable.type), " = ", from, ';'});
  }
  return text;
}

inline std::string Checker::return_statement(const Expr* value) {
  if (is_entry_) {
    return concat({"{ ", value != nullptr ? expression(*value) : "", "; __gt_report(__gt_s, __gt_fault, __gt_legend, ",
                   context_.label(function_.name), "); return; }"});
  }
  if (value == nullptr || !value->type.is_pointer()) return Emitter::return_statement(value);
  return concat({"return ", tracing(*value, "*__gt_result"), ';'});
}

/// What inline assembly does with a pointer cannot be seen.
inline std::string Checker::assembly(const syntax::Assembly& code) {
  for (const syntax::Assembly::Operand& operand : code.operands) {
    if (operand.value != nullptr) escape(*operand.value);
  }
  return Emitter::assembly(code);
}

}  // namespace gputools::detail::checks

#endif
