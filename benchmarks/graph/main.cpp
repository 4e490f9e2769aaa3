// The graph example's three jobs, with the edges already on the device: bench_graph [FOLDER]
// It leaves the edges and its results in FOLDER, where against_rivals.py finds them.
#include <benchmark/benchmark.h>

#include <gputools/gputools.hpp>
#include <string>

#include "common/output_file.hpp"
#include "graph/graph.hpp"

namespace {

using namespace graph;

// Times `job()`, which waits, and returns how many edges it went through.
template <typename Job>
void add_row(const char* name, const std::string& label, const Job& job) {
  job();  // Builds the kernels.
  const auto row = [=](benchmark::State& state) {
    std::size_t edges = 0;
    for ([[maybe_unused]] auto iteration : state) edges += job();
    state.SetItemsProcessed(static_cast<std::int64_t>(edges));
    state.SetLabel(label);
  };
  benchmark::RegisterBenchmark(name, row)->UseRealTime()->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const gputools::Device device = gputools::Device::best();
  const std::string label = device.name() + " (" + device.backend_name() + ")";
  const std::uint32_t vertices = device.is_gpu() ? 1 << 20 : 1 << 17;
  device.run([&](gputools::Scope& gpu) {
    const auto ends = skewed_edges(gpu, std::size_t{16} * vertices, vertices);
    const Graph graph(gpu, ends);
    add_row("build", label, [&] {
      const Graph again(gpu, ends);
      gpu.wait();
      return again.edge_count();
    });
    add_row("search", label, [&] { return breadth_first(gpu, graph, 0).edges_followed; });
    add_row("page_rank", label, [&] { return page_rank(gpu, graph).iterations * graph.edge_count(); });
    benchmark::RunSpecifiedBenchmarks();

    if (argc < 2) return;
    const auto save = [&](const char* name, const auto& buffer) {
      examples::OutputFile file(std::string(argv[1]) + '/' + name);
      file.write(gpu.read_buffer(buffer));
      file.commit();
    };
    save("ends", ends);
    save("depths", breadth_first(gpu, graph, 0).depths);
    save("ranks", page_rank(gpu, graph).ranks);
  });
}
