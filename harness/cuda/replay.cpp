#include "harness/cuda/replay.hpp"

#include "harness/cuda/error.hpp"

namespace opsweep {
namespace {

using Graph = std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)>;

Graph capture(const std::function<void(const Stream&)>& record) {
  // If `record` throws, only this stream is left capturing.
  const Stream stream;
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed), "start recording a graph");
  record(stream);
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(stream.get(), &graph), "finish recording a graph");
  return {graph, cudaGraphDestroy};
}

}  // namespace

void Replay::queue(const Stream& stream, const std::function<void(const Stream&)>& record) {
  if (!graph_) {
    cudaGraphExec_t graph = nullptr;
    check(cudaGraphInstantiate(&graph, capture(record).get()), "prepare a graph");
    graph_.reset(graph);
  }
  check(cudaGraphLaunch(graph_.get(), stream.get()), "launch a graph");
}

}  // namespace opsweep
