#include "graph.hpp"

#include <gputools/algorithm.hpp>

#include <stdexcept>
#include <string>

namespace graph {
namespace {

using gputools::arg;
using gputools::expression;
using gputools::Scope;
using gputools::Slice;
using gputools::whole;

// 0, 1, 2 and so on. Like every expression, it takes no memory.
auto counting(std::size_t count) { return expression<Index>(count, "i"); }

// The one element of a slice.
template <typename T>
T read_one(Scope& gpu, const Slice<T>& slice) {
  return gpu.read_buffer(slice).front();
}

// Groups the edges by their sources (`side` 0) or by their targets (`side` 1).
Adjacency group_by(Scope& gpu, const Slice<Index>& ends, Index side, std::size_t vertices) {
  const std::size_t edges = ends.size() / 2;
  const auto end_on = [&](Index which) {
    return expression<Index>(edges, "ends[2 * i + side]", whole("ends", ends), arg("side", which));
  };
  Adjacency grouped{gpu.create_buffer<Index>(vertices + 1), gpu.create_buffer<Index>(edges)};
  const auto keys = gpu.create_buffer<Index>(edges);
  assign(gpu, keys, end_on(side));
  assign(gpu, grouped.neighbours, end_on(1 - side));
  sort_by_key(gpu, keys, grouped.neighbours);
  lower_bound(gpu, keys, counting(vertices + 1), grouped.offsets);
  return grouped;
}

// The targets of all the edges that leave the frontier, side by side. Each gets a work item, so a hub holds up nobody.
gputools::Buffer<Index> targets_of(Scope& gpu, const Adjacency& out, const Slice<Index>& frontier) {
  const auto totals = gpu.create_buffer<Index>(frontier.size());
  inclusive_scan(
      gpu, expression<Index>("offsets[v + 1] - offsets[v]", arg("v", frontier), whole("offsets", out.offsets)), totals);
  auto targets = gpu.create_buffer<Index>(read_one(gpu, totals.slice(totals.size() - 1, 1)));
  // Edge i belongs to the first vertex whose running total passes i. The second step counts back from its last edge.
  upper_bound(gpu, totals, counting(targets.size()), targets);
  assign(gpu, targets,
         expression<Index>("neighbours[offsets[frontier[k] + 1] - (totals[k] - i)]", arg("k", targets),
                           whole("neighbours", out.neighbours), whole("offsets", out.offsets),
                           whole("frontier", frontier), whole("totals", totals)));
  return targets;
}

}  // namespace

Graph::Graph(Scope& gpu, const Slice<Id>& ends) {
  if (ends.size() < 2 || ends.size() / 2 > max_edges) {
    throw std::invalid_argument("expected 1 to 2^31 - 1 edges, got " + std::to_string(ends.size() / 2));
  }
  const auto sorted = gpu.create_buffer<Id>(ends.size());
  const auto distinct = gpu.create_buffer<Id>(ends.size());
  gpu.copy(ends, sorted);
  sort(gpu, sorted);
  ids = gpu.create_buffer<Id>(unique(gpu, sorted, distinct));
  gpu.copy(distinct.slice(0, ids.size()), ids);

  const auto numbered = gpu.create_buffer<Index>(ends.size());
  lower_bound(gpu, ids, ends, numbered);
  out = group_by(gpu, numbered, 0, ids.size());
  in = group_by(gpu, numbered, 1, ids.size());
}

std::optional<Index> Graph::find(Scope& gpu, Id id) const {
  const auto place = gpu.create_buffer<Index>(1);
  lower_bound(gpu, ids, gpu.create_buffer<Id>(1, id), place);
  const Index vertex = read_one<Index>(gpu, place);
  if (vertex < ids.size() && read_one(gpu, ids.slice(vertex, 1)) == id) return vertex;
  return std::nullopt;
}

gputools::Buffer<Id> skewed_edges(Scope& gpu, std::size_t edges, std::uint32_t vertices) {
  // The cube of a uniform number crowds near 0. An odd factor then scatters the ids, and leaves gaps between them.
  auto ends = gpu.create_buffer<Id>(2 * edges);
  assign(gpu, ends,
         expression<Id>("mul_hi(mul_hi(mul_hi(u, u), u), n) * 2654435761u % (4ul * n)",
                        arg("u", gputools::random_bits(ends.size(), 1)), arg("n", vertices)));
  return ends;
}

Search breadth_first(Scope& gpu, const Graph& graph, Index start) {
  Search search{.depths = gpu.create_buffer<Index>(graph.vertex_count(), Search::unreached)};
  const auto claims = gpu.create_buffer<Index>(graph.vertex_count());
  const auto room = gpu.create_buffer<Index>(graph.vertex_count());
  Slice<Index> frontier = room.slice(0, 1);
  gpu.fill(frontier, start);

  for (Index depth = 0; !frontier.empty(); ++depth) {
    scatter(gpu, expression<Index>(frontier.size(), "depth", arg("depth", depth)), frontier, search.depths);
    search.reached += frontier.size();
    search.deepest = depth;

    const auto targets = targets_of(gpu, graph.out, frontier);
    search.edges_followed += targets.size();
    // Many edges may lead to one vertex. Each writes its number there, and the one that is left brings the vertex.
    scatter(gpu, counting(targets.size()), targets, claims);
    const auto is_new = expression<bool>("depths[v] == UINT_MAX && claims[v] == i", arg("v", targets),
                                         whole("depths", search.depths), whole("claims", claims));
    frontier = room.slice(0, copy_if(gpu, targets, is_new, room));
  }
  return search;
}

Ranking page_rank(Scope& gpu, const Graph& graph) {
  using Rank = std::uint64_t;
  const std::size_t n = graph.vertex_count();
  Ranking ranking{.ranks = gpu.create_buffer<Rank>(n, Ranking::one / n)};
  const auto shares = gpu.create_buffer<Rank>(n);    // What a vertex sends along each of its edges.
  const auto stranded = gpu.create_buffer<Rank>(1);  // The rank of all the vertices that have none.
  const auto received = gpu.create_buffer<Rank>(n);

  const auto rank = arg("rank", ranking.ranks);
  const auto degree = arg("degree", expression<Index>(n, "at[i + 1] - at[i]", whole("at", graph.out.offsets)));
  const auto share = expression<Rank>("rank / max(degree, 1u)", rank, degree);
  const auto dead_end = expression<Rank>("degree == 0 ? rank : 0", rank, degree);
  const auto incoming = expression<Rank>("shares[v]", arg("v", graph.in.neighbours), whole("shares", shares));
  const auto next =
      expression<Rank>("(85 * received + (85 * stranded[0] + 15 * one) / n) / 100", arg("received", received),
                       whole("stranded", stranded), arg("one", Ranking::one), arg("n", Rank{n}));
  const auto change = expression<Rank>("abs_diff(next, rank)", arg("next", next), rank);

  for (bool settled = false; !settled; ++ranking.iterations) {
    assign(gpu, shares, share);
    reduce_into(gpu, dead_end, stranded);
    segmented_reduce(gpu, incoming, graph.in.offsets, received);
    settled = reduce(gpu, change) < Ranking::one / 1'000'000;
    assign(gpu, ranking.ranks, next);
  }
  return ranking;
}

}  // namespace graph
