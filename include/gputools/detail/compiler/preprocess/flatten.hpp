#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_FLATTEN_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_FLATTEN_HPP

#include <gputools/detail/compiler/preprocess/forecast.hpp>
#include <gputools/detail/compiler/preprocess/kernel_names.hpp>
#include <gputools/detail/compiler/preprocess/outline.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/lexed_file.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/table.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace gputools::detail {

/// Pastes a source's includes into it, and leaves its conditionals alone.
///
/// Two kinds of include cannot be settled without evaluating conditionals: a computed one, and a file that includes
/// itself with no guard. For those it follows the forecast.
class Flattener {
 public:
  Flattener(Includes& includes, const Forecast& forecast) : includes_(&includes), forecast_(&forecast) {}

  /// Call once.
  FlatText run() {
    if (const SourceFile defines = includes_->defines(); !defines.text.empty()) {
      const LexedFile& lexed = includes_->lexed(defines);
      for (const Part& part : lexed.parts) {
        note_owner(first_operand(lexed, part), nobody);
        out_.note_macro(lexed.tokens_of(part));
      }
      append(out_.text, {"#line 1 \"<defines>\"\n", defines.text});
    }
    paste(includes_->root());
    out_.tokens.emplace_back();
    return std::move(out_);
  }

 private:
  static constexpr std::size_t nobody = ~std::size_t{0};

  struct FileState {
    Outline outline{};
    std::size_t open = 0;         // How many pastes of it are under way.
    std::size_t branch = nobody;  // The conditional branch of its latest paste, and that branch's depth.
    std::size_t depth = 0;
  };

  /// How far a paste has come, and what a `#line` must say to resume it.
  struct Place {
    SourceFile file;
    const LexedFile* lexed;
    std::string name;
    std::uint32_t line_shift = 0;
    std::size_t copied = 0;
    bool has_pasted = false;
  };

  FileState& state_of(const SourceFile& file) {
    if (!states_.contains(file.id)) states_[file.id] = {outline_of(includes_->lexed(file), file.name)};
    return states_[file.id];
  }

  /// A guard can be trusted only while no other file has set its macro, and nothing has undefined it.
  void note_owner(std::string_view macro, std::size_t file) {
    std::size_t& owner = owners_.get_or_add(macro, file);
    if (owner != file) owner = nobody;
  }

  bool has_guard(const SourceFile& file) {
    const std::string_view guard = state_of(file).outline.guard;
    const std::size_t* owner = owners_.find(guard);
    return !guard.empty() && (owner == nullptr || *owner == file.id);
  }

  /// Whether the driver, if it gets here, has surely been through a paste of `file` that bars another.
  bool is_barred(const SourceFile& file) {
    const FileState& state = state_of(file);
    if (state.open > 0 && has_guard(file) && !owners_.contains(state.outline.guard)) return false;
    return (state.outline.always_once || has_guard(file)) && state.depth < branches_.size() &&
           branches_[state.depth] == state.branch;
  }

  void copy_to(Place& place, std::size_t offset) {
    if (offset == place.copied) return;
    out_.text += place.file.text.substr(place.copied, offset - place.copied);
    place.copied = offset;
    // The spare line keeps a final backslash from joining what follows.
    if (offset == place.file.text.size() && !path_.empty()) out_.text += "\n\n";
  }

  void mark_line(const Place& place, std::uint32_t line) {
    if (!out_.text.empty() && out_.text.back() != '\n') out_.text += '\n';
    append(out_.text, {"#line ", line + place.line_shift, ' ', place.name, '\n'});
  }

  void paste(const SourceFile& file) {
    FileState& state = state_of(file);
    ++state.open;
    state.branch = branches_.back();
    state.depth = branches_.size() - 1;
    const std::size_t guard_parts = has_guard(file) ? 1 : 0;
    if (state.outline.once) append(out_.text, {"#ifndef GPUTOOLS_ONCE_", file.id, '\n'});
    Place place{file, &includes_->lexed(file), string_literal(file.name)};
    mark_line(place, 1);
    const List<Part>& parts = place.lexed->parts;
    for (std::size_t i = guard_parts; i + guard_parts < parts.size(); ++i) follow(place, parts[i]);
    copy_to(place, file.text.size());
    if (state.outline.once) out_.text += "\n#endif\n";
    --state.open;
  }

  void follow(Place& place, const Part& part) {
    const LexedFile& lexed = *place.lexed;
    if (part.directive == Directive::text) {
      for (std::size_t i = part.first; i < part.last; ++i) {
        out_.add(lexed.tokens[i], out_.text.size() + lexed.offsets[i] - place.copied);
      }
      return;
    }
    if (part.directive == Directive::include || is_pragma_once(lexed, part)) return replace(place, part);
    answer_queries(place, part);
    if (part.directive == Directive::define) {
      note_owner(first_operand(lexed, part), place.file.id);
      out_.note_macro(lexed.tokens_of(part));
    } else if (part.directive == Directive::undef) {
      note_owner(first_operand(lexed, part), nobody);
    } else if (part.directive == Directive::line) {
      renumber(place, part);
    } else if (part.opens_conditional()) {
      branches_.push_back(++branch_count_);
    } else if (part.ends_branch()) {
      end_branch(place, part);
    }
  }

  static void renumber(Place& place, const Part& part) {
    const std::uint32_t number = line_number(first_operand(*place.lexed, part));
    if (number == no_line_number) return;
    place.line_shift = number - part.next_line;
    const Tokens operands = place.lexed->tokens_of(part);
    if (operands.size() > 1 && operands[1].kind == TokenKind::string) place.name = operands[1].text;
  }

  void end_branch(Place& place, const Part& part) {
    branches_.pop_back();
    if (part.directive != Directive::endif) branches_.push_back(++branch_count_);
    // A driver that skips a branch counts the pasted lines in it, but not the markers.
    if (!place.has_pasted) return;
    copy_to(place, part.end);
    mark_line(place, part.next_line);
  }

  /// Puts 0 or 1 for each `__has_include` in a directive, since the driver is told of no folder.
  void answer_queries(Place& place, const Part& part) {
    const Tokens tokens = place.lexed->tokens_of(part);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Tokens operand = has_include_operand(tokens.subspan(i));
      if (operand.empty()) continue;
      const HeaderName header = spelled_header_name(operand, store_);
      if (header.name.empty()) {
        out_.has_computed_query = true;
        continue;
      }
      copy_to(place, place.lexed->offsets[part.first + i]);
      out_.text += includes_->find(header, place.file).found ? " 1 " : " 0 ";
      const std::uint32_t first_line = tokens[i].line;
      i += operand.size() + 2;
      for (std::uint32_t line = first_line; line < tokens[i].line; ++line) out_.text += "\\\n";
      place.copied = place.lexed->offsets[part.first + i] + 1;
    }
  }

  /// Puts something else in the place of an `#include` or a `#pragma once`.
  void replace(Place& place, const Part& part) {
    copy_to(place, part.begin);
    place.copied = part.end;
    place.has_pasted = true;
    if (part.directive == Directive::include) {
      path_.push_back(part.begin);
      include(place, part);
      path_.pop_back();
    } else {
      append(out_.text, {"#define GPUTOOLS_ONCE_", place.file.id, '\n'});
    }
    mark_line(place, part.next_line);
  }

  void include(const Place& place, const Part& part) {
    const bool computed = part.header.name.empty();
    SourceFile file;
    try {
      file = computed ? forecast_->file_at(path_) : includes_->find(part.header, place.file);
      if (file.found && is_barred(file)) return;
    } catch (const LimitError&) {
      throw;
    } catch (const BuildError& error) {
      return refuse(place, part, {error.log()});
    }
    if (!file.found && computed) {
      refuse(place, part, {"cannot find the file of this computed include", forecast_->fault});
    } else if (!file.found) {
      refuse(place, part, {missing_header_message(part.header)});
    } else if (state_of(file).open == 0 || forecast_->file_at(path_).found) {
      budget_.spend(file, path_.size(), place.file.name, part.line);
      paste(file);
    } else if (state_of(file).outline.once) {
      append(out_.text, {"#ifndef GPUTOOLS_ONCE_", file.id, '\n'});
      refuse(place, part, {file.name, " includes itself", forecast_->fault});
      out_.text += "#endif\n";
    } else {
      refuse(place, part, {file.name, " includes itself, with no guard", forecast_->fault});
    }
  }

  /// The driver reports this only if it reaches it.
  void refuse(const Place& place, const Part& part, Pieces problem) {
    mark_line(place, part.line);
    append(out_.text, {"#error ", string_literal(concat(problem)), '\n'});
  }

  Includes* includes_;
  const Forecast* forecast_;
  FlatText out_;
  TextStore store_;
  InclusionBudget budget_;
  Table<std::size_t, FileState> states_;         // By file id.
  Table<std::string_view, std::size_t> owners_;  // For each macro, the one file that has set it.
  List<std::size_t> branches_{0};  // The conditional branches around this place, each with its own number.
  std::size_t branch_count_ = 0;
  List<std::size_t> path_;  // The offsets of the includes that lead here.
};

}  // namespace gputools::detail

#endif
