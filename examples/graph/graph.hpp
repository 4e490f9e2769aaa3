#ifndef GPUTOOLS_EXAMPLES_GRAPH_GRAPH_HPP
#define GPUTOOLS_EXAMPLES_GRAPH_GRAPH_HPP

#include <gputools/core.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "edges.hpp"

namespace graph {

/// The number of a vertex or an edge, from 0 with no gaps.
using Index = std::uint32_t;

/// The most edges. Each can bring two vertices, and those must fit an `Index`.
inline constexpr std::size_t max_edges = (std::size_t{1} << 31) - 1;

/// The neighbours of vertex `v` are `neighbours[offsets[v]]` up to `neighbours[offsets[v + 1]]`.
struct Adjacency {
  gputools::Buffer<Index> offsets;
  gputools::Buffer<Index> neighbours;
};

/// A directed graph on a device. An edge that is listed twice counts twice.
struct Graph {
  /// `ends` holds each edge's source and then its target. Throws `std::invalid_argument` for no edges or too many.
  Graph(gputools::Scope& gpu, const gputools::Slice<Id>& ends);

  [[nodiscard]] std::size_t vertex_count() const { return ids.size(); }
  [[nodiscard]] std::size_t edge_count() const { return out.neighbours.size(); }

  /// The vertex with this id, if an edge has it.
  [[nodiscard]] std::optional<Index> find(gputools::Scope& gpu, Id id) const;

  gputools::Buffer<Id> ids;  ///< The id of each vertex, rising.
  Adjacency out;
  Adjacency in;
};

/// The ends of `edges` random edges between about `vertices` ids, of which a few have most. All devices give the same.
gputools::Buffer<Id> skewed_edges(gputools::Scope& gpu, std::size_t edges, std::uint32_t vertices);

/// What a breadth-first search found.
struct Search {
  static constexpr Index unreached = 0xFFFFFFFF;

  gputools::Buffer<Index> depths;  ///< For each vertex, the fewest edges that lead to it, or `unreached`.
  std::size_t reached = 0;
  Index deepest = 0;
  std::size_t edges_followed = 0;
};

/// Searches along the edges from vertex `start`. It follows each edge at most once, and waits at each depth.
Search breadth_first(gputools::Scope& gpu, const Graph& graph, Index start);

/// PageRank. Ranks are fixed-point numbers, so their sums are exact, and every device gives the same bits.
struct Ranking {
  static constexpr std::uint64_t one = std::uint64_t{1} << 56;

  gputools::Buffer<std::uint64_t> ranks;  ///< For each vertex, its share of `one`.
  std::size_t iterations = 0;
};

/// Iterates with a damping of 0.85 until the ranks change by less than 10^-6 in all. A vertex with no edge out shares
/// its rank among all the vertices.
Ranking page_rank(gputools::Scope& gpu, const Graph& graph);

}  // namespace graph

#endif
