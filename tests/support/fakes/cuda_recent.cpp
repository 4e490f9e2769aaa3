// The fake libcuda: the calls that an old driver lacks.

#include "cuda.hpp"

namespace fakes::cuda {
namespace {

struct Graph : InContext {
  std::vector<Work> work;
};

struct ReadyGraph : Graph {};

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
    launch(*config, function, parameters, extra);
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuStreamBeginCapture_v2(CUstream_st* stream, int /*mode*/) {
  return work(__func__, [&] {
    demand(!get_here<Stream>(stream)->captured, "a stream must not be captured twice");
    get<Stream>(stream)->captured.emplace();
  });
}

GPUTOOLS_FAKE_EXPORT cu::Result cuStreamEndCapture(CUstream_st* stream, CUgraph_st** handle) {
  return work(__func__, [&] {
    auto& captured = get_here<Stream>(stream)->captured;
    demand(captured.has_value(), "the stream must be captured");
    Graph graph;
    graph.work = *std::exchange(captured, std::nullopt);
    *handle = create<CUgraph_st*>("graph", graph);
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
