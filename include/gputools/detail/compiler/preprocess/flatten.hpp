#ifndef GPUTOOLS_DETAIL_COMPILER_PREPROCESS_FLATTEN_HPP
#define GPUTOOLS_DETAIL_COMPILER_PREPROCESS_FLATTEN_HPP

#include <gputools/backend/source.hpp>
#include <gputools/detail/compiler/preprocess/kernel_names.hpp>
#include <gputools/detail/compiler/preprocess/outline.hpp>
#include <gputools/detail/compiler/preprocess/preprocessor.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/compiler/text/includes.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/compiler/text/name_index.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

/// Pastes a source's includes into it, and leaves its conditionals alone.
///
/// Two kinds of include cannot be settled without evaluating conditionals: a computed one, and a file that includes
/// itself with no guard. For those it follows the path that the library's own preprocessor takes.
class Flattener {
 public:
  Flattener(const backend::Source& source, Includes& includes, std::string_view extensions)
      : source_(&source), includes_(&includes), extensions_(extensions) {}

  /// Call once.
  std::string run() {
    const SourceFile root = root_file(*source_);
    if (!source_->options.defines.empty()) {
      const std::string lines = define_lines(source_->options);
      for (const Directive& directive : outline_of({"<defines>", {}, lines}, store_).directives) {
        note_macro(directive.word, nobody);
      }
      append(out_, {"#line 1 \"<defines>\"\n", lines});
    }
    branches_.push_back(0);
    study(root);
    paste(root);
    return std::move(out_);
  }

 private:
  using Kind = Directive::Kind;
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
    std::string name;
    std::uint32_t line_shift = 0;
    std::size_t copied = 0;
    bool has_pasted = false;
  };

  void study(const SourceFile& file) {
    states_.extend_to(file.id + 1);
    if (!states_[file.id].outline.ready) states_[file.id].outline = outline_of(file, store_);
  }

  /// A guard can be trusted only while no other file has set its macro, and nothing has undefined it.
  void note_macro(std::string_view name, std::size_t file) {
    const std::size_t number = macro_names_.add(name);
    if (number == macro_owners_.size()) macro_owners_.push_back(file);
    if (macro_owners_[number] != file) macro_owners_[number] = nobody;
  }

  [[nodiscard]] bool has_guard(std::size_t file) const {
    const std::string_view guard = states_[file].outline.guard;
    const std::size_t number = macro_names_.find(guard);
    return !guard.empty() && (number == macro_names_.size() || macro_owners_[number] == file);
  }

  /// Whether the driver, if it gets here, has surely been through a paste of `file` that bars another.
  [[nodiscard]] bool is_barred(std::size_t file) const {
    const FileState& state = states_[file];
    if (state.open > 0 && has_guard(file) && !macro_names_.contains(state.outline.guard)) return false;
    return (state.outline.always_once || has_guard(file)) && state.depth < branches_.size() &&
           branches_[state.depth] == state.branch;
  }

  void copy_to(Place& place, std::size_t offset) {
    if (offset == place.copied) return;
    out_ += place.file.text.substr(place.copied, offset - place.copied);
    place.copied = offset;
    // The spare line keeps a final backslash from joining what follows.
    if (offset == place.file.text.size() && !path_.empty()) out_ += "\n\n";
  }

  void mark_line(const Place& place, std::uint32_t line) {
    if (!out_.empty() && out_.back() != '\n') out_ += '\n';
    append(out_, {"#line ", line + place.line_shift, ' ', place.name, '\n'});
  }

  void paste(const SourceFile& file) {
    FileState& state = states_[file.id];
    ++state.open;
    state.branch = branches_.back();
    state.depth = branches_.size() - 1;
    const bool once = state.outline.once;
    const bool guarded = has_guard(file.id);
    const std::size_t count = state.outline.directives.size();
    if (once) append(out_, {"#ifndef GPUTOOLS_ONCE_", file.id, '\n'});
    Place place{file, string_literal(file.name)};
    mark_line(place, 1);
    for (std::size_t i = 0; i < count; ++i) {
      const Directive directive = states_[file.id].outline.directives[i];
      if (!guarded || (i > 0 && i + 1 < count)) obey(place, directive);
    }
    copy_to(place, file.text.size());
    if (once) out_ += "\n#endif\n";
    --states_[file.id].open;
  }

  void obey(Place& place, const Directive& directive) {
    switch (directive.kind) {
      case Kind::define: note_macro(directive.word, place.file.id); return;
      case Kind::undefine: note_macro(directive.word, nobody); return;
      case Kind::open: branches_.push_back(++branch_count_); return;
      case Kind::line:
        place.line_shift = directive.number - directive.next_line;
        if (!directive.word.empty()) place.name = directive.word;
        return;
      case Kind::branch:
      case Kind::close:
        branches_.pop_back();
        if (directive.kind == Kind::branch) branches_.push_back(++branch_count_);
        // A driver that skips a branch counts the pasted lines in it, but not the markers.
        if (!place.has_pasted) return;
        copy_to(place, directive.end);
        break;
      case Kind::once:
      case Kind::include:
        copy_to(place, directive.begin);
        place.copied = directive.end;
        place.has_pasted = true;
        if (directive.kind == Kind::once) append(out_, {"#define GPUTOOLS_ONCE_", place.file.id, '\n'});
        if (directive.kind == Kind::include) include(place, directive);
        break;
    }
    mark_line(place, directive.next_line);
  }

  void include(const Place& place, const Directive& directive) {
    path_.push_back(directive.begin);
    SourceFile file;
    std::string problem;
    try {
      file = directive.header.name.empty() ? traced_file() : includes_->find(directive.header, place.file);
      if (file.found) study(file);
    } catch (const LimitError&) {
      throw;
    } catch (const BuildError& error) {
      problem = error.log();
    }
    if (problem.empty() && !file.found) {
      problem = directive.header.name.empty() ? concat({"cannot find the file of this computed include", trace_fault_})
                                              : missing_header_message(directive.header);
    }
    if (problem.empty() && !is_barred(file.id)) {
      if (states_[file.id].open == 0 || traced_file().found) {
        budget_.spend(file, path_.size(), place.file.name, directive.line);
        paste(file);
      } else if (states_[file.id].outline.once) {
        append(out_, {"#ifndef GPUTOOLS_ONCE_", file.id, '\n'});
        refuse(place, directive, concat({file.name, " includes itself", trace_fault_}));
        out_ += "#endif\n";
      } else {
        problem = concat({file.name, " includes itself, with no guard", trace_fault_});
      }
    }
    if (!problem.empty()) refuse(place, directive, problem);
    path_.pop_back();
  }

  /// The driver reports this only if it reaches it.
  void refuse(const Place& place, const Directive& directive, std::string_view problem) {
    mark_line(place, directive.line);
    append(out_, {"#error ", string_literal(problem), '\n'});
  }

  void trace() {
    Preprocessor preprocessor(*source_, *includes_, extensions_, true);
    try {
      preprocessor.run();
    } catch (const LimitError&) {
      throw;
    } catch (const BuildError& error) {
      trace_fault_ = concat({"; ", error.log()});
    }
    for (const Inclusion& inclusion : preprocessor.inclusions()) {
      steps_.add(store_.keep(concat({inclusion.parent, ' ', inclusion.offset})));
      traced_files_.push_back(inclusion.file);
    }
  }

  /// The file that the library's preprocessor included at the directive in hand, if it got there.
  SourceFile traced_file() {
    if (!std::exchange(traced_, true)) trace();
    std::size_t inclusion = 0;
    for (const std::size_t offset : path_) {
      inclusion = steps_.find(concat({inclusion, ' ', offset})) + 1;
      if (inclusion > steps_.size()) return {};
    }
    return traced_files_[inclusion - 1];
  }

  const backend::Source* source_;
  Includes* includes_;
  std::string_view extensions_;
  std::string out_;
  TextStore store_;
  InclusionBudget budget_;
  List<FileState> states_;  // By file id.
  NameIndex macro_names_;
  List<std::size_t> macro_owners_;
  List<std::size_t> branches_;  // The conditional branches around this place, each with its own number.
  std::size_t branch_count_ = 0;
  List<std::size_t> path_;  // The offsets of the includes that lead here.
  bool traced_ = false;
  NameIndex steps_;  // "parent offset" for each of the preprocessor's inclusions.
  List<SourceFile> traced_files_;
  std::string trace_fault_;
};

/// One self-contained text for an OpenCL driver, which then needs no `-D` or `-I`: drivers mishandle spaces and quotes
/// in those, and their own caches miss an edited header. A kernel named like a built-in gains `abi::kernel_prefix`.
inline std::string flatten_for_opencl(const backend::Source& source, Includes& includes,
                                      std::string_view device_extensions) {
  backend::Source flat{Flattener(source, includes, device_extensions).run(), source.name};
  flat.options.flags = source.options.flags;
  return rename_clashing_kernels(flat, device_extensions);
}

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
