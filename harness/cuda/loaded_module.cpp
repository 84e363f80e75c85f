#include "harness/cuda/loaded_module.hpp"

#include <fmt/format.h>

#include <vector>

#include "harness/core/errors.hpp"
#include "harness/cuda/driver.hpp"
#include "harness/cuda/error.hpp"

namespace opsweep {
namespace {

void copy_and_wait(void* target, const void* source, std::size_t bytes, const std::string& attempt) {
  // A plain cudaMemcpy may return before pageable memory has reached the GPU.
  check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, cudaStreamPerThread), attempt);
  check(cudaStreamSynchronize(cudaStreamPerThread), attempt);
}

/// Loads PTX or a cubin. A failure's message holds the driver's log.
CUmodule load_code(const std::string& code, const std::string& name) {
  std::array<char, 4096> log{};
  std::vector options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the size in place of a pointer.
  std::vector<void*> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
#if CUDA_VERSION >= 13000
  // Compiling PTX is most of a cold start. The value 0 gives it every CPU.
  options.push_back(CU_JIT_SPLIT_COMPILE);
  values.push_back(nullptr);
#endif
  CUmodule module = nullptr;
  const CUresult status = OPSWEEP_DRIVER(cuModuleLoadDataEx)(&module, code.c_str(), options.size(),
                                                             options.data(), values.data());
  try {
    check(status, "load " + name);
  } catch (const CudaError& error) {
    const std::string message =
        log[0] == '\0' ? error.what() : fmt::format("{}; the driver's log: {}", error.what(), log.data());
    if (status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) throw Unsupported(message);
    throw InputError(message);
  }
  return module;
}

CUlaunchAttribute cluster_attribute(std::uint32_t blocks) {
  return {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, .value = {.clusterDim = {blocks, 1, 1}}};
}

}  // namespace

void Entry::launch_with(const Stream& stream, const LaunchConfig& config,
                        std::span<const KernelArgument> arguments, const LaunchMode& mode) const {
  check_arguments(info_, arguments);
  check_config(info_, config);
  if (config.shared_bytes > max_shared_bytes_) {
    throw InputError(fmt::format("{} can have {} bytes of dynamic shared memory on this GPU, but is given {}",
                                 info_.name, max_shared_bytes_, config.shared_bytes));
  }
  std::vector<void*> values;
  values.reserve(arguments.size());
  for (const KernelArgument& argument : arguments)
    values.push_back(const_cast<std::byte*>(argument.bytes.data()));

  queue(stream, config, values.data(), mode);
}

void Entry::queue(const Stream& stream, const LaunchConfig& config, void** values,
                  const LaunchMode& mode) const {
  const auto& [grid, block, shared_bytes] = config;
  std::array<CUlaunchAttribute, 3> attributes{};
  unsigned count = 0;
  if (mode.cluster != 0) attributes.at(count++) = cluster_attribute(mode.cluster);
  if (mode.is_cooperative)
    attributes.at(count++) = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value = {.cooperative = 1}};
  if (mode.may_overlap) {
    attributes.at(count++) = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                              .value = {.programmaticStreamSerializationAllowed = 1}};
  }
  const CUlaunchConfig launch{grid.x,  grid.y,       grid.z,       block.x,           block.y,
                              block.z, shared_bytes, stream.get(), attributes.data(), count};
  const CUresult status = OPSWEEP_DRIVER(cuLaunchKernelEx)(&launch, handle_, values, nullptr);
  if (status == CUDA_SUCCESS) return;
  check(status,
        fmt::format("launch {} with {} blocks of {} threads and {} bytes of shared memory", info_.name,
                    std::uint64_t{grid.x} * grid.y * grid.z, block.x * block.y * block.z, shared_bytes));
}

std::uint32_t Entry::resident_blocks(std::uint32_t block, std::uint32_t shared_bytes) const {
  int blocks = 0;
  check(OPSWEEP_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, handle_, static_cast<int>(block),
                                                                    shared_bytes),
        "work out the occupancy of " + info_.name);
  return blocks;
}

std::uint32_t Entry::required_cluster() const {
  int blocks = 0;
  check(OPSWEEP_DRIVER(cuFuncGetAttribute)(&blocks, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, handle_),
        "read the cluster size of " + info_.name);
  return blocks;
}

std::uint32_t Entry::resident_clusters(std::uint32_t cluster, std::uint32_t block,
                                       std::uint32_t shared_bytes) const {
  check(OPSWEEP_DRIVER(cuFuncSetAttribute)(handle_, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1),
        "allow large clusters of " + info_.name);
  CUlaunchAttribute attribute = cluster_attribute(cluster);
  const CUlaunchConfig launch{cluster, 1, 1, block, 1, 1, shared_bytes, nullptr, &attribute, 1};
  int clusters = 0;
  const CUresult status = OPSWEEP_DRIVER(cuOccupancyMaxActiveClusters)(&clusters, handle_, &launch);
  if (status != CUDA_ERROR_INVALID_CLUSTER_SIZE) check(status, "work out the occupancy of " + info_.name);
  return clusters;
}

void Symbol::write_bytes(std::span<const std::byte> bytes, std::uint64_t offset) const {
  check_range(info_, offset, bytes.size());
  copy_and_wait(static_cast<std::byte*>(address_) + offset, bytes.data(), bytes.size(),
                "write " + info_.name);
}

void Symbol::read_bytes(std::span<std::byte> bytes, std::uint64_t offset) const {
  check_range(info_, offset, bytes.size());
  copy_and_wait(bytes.data(), static_cast<const std::byte*>(address_) + offset, bytes.size(),
                "read " + info_.name);
}

LoadedModule::LoadedModule(ModuleImage image, const Device& device)
    : image_(std::move(image)), shared_bytes_per_block_(device.limits.shared_bytes_per_block) {
  check_driver(image_, driver_version());
  check_target(image_, device.limits.compute_capability);
  module_ = {load_code(image_.code, image_.name), OPSWEEP_DRIVER(cuModuleUnload)};
}

Entry LoadedModule::entry(std::string_view name) const {
  Entry entry;
  entry.module_ = module_;
  entry.info_ = image_.entry(name);
  const std::string& shown = entry.info_.name;
  check(OPSWEEP_DRIVER(cuModuleGetFunction)(&entry.handle_, module_.get(), entry.info_.mangled.c_str()),
        fmt::format("find the entry {} in {}", shown, image_.name));
  int static_bytes = 0;
  check(OPSWEEP_DRIVER(cuFuncGetAttribute)(&static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, entry.handle_),
        "read the shared memory of " + shown);
  entry.max_shared_bytes_ = shared_bytes_per_block_ - static_bytes;
  check(OPSWEEP_DRIVER(cuFuncSetAttribute)(entry.handle_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                           static_cast<int>(entry.max_shared_bytes_)),
        "raise the shared memory limit of " + shown);
  return entry;
}

Symbol LoadedModule::symbol(std::string_view name) const {
  Symbol symbol;
  symbol.module_ = module_;
  symbol.info_ = image_.symbol(name);
  CUdeviceptr address = 0;
  check(OPSWEEP_DRIVER(cuModuleGetGlobal)(&address, nullptr, module_.get(), symbol.info_.mangled.c_str()),
        fmt::format("find the symbol {} in {}", symbol.info_.name, image_.name));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver gives addresses as integers.
  symbol.address_ = reinterpret_cast<void*>(address);
  return symbol;
}

}  // namespace opsweep
