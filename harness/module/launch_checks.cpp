#include "harness/module/launch_checks.hpp"

#include <fmt/format.h>

#include "harness/core/errors.hpp"

namespace opsweep {
namespace {

constexpr const char* kKindNames[] = {"a value", "an integer", "a floating-point number", "a pointer",
                                      "an integer or a pointer"};

bool suits(ArgumentKind argument, ArgumentKind parameter) {
  if (argument == parameter || argument == ArgumentKind::unknown || parameter == ArgumentKind::unknown)
    return true;
  if (argument == ArgumentKind::floating || parameter == ArgumentKind::floating) return false;
  return argument == ArgumentKind::integer_or_pointer || parameter == ArgumentKind::integer_or_pointer;
}

std::string described(ArgumentKind kind, std::size_t bytes) {
  const char* name = kKindNames[static_cast<int>(kind)];
  return kind == ArgumentKind::pointer ? name
                                       : fmt::format("{} of {} byte{}", name, bytes, bytes == 1 ? "" : "s");
}

std::string spelt(const Extent& extent) {
  if (extent.y == 1 && extent.z == 1) return std::to_string(extent.x);
  return fmt::format("{} x {} x {}", extent.x, extent.y, extent.z);
}

bool lies_within(const Extent& extent, const Extent& maximum) {
  return extent.x >= 1 && extent.y >= 1 && extent.z >= 1 && extent.x <= maximum.x && extent.y <= maximum.y &&
         extent.z <= maximum.z;
}

/// From the release history in the PTX manual: CUDA 12.6 brought no new version, and 13.0 brought 9.0.
int newest_ptx_of(int driver_version) {
  const int major = driver_version / 1000;
  const int minor = driver_version % 1000 / 10;
  return 10 * (major - 4) + (major == 12 && minor >= 6 ? minor - 1 : minor);
}

bool runs_on(const ModuleImage& image, int compute_capability) {
  if (image.target_suffix == "a") return image.target == compute_capability;
  const bool needs_its_family = image.format == CodeFormat::cubin || image.target_suffix == "f";
  return image.target <= compute_capability &&
         (!needs_its_family || image.target / 10 == compute_capability / 10);
}

}  // namespace

void check_arguments(const EntryInfo& entry, std::span<const KernelArgument> arguments) {
  const std::size_t wanted = entry.parameters.size();
  if (arguments.size() != wanted) {
    throw InputError(fmt::format("too {} arguments: {} takes {}, but is given {}",
                                 arguments.size() < wanted ? "few" : "many", entry.signature, wanted,
                                 arguments.size()));
  }
  for (std::size_t i = 0; i < wanted; ++i) {
    const ParameterInfo& parameter = entry.parameters[i];
    const KernelArgument& argument = arguments[i];
    if (argument.bytes.size() == parameter.bytes && suits(argument.kind, parameter.kind)) continue;
    throw InputError(fmt::format("argument {} of {} is {}, but has to be {}", i + 1, entry.signature,
                                 described(argument.kind, argument.bytes.size()),
                                 described(parameter.kind, parameter.bytes)));
  }
}

void check_config(const EntryInfo& entry, const LaunchConfig& config) {
  const auto refuse_block = [&](std::string_view cause) {
    throw InputError(fmt::format("a block of {} threads {}", spelt(config.block), cause));
  };
  const std::uint64_t threads = std::uint64_t{config.block.x} * config.block.y * config.block.z;
  if (entry.max_block != 0 && threads > entry.max_block) {
    refuse_block(fmt::format("is above the launch bound of {}, which is {}", entry.name, entry.max_block));
  }
  if (entry.required_block != 0 && threads != entry.required_block) {
    refuse_block(fmt::format("does not suit {}, which requires {}", entry.name, entry.required_block));
  }
  if (!lies_within(config.block, {1024, 1024, 64}) || threads > 1024) {
    refuse_block("fits no GPU: it can have 1 to 1024, and at most 64 in z");
  }
  if (!lies_within(config.grid, {0x7fffffff, 65535, 65535})) {
    throw InputError(fmt::format(
        "a grid of {} blocks fits no GPU: it can have 1 to 2^31 - 1 in x, and 1 to 65535 in y and z",
        spelt(config.grid)));
  }
}

void check_range(const SymbolInfo& symbol, std::uint64_t offset, std::uint64_t bytes) {
  if (offset <= symbol.bytes && bytes <= symbol.bytes - offset) return;
  throw InputError(fmt::format("{} has {} bytes, too few for {}{}", symbol.name, symbol.bytes, bytes,
                               offset == 0 ? "" : fmt::format(" from byte {}", offset)));
}

void check_driver(const ModuleImage& image, int driver_version) {
  const int newest = newest_ptx_of(driver_version);
  if (driver_version == 0 || image.format != CodeFormat::ptx || image.ptx_version <= newest) return;
  throw InputError(fmt::format(
      "{} is PTX {}.{}, too new for the driver, which reads up to {}.{}; give the .cu file or a cubin, or "
      "update the driver",
      image.name, image.ptx_version / 10, image.ptx_version % 10, newest / 10, newest % 10));
}

void check_target(const ModuleImage& image, int compute_capability) {
  if (runs_on(image, compute_capability)) return;
  throw InputError(fmt::format("{0} is for {1}, but the GPU is sm_{2}; compile it with -arch=sm_{2}",
                               image.name, image.target_name(), compute_capability));
}

}  // namespace opsweep
