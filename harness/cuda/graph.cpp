#include "harness/cuda/graph.hpp"

#include "harness/cuda/error.hpp"

namespace opsweep {

Graph::Graph(const Stream& stream, const std::function<void()>& queue_work) {
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal), "begin to record a graph");
  cudaGraph_t recorded = nullptr;
  try {
    queue_work();
  } catch (...) {
    if (cudaStreamEndCapture(stream.get(), &recorded) == cudaSuccess) cudaGraphDestroy(recorded);
    throw;
  }
  check(cudaStreamEndCapture(stream.get(), &recorded), "record a graph");
  const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> owner(recorded, cudaGraphDestroy);
  cudaGraphExec_t graph = nullptr;
  check(cudaGraphInstantiate(&graph, recorded), "instantiate a graph");
  graph_.reset(graph);
}

void Graph::launch(const Stream& stream) const {
  check(cudaGraphLaunch(graph_.get(), stream.get()), "launch a graph");
}

}  // namespace opsweep
