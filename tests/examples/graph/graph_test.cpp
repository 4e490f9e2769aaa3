#include "graph/graph.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "support/devices.hpp"
#include "support/shell.hpp"

namespace {

using graph::Id;
using graph::Index;
using Ends = std::vector<Id>;

// Goes through all the edges at each depth.
std::map<Id, Index> depths_by_definition(const Ends& ends) {
  std::map<Id, Index> depths{{ends[0], 0}};
  for (std::size_t known = 0, depth = 0; known < depths.size(); ++depth) {
    known = depths.size();
    for (std::size_t e = 0; e < ends.size(); e += 2) {
      const auto source = depths.find(ends[e]);
      if (source != depths.end() && source->second == depth) depths.emplace(ends[e + 1], depth + 1);
    }
  }
  return depths;
}

// How far the ranks are from satisfying PageRank's equation, summed over the vertices.
double residual(const Ends& ends, const std::map<Id, double>& ranks) {
  std::map<Id, double> degrees;
  std::map<Id, double> received;
  for (std::size_t e = 0; e < ends.size(); e += 2) ++degrees[ends[e]];
  for (std::size_t e = 0; e < ends.size(); e += 2) received[ends[e + 1]] += ranks.at(ends[e]) / degrees[ends[e]];
  double stranded = 0;
  for (const auto& [id, rank] : ranks) stranded += degrees.contains(id) ? 0 : rank;
  double sum = 0;
  for (const auto& [id, rank] : ranks) {
    sum += std::abs(0.85 * received[id] + (0.85 * stranded + 0.15) / static_cast<double>(ranks.size()) - rank);
  }
  return sum;
}

void check_graph(gputools::Scope& gpu, const Ends& ends) {
  CAPTURE(ends.size() / 2);
  const graph::Graph graph(gpu, gpu.create_buffer_from_slice(ends));
  const std::optional<Index> start = graph.find(gpu, ends[0]);
  REQUIRE(start);
  const graph::Search search = breadth_first(gpu, graph, start.value_or(0));
  const std::vector<Id> ids = gpu.read_buffer(graph.ids);
  const std::vector<Index> depths = gpu.read_buffer(search.depths);
  const std::vector<std::uint64_t> ranks = gpu.read_buffer(page_rank(gpu, graph).ranks);

  std::map<Id, Index> depth_of;
  std::map<Id, double> rank_of;
  for (std::size_t v = 0; v < ids.size(); ++v) {
    if (depths[v] != graph::Search::unreached) depth_of[ids[v]] = depths[v];
    rank_of[ids[v]] = static_cast<double>(ranks[v]) / graph::Ranking::one;
  }
  CHECK((depth_of == depths_by_definition(ends)));
  CHECK(search.reached == depth_of.size());
  CHECK(residual(ends, rank_of) < 1e-6);
}

}  // namespace

TEST_CASE("Depths and ranks meet their definitions on loops, chains, hubs and skewed graphs") {
  Ends chain;
  Ends hub;
  for (Id v = 0; v < 40; ++v) chain.insert(chain.end(), {UINT64_MAX - 3 * v, UINT64_MAX - 3 * v - 3});
  for (Id v = 1; v < 5000; ++v) hub.insert(hub.end(), {0, v << 32, v << 32, 7});
  for (const gputools::Device& device : support::every_device()) {
    INFO(support::describe(device));
    device.run([&](gputools::Scope& gpu) {
      const Ends skewed = gpu.read_buffer(graph::skewed_edges(gpu, 9000, 4096));
      CHECK(std::ranges::count(skewed, Id{0}) > 1000);
      for (const Ends& ends : {Ends{5, 5}, Ends{9, 2, 9, 2, 9, 4, 1, 9}, chain, hub, skewed}) check_graph(gpu, ends);
    });
  }
}

TEST_CASE("An edge list may have comments, blank lines and any line ends") {
  CHECK(graph::parse_edges("\uFEFF# From\tTo\r\n\r\n 7\t18446744073709551615 \r  # more\n0  7 # last") ==
        Ends{7, UINT64_MAX, 0, 7});
}

TEST_CASE("A bad line of an edge list is refused with its number") {
  for (const char* line : {"3", "3 4 5", "3 -4", "3 4.0", "3,4", "a b", "3 4#", "3 18446744073709551616"}) {
    CHECK_THROWS_WITH(graph::parse_edges(std::string("# edges\r\n1 2\n").append(line)),
                      ContainsSubstring("line 3: expected two ids"));
  }
  CHECK_THROWS_WITH(graph::parse_edges("# nothing\n"), "holds no edges");
}

TEST_CASE("The example writes each depth, and a failed run leaves its files alone") {
  const support::Shell shell;
  const std::string edges = "10 30\n30 20\n40 10\n";
  shell.write("edges", edges);
  CHECK(shell.run("graph - --depths - <edges").out == "10 0\n20 2\n30 1\n");
  CHECK_THAT(shell.run("graph edges --from 20 --depths depths").out,
             ContainsSubstring("4 vertices and 3 edges") && ContainsSubstring("reaches 1 of them, to depth 0"));

  for (const char* id : {"0", "15", "41"}) {
    const auto absent = shell.run(std::string("graph edges --depths depths --from ") + id);
    CHECK(absent.status == 1);
    CHECK_THAT(absent.err, ContainsSubstring("no edge has this id"));
  }
  CHECK_THAT(shell.run("echo 1 >bad; graph bad --depths depths").err, ContainsSubstring("bad: line 1: expected two"));
  CHECK(shell.run("graph edges --depths ./edges").status == 2);
  CHECK(shell.read("depths") == "20 0\n");
  CHECK(shell.read("edges") == edges);
}
