#include "engine/gpu/resource_usage.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace wf {
namespace {

using Graph = std::unique_ptr<CUgraph_st, ReleaseWith<cudaGraphDestroy>>;

cudaFuncAttributes attributes_of(const void* function) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, function), "asking for the kernel's needs");
  return attributes;
}

uint64_t volume(dim3 size) {
  return uint64_t{size.x} * size.y * size.z;
}

std::vector<cudaKernelNodeParams> launches_in(const Graph& graph) {
  size_t count = 0;
  check(cudaGraphGetNodes(graph.get(), nullptr, &count), "counting a graph's nodes");
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) {
    check(cudaGraphGetNodes(graph.get(), nodes.data(), &count), "listing a graph's nodes");
  }
  std::vector<cudaKernelNodeParams> launches;
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    check(cudaGraphNodeGetType(node, &type), "reading a graph's node");
    if (type == cudaGraphNodeTypeKernel) {
      check(cudaGraphKernelNodeGetParams(node, &launches.emplace_back()), "reading a launch");
    }
  }
  return launches;
}

}  // namespace

uint64_t resident_blocks(const void* function, uint64_t block, uint64_t dynamic_shared_bytes) {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, static_cast<int>(block),
                                                      dynamic_shared_bytes),
        "asking for the kernel's occupancy");
  return std::cmp_greater(block, attributes_of(function).maxThreadsPerBlock) ? 0 : blocks;
}

ResourceUsage usage_of(const void* function, uint64_t block, uint64_t dynamic_shared_bytes) {
  int device = 0;
  check(cudaGetDevice(&device), "asking for the current GPU");
  const cudaFuncAttributes attributes = attributes_of(function);
  const uint64_t threads = resident_blocks(function, block, dynamic_shared_bytes) * block;
  return {.registers = static_cast<uint64_t>(attributes.numRegs),
          .shared_bytes = attributes.sharedSizeBytes + dynamic_shared_bytes,
          .occupancy = static_cast<double>(threads) /
                       device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor, device),
          .block = block};
}

std::optional<ResourceUsage> captured_usage(const std::function<cudaError_t(cudaStream_t)>& call) {
  const Stream stream;  // the default stream cannot be captured
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed), "starting a capture");
  const cudaError_t called = call(stream.get());
  cudaGraph_t captured = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(stream.get(), &captured);
  const Graph graph(captured);
  if (called != cudaSuccess || ended != cudaSuccess) {
    cudaGetLastError();  // or the next launch would be blamed for it
    return std::nullopt;
  }
  const std::vector<cudaKernelNodeParams> launches = launches_in(graph);
  const auto main = std::ranges::max_element(launches, {}, [](const cudaKernelNodeParams& launch) {
    return volume(launch.gridDim) * volume(launch.blockDim);
  });
  if (main == launches.end()) {
    return std::nullopt;
  }
  ResourceUsage usage = usage_of(main->func, volume(main->blockDim), main->sharedMemBytes);
  usage.grid = volume(main->gridDim);
  usage.launches = launches.size();
  return usage;
}

}  // namespace wf
