#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_INITIALIZER_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_INITIALIZER_HPP

// Turns C's initialisers, with their designators and elided braces, into the fully braced lists of C++.

#include <gputools/detail/compiler/syntax/expression.hpp>
#include <gputools/detail/compiler/syntax/layout.hpp>
#include <gputools/detail/compiler/syntax/literals.hpp>
#include <gputools/detail/compiler/syntax/values.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdint>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

/// What a whole initialiser comes to.
struct Initial {
  Code code{};
  bool is_static = true;
};

/// The parts of one braced initialiser, gathered in any order.
class InitializerTree {
 public:
  /// A subobject that is being filled, and which of its parts comes next.
  struct Level {
    std::size_t node;
    Type type;
    std::size_t index;
  };

  explicit InitializerTree(Context& c) : c_(c) { nodes_.push_back({}); }

  static std::size_t part_count(const Type& type) {
    if (type.is_record()) return type.record->members.size();
    return type.count == 0 ? SIZE_MAX : type.count;
  }

  static Type part_type(const Level& level) {
    return level.type.is_array() ? *level.type.target : level.type.record->members[level.index].type;
  }

  static void advance(Level& level) {
    level.index = level.type.is_record() && level.type.record->is_union ? part_count(level.type) : level.index + 1;
  }

  /// The level of the part that `level` has reached.
  Level enter(const Level& level) {
    if (!nodes_[level.node].value.empty())
      c_.fail({"a part of an object that is initialised whole cannot be initialised again"});
    List<std::size_t>& parts = nodes_[level.node].parts;
    if (level.type.is_record() && level.type.record->is_union && parts.size() != level.index + 1) parts = {};
    if (level.index >= parts.size()) {
      spend(level.index + 1 - parts.size());
      parts.extend_to(level.index + 1);
    }
    std::size_t node = parts[level.index];
    if (node == 0) {
      node = parts[level.index] = nodes_.size();
      nodes_.push_back({});
    }
    return {node, part_type(level), 0};
  }

  void clear(std::size_t node) { nodes_[node] = {}; }

  /// `e` is a value of the node's type, or a string for an array.
  void set(const Level& level, const Expr& e) {
    spend(1);
    const Code code = e.is_string ? string_initializer(c_, level.type, e.string) : operand(c_, e);
    nodes_[level.node] = {code, {}, is_zero(e)};
    is_static_ &= e.is_static;
    if (level.node == 0) string_length_ = level.type.count;
  }

  /// Whether nothing but the first part of `level` has been entered.
  [[nodiscard]] bool is_first(const Level& level) const { return nodes_[level.node].parts.size() == 1; }

  /// The length that the elements give to an array that has none.
  [[nodiscard]] std::size_t length() const { return string_length_ + nodes_[0].parts.size(); }

  Initial finish(const Type& type) {
    const Code code = write(0, type);
    return {code.empty() ? c_.join({"{}"}) : code, is_static_};
  }

 private:
  struct Node {
    Code value;
    List<std::size_t> parts;  // 0 where a part is left out.
    bool is_zero = false;
  };

  void spend(std::size_t elements) {
    if (elements > 2 * initializer_limit - c_.initialized) {
      c_.in.exceed({"the program initialises more than ", initializer_limit, " elements"});
    }
    c_.initialized += elements;
  }

  /// Empty for what is all zero.
  Code write(std::size_t index, const Type& type) {
    const Node& node = nodes_[index];
    if (node.parts.empty()) return node.is_zero ? Code{} : node.value;
    const bool is_union = type.is_record() && type.record->is_union;
    Code list;
    std::size_t written = 0;
    for (std::size_t i = 0; i < node.parts.size(); ++i) {
      const Code part = node.parts[i] == 0 ? Code{} : write(node.parts[i], part_type({index, type, i}));
      if (part.empty()) continue;
      if (is_union && i != type.record->widest) {
        c_.settings.needs_cpp20 = true;
        list = c_.join({".", member_name(*type.record, i), " = "});
      }
      for (; !is_union && written < i; ++written) list = c_.join({list, "{}, "});
      list = c_.join({list, part, i + 1 == node.parts.size() ? "" : ", "});
      ++written;
    }
    return list.empty() ? list : c_.join({"{", list, "}"});
  }

  Context& c_;
  List<Node> nodes_;
  std::size_t string_length_ = 0;
  bool is_static_ = true;
};

inline bool takes_string(const Type& type, const Expr& e) {
  return e.is_string && type.is_array() && type.target->is_integer() && type.target->lane_bytes() == 1;
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
