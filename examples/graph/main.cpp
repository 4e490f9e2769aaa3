// Builds a directed graph on the device, searches it and ranks its vertices, with no kernel of its own.

#include <gputools/gputools.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include "common/arguments.hpp"
#include "common/output_file.hpp"
#include "graph.hpp"

namespace {

using namespace graph;

examples::Usage usage() {
  return {"graph",
          "Runs a breadth-first search and PageRank on a directed graph.",
          {{"EDGES", "", "two ids a line, and # comments; - is standard input (default: a generated graph)"},
           {"--from", "ID", "where the search starts (default: the first edge's source)"},
           {"--depths", "FILE", "gets \"id depth\" for each vertex reached; - is standard output"}}};
}

void write_depths(examples::OutputFile& file, const std::vector<Id>& ids, const std::vector<Index>& depths) {
  for (std::size_t v = 0; v < ids.size(); ++v) {
    if (depths[v] != Search::unreached) file.write(std::to_string(ids[v]) + ' ' + std::to_string(depths[v]) + '\n');
  }
  file.commit();
}

void print_best(std::ostream& out, const std::vector<Id>& ids, const std::vector<std::uint64_t>& ranks) {
  std::vector<Index> order(ids.size());
  std::iota(order.begin(), order.end(), Index{0});
  const auto last = order.begin() + std::min<std::ptrdiff_t>(std::ssize(order), 10);
  std::partial_sort(order.begin(), last, order.end(),
                    [&](Index a, Index b) { return ranks[a] != ranks[b] ? ranks[a] > ranks[b] : a < b; });
  for (auto v = order.begin(); v != last; ++v) {
    out << "  " << ids[*v] << ' ' << static_cast<double>(ranks[*v]) / Ranking::one << '\n';
  }
}

void run(const examples::Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("EDGES");
  const std::optional<std::string> depths_path = arguments.text("--depths");
  const std::optional<Id> from = arguments.number("--from", 0, UINT64_MAX);
  if (std::error_code ignored;
      path && depths_path && std::filesystem::equivalent(*path == "-" ? "/dev/stdin" : *path, *depths_path, ignored)) {
    throw examples::UsageError("--depths " + *depths_path + " would overwrite the edges");
  }
  std::optional<examples::OutputFile> depths_file;
  if (depths_path) depths_file.emplace(*depths_path);
  std::ostream& out = depths_path == "-" ? std::cerr : std::cout;
  const std::vector<Id> listed = path ? read_edges(*path) : std::vector<Id>();

  const gputools::Device device = gputools::Device::best();
  device.run([&](gputools::Scope& gpu) {
    const auto ends = path ? gpu.create_buffer_from_slice(listed) : skewed_edges(gpu, 1 << 22, 1 << 18);
    const Graph graph(gpu, ends);
    const Id start_id = from ? *from : gpu.read_buffer(ends.slice(0, 1)).front();
    const std::optional<Index> start = graph.find(gpu, start_id);
    if (!start) throw std::runtime_error("--from " + std::to_string(start_id) + ": no edge has this id");
    out << graph.vertex_count() << " vertices and " << graph.edge_count() << " edges, on " << device.name() << " ("
        << device.backend_name() << ")\n";

    const std::vector<Id> ids = gpu.read_buffer(graph.ids);
    const Search search = breadth_first(gpu, graph, *start);
    out << "A search from " << start_id << " reaches " << search.reached << " of them, to depth " << search.deepest
        << '\n';

    const Ranking ranking = page_rank(gpu, graph);
    out << "PageRank settles in " << ranking.iterations << " iterations. The best vertices, with their ranks:\n";
    print_best(out, ids, gpu.read_buffer(ranking.ranks));
    if (depths_file) write_depths(*depths_file, ids, gpu.read_buffer(search.depths));
  });
}

}  // namespace

int main(int argc, char** argv) { return examples::run_main(argc, argv, usage(), run); }
