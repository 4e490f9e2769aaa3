#ifndef GPUTOOLS_EXAMPLES_GRAPH_EDGES_HPP
#define GPUTOOLS_EXAMPLES_GRAPH_EDGES_HPP

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace graph {

/// What a file calls a vertex.
using Id = std::uint64_t;

/// The edges of a list in SNAP's form, each as its source and then its target. A line holds two ids between blanks,
/// and `#` starts a comment. Throws `std::runtime_error` with the number of a bad line, or if there is no edge.
std::vector<Id> parse_edges(std::string_view text);

/// The same for a file of at most 8 GiB, or for standard input if `path` is `-`. Errors name the file.
std::vector<Id> read_edges(const std::string& path);

}  // namespace graph

#endif
