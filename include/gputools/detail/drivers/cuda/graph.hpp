#ifndef GPUTOOLS_DETAIL_DRIVERS_CUDA_GRAPH_HPP
#define GPUTOOLS_DETAIL_DRIVERS_CUDA_GRAPH_HPP

#include <gputools/detail/drivers/cuda/handle.hpp>

#include <cstddef>
#include <utility>

namespace gputools::detail::cu {

using Graph = Handle<CUgraphExec_st*, &Driver::graph_exec_destroy>;

/// A chain of nodes, added one by one. Capturing a stream would be shorter, but a capture is undone by calls that any
/// other thread may make, such as one that waits for the whole device.
class GraphDraft {
 public:
  explicit GraphDraft(CUctx_st* context) {
    if (api.graph_instantiate == nullptr) fail(ErrorCode::unsupported, {"the driver is older than CUDA 11.4"});
    graph_ = {context, "starting a graph", api.graph_create, 0U};
  }

  void add(const FillNode& fill) { chain(api.graph_add_fill, &fill, graph_.context()); }
  void add(const Copy3d& copy) { chain(api.graph_add_copy, &copy, graph_.context()); }

  /// An `early` kernel may start while the kernel before it is ending.
  void add(const KernelNode& kernel, bool early) {
    if (!early || api.graph_add_edges == nullptr) return chain(api.graph_add_kernel, &kernel);
    CUgraphNode_st* const before = std::exchange(last_, nullptr);
    chain(api.graph_add_kernel, &kernel);
    const GraphEdge edge{port_early, 0, edge_early, {}};
    const Bound bound(graph_.context());
    check(api.graph_add_edges(graph_.get(), &before, &last_, &edge, 1), doing);
  }

  [[nodiscard]] Graph finish() const {
    return {graph_.context(), "preparing a graph", api.graph_instantiate, graph_.get(), 0ULL};
  }

 private:
  static constexpr const char* doing = "adding to a graph";

  template <class Call, class... Arguments>
  void chain(Call call, Arguments... arguments) {
    const Bound bound(graph_.context());
    CUgraphNode_st* const before = last_;
    const std::size_t count = before != nullptr ? 1 : 0;
    check(call(&last_, graph_.get(), count != 0 ? &before : nullptr, count, arguments...), doing);
  }

  Handle<CUgraph_st*, &Driver::graph_destroy> graph_;
  CUgraphNode_st* last_ = nullptr;
};

}  // namespace gputools::detail::cu

#endif
