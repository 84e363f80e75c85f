#include "harness/user_kernels/contract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "harness/experiment/parameters.hpp"
#include "harness/user_kernels/user_module.hpp"

namespace opsweep {
namespace {

constexpr u32 kWarpThreads = 32;

/// The variable that says which contract the module follows, and by its size, for which integers.
void check_marker(const Case& c, const Contract& contract, const ModuleImage& image) {
  const std::string& name = c.description().name;
  const std::string wanted = fmt::format("opsweep_{}_v1", name);
  const auto marker = std::ranges::find(image.symbols, wanted, &SymbolInfo::name);
  if (marker == image.symbols.end()) {
    const auto other = std::ranges::find_if(
        image.symbols, [](const SymbolInfo& symbol) { return symbol.name.starts_with("opsweep_"); });
    throw InputError(fmt::format(
        "a variant of {0} declares `__device__ Int {1};` to say which contract it follows, and this has {2}; "
        "`opsweep new {0} DIR` writes a start, and `operator: kernel` runs any other kernel",
        name, wanted, other != image.symbols.end() ? other->name : "none"));
  }
  if (marker->bytes != c.count(contract.width)) {
    throw InputError(fmt::format("it is compiled for integers of {} bytes, the size of {}, but {} is {}",
                                 marker->bytes, wanted, contract.width, c.count(contract.width)));
  }
}

void check_module(const Case& c, const Contract& contract) {
  if (c.optional_integer("block").value_or(0) % kWarpThreads != 0)
    throw SettingError("block", "it must be a multiple of 32");
  const ModuleImage* image = planned_image(module_of(c), contract_defines(c, contract));
  if (image == nullptr) return;
  check_marker(c, contract, *image);
  const std::vector<Step> steps = steps_of(*image);
  for (const Step& step : steps) {
    const auto& parameters = step.entry->parameters;
    if (parameters.size() != 1 || parameters.front().bytes != contract.argument_bytes) {
      std::vector<u32> sizes(parameters.size());
      std::ranges::transform(parameters, sizes.begin(), &ParameterInfo::bytes);
      throw InputError(fmt::format("{} takes parameters of ({}) bytes, but a step takes one struct of {}",
                                   step.entry->signature, fmt::join(sizes, ", "), contract.argument_bytes));
    }
    blaming("block", [&] { check_config(*step.entry, {.block = block_of(c, steps)}); });
  }
}

/// `block` is open to any module, so the limits that it had are checked here.
void check_built_in_block(const Case& c, const Parameter& limits) {
  const std::optional<i64> block = c.optional_integer("block");
  if (!block || limits.allowed.empty() || std::ranges::count(limits.allowed, *block) != 0) return;
  throw SettingError("block", fmt::format("not allowed for the variant {}; choose from {}", c.variant().name,
                                          fmt::join(limits.allowed, ", ")));
}

/// The item of that name, which is added if the built-in variants have none.
template <class Item>
Item& find_or_add(std::vector<Item>& items, Item item) {
  const auto found = std::ranges::find(items, item.name, &Item::name);
  return found != items.end() ? *found : items.emplace_back(std::move(item));
}

}  // namespace

Description with_user_variant(Description description, const Contract& contract) {
  description.variants.push_back(
      {.name = "module",
       .help = "Your own kernels; `opsweep new` writes a start",
       .make = contract.make,
       .settings = {"module", "defines.NAME", "grid", "block", "shared_bytes", "scratch_bytes"},
       .roles = {"scratch"}});
  find_or_add(description.roles, {"scratch", "The working memory of a module", Role::scratch});

  std::vector<Parameter>& parameters = description.parameters;
  std::ranges::copy(module_parameters(), std::back_inserter(parameters));
  find_or_add(parameters,
              auto_parameter("grid", "Blocks of a module's steps", 1, 0x7fffffff, Effect::tuning));
  Parameter& block =
      find_or_add(parameters, auto_parameter("block", "Threads in each of them", 32, 1024, Effect::tuning));
  const Parameter built_in_block = block;
  if (!block.allowed.empty()) block.help += fmt::format(" (built in: {})", fmt::join(block.allowed, ", "));
  block.allowed = {};
  block.min = kWarpThreads;
  block.max = 1024;
  parameters.push_back({.name = "shared_bytes",
                        .help = "Dynamic shared memory of a module's blocks",
                        .default_value = i64{0},
                        .max = 1 << 20,
                        .effect = Effect::tuning});
  parameters.push_back(auto_parameter(
      "scratch_bytes",
      fmt::format("A module's working memory; by default 16 MiB + {} x the input", contract.scratch_factor),
      0, i64{1} << 48, Effect::task));

  description.resolve = [resolve = description.resolve, contract, built_in_block](Case& c) {
    resolve(c);
    if (c.variant().name == "module") return blaming("module", [&] { check_module(c, contract); });
    check_built_in_block(c, built_in_block);
  };
  return description;
}

std::vector<Step> steps_of(const ModuleImage& image) {
  std::map<u32, Step> numbered;
  for (const EntryInfo& entry : image.entries) {
    std::string_view name = std::string_view(entry.name).substr(0, entry.name.find('<'));
    name.remove_prefix(name.rfind(':') + 1);
    if (!name.starts_with("step")) continue;
    u32 number = 0;
    const auto [rest, error] = std::from_chars(name.begin() + 4, name.end(), number);
    if (error != std::errc() || (rest != name.end() && *rest != '_')) continue;
    const std::string phase(name.end() - rest > 1 ? rest + 1 : name.begin(), name.end());
    if (phase == "total" || phase == "transfer" || phase == "compute")
      throw InputError(fmt::format("rename {}: the phase `{}` is opsweep's own", entry.name, phase));
    if (const auto [other, is_new] = numbered.emplace(number, Step{&entry, phase}); !is_new)
      throw InputError(
          fmt::format("{} and {} are both step {}", other->second.entry->name, entry.name, number));
  }
  if (numbered.empty()) {
    std::vector<std::string> names(image.entries.size());
    std::ranges::transform(image.entries, names.begin(), &EntryInfo::signature);
    throw InputError(fmt::format("it has no step, which is a kernel named like step1_build; it has {}",
                                 fmt::join(names, ", ")));
  }
  std::vector<Step> steps;
  steps.reserve(numbered.size());
  for (const auto& [number, step] : numbered) steps.push_back(step);
  return steps;
}

u32 block_of(const Case& c, const std::vector<Step>& steps) {
  if (const auto given = c.optional_integer("block")) return *given;
  const auto bound = [](const Step& step) {
    const EntryInfo& entry = *step.entry;
    return entry.max_block != 0 || entry.required_block != 0 ? default_block(entry) : ~0U;
  };
  const u32 block = default_block(*std::ranges::min(steps, {}, bound).entry);
  return std::max(block - block % kWarpThreads, kWarpThreads);
}

Defines contract_defines(const Case& c, const Contract& contract) {
  static const std::map<i64, std::string> types{
      {1, "signed char"}, {2, "short"}, {4, "int"}, {8, "long long"}};
  Defines defines = defines_of(c);
  if (module_of(c).is_source()) defines.emplace("OPSWEEP_INT", types.at(c.integer(contract.width)));
  return defines;
}

}  // namespace opsweep
