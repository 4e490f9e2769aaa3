// The fake libcuda: the calls that an old driver lacks.

#include "cuda.hpp"

namespace fakes::cuda {
namespace {

struct Graph : InContext {
  std::vector<Work> work;
  std::size_t edges = 0;
};

struct ReadyGraph : Graph {};

/// Takes chains alone. A node's handle is its place in its graph, from 1.
void add_node(CUgraphNode_st** node, CUgraph_st* handle, std::span<CUgraphNode_st* const> before, Work step) {
  const auto graph = get_here<Graph>(handle);
  for (CUgraphNode_st* earlier : before) demand(number_of(earlier) == graph->work.size(), "a graph must be a chain");
  graph->edges += before.size();
  graph->work.push_back(std::move(step));
  *node = reinterpret_cast<CUgraphNode_st*>(graph->work.size());
}

}  // namespace

GPUTOOLS_FAKE_EXPORT cu::Result cuDeviceGetUuid_v2(cu::UuidBytes* uuid, int device) {
  return query(__func__, [&] { uuid->fill(machine().cuda_gpus.at(static_cast<std::size_t>(device)).uuid); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuModuleGetFunctionCount(unsigned* count, CUmod_st* module) {
  return work(__func__, [&] { *count = static_cast<unsigned>(get_here<Module>(module)->functions.size()); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuModuleEnumerateFunctions(CUfunc_st** functions, unsigned count, CUmod_st* module) {
  return work(__func__, [&] {
    demand(count <= get_here<Module>(module)->functions.size(), "the module must have as many functions");
    for (std::size_t i = 0; i < count; ++i) functions[i] = function_handle(module, i);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuFuncGetName(const char** name, CUfunc_st* function) {
  return work(__func__, [&] { *name = function_of(function).symbol.c_str(); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuFuncGetParamInfo(CUfunc_st* function, std::size_t index, std::size_t* offset,
                                                   std::size_t* size) {
  return work(__func__, [&] {
    const std::string_view kinds = known_kernel(function_of(function).symbol).parameters;
    if (index >= kinds.size()) return cu::invalid_value;
    *offset = 8 * index;
    *size = kinds[index] == 'n' ? 4 : 8;
    return cu::success;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuLaunchKernelEx(const cu::LaunchConfig* config, CUfunc_st* function, void** parameters,
                                                 void** extra) {
  return work(__func__, [&] {
    demand(config->attribute_count == 1 && config->attributes->id == cu::launch_early, "only one attribute is known");
    submit(config->stream, launch_of(*config, function, parameters, extra));
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuGraphCreate(CUgraph_st** graph, unsigned /*flags*/) {
  return work(__func__, [&] { *graph = create<CUgraph_st*>("graph", Graph()); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuGraphAddKernelNode(CUgraphNode_st** node, CUgraph_st* graph,
                                                     CUgraphNode_st* const* before, std::size_t count,
                                                     const cu::KernelNode* kernel) {
  return work(__func__, [&] {
    const cu::LaunchConfig config{kernel->groups, kernel->group_size, kernel->shared_bytes, nullptr, nullptr, 0};
    add_node(node, graph, {before, count}, launch_of(config, kernel->function, kernel->parameters, nullptr));
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuGraphAddMemsetNode(CUgraphNode_st** node, CUgraph_st* graph,
                                                     CUgraphNode_st* const* before, std::size_t count,
                                                     const cu::FillNode* fill, CUctx_st* /*context*/) {
  return work(__func__, [&] {
    const Region region = memory_from(fill->start).part(0, fill->width * fill->height * fill->value_bytes);
    add_node(node, graph, {before, count},
             fill_work(region, {reinterpret_cast<const char*>(&fill->value), fill->value_bytes}));
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuGraphAddMemcpyNode(CUgraphNode_st** node, CUgraph_st* graph,
                                                     CUgraphNode_st* const* before, std::size_t count,
                                                     const cu::Copy3d* copy, CUctx_st* /*context*/) {
  return work(__func__, [&] { add_node(node, graph, {before, count}, copy_of(*copy)); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuGraphAddDependencies_v2(CUgraph_st* graph, CUgraphNode_st* const* from,
                                                          CUgraphNode_st* const* to, const cu::GraphEdge* /*edge*/,
                                                          std::size_t count) {
  return work(__func__, [&] {
    demand(count == 1 && number_of(*from) + 1 == number_of(*to), "a graph must be a chain");
    ++get_here<Graph>(graph)->edges;
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuGraphDestroy(CUgraph_st* graph) {
  return release_call(__func__, [&] { destroy_here<Graph>(graph); });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuGraphInstantiateWithFlags(CUgraphExec_st** handle, CUgraph_st* graph,
                                                            unsigned long long /*flags*/) {
  return work(__func__, [&] {
    ReadyGraph ready;
    ready.work = get_here<Graph>(graph)->work;
    demand(get<Graph>(graph)->edges + 1 == ready.work.size(), "each node must follow the one before");
    *handle = create<CUgraphExec_st*>("graph", ready);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuGraphLaunch(CUgraphExec_st* graph, CUstream_st* stream) {
  return work(__func__, [&] {
    for (const Work& step : get_here<ReadyGraph>(graph)->work) {
      for (const Region& region : step.regions) {
        demand(region.storage == nullptr || !region.storage->freed, "a graph's memory and modules must be alive");
      }
      submit(stream, step);
    }
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuGraphExecDestroy(CUgraphExec_st* graph) {
  return release_call(__func__, [&] { destroy_here<ReadyGraph>(graph); });
}

}  // namespace fakes::cuda
