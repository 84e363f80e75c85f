#include "harness/user_kernels/contract.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/core/nearest_word.hpp"
#include "harness/experiment/parameters.hpp"
#include "harness/user_kernels/declarations.hpp"

namespace opsweep {
namespace {

/// Removes the settings that the module does not honour, so that its results show them as not applying.
void drop_idle_settings(Case& c, const Declarations& declared) {
  const auto keep_if = [&](bool is_honoured, const std::string& name) {
    if (is_honoured || !c.has(name)) return;
    if (c.given(name)) c.warn(fmt::format("{} does not apply to {}", name, module_of(c).label));
    c.drop(name);
  };
  const auto any_step = [&](const auto& holds) {
    return std::ranges::any_of(declared.steps, holds, &Step::launch);
  };
  keep_if(any_step([](const v2::Launch& own) { return own.grid == 0 && own.rows_per_block == 0; }), "grid");
  keep_if(any_step([](const v2::Launch& own) { return own.block == 0; }), "block");
  keep_if(any_step([](const v2::Launch& own) { return own.shared_bytes == 0; }), "shared_bytes");
  keep_if(declared.version == 1, "scratch_bytes");
}

/// The same for the scratch roles that are none of its buffers.
void drop_idle_roles(Case& c, const Declarations& declared) {
  // Host code names its memory only when it runs.
  if (declared.has_host_code) return;
  std::vector<std::string> used;
  if (declared.version == 1) used.emplace_back("scratch");
  for (const NamedBuffer& buffer : declared.buffers) used.push_back(lower_case(buffer.name));
  for (const Role& role : c.description().roles) {
    const Case::Placed* placed = c.placed(role.name);
    if (placed == nullptr || role.kind != Role::scratch || std::ranges::count(used, role.name) != 0) continue;
    if (placed->given && role.is_buffer) {
      std::vector<std::string> names = used;
      for (const Case::Placed& other : c.placements()) {
        if (other.role->kind != Role::scratch) names.push_back(other.name());
      }
      throw SettingError("placement." + role.name,
                         fmt::format("it is no role, nor a buffer of {}; {}", module_of(c).label,
                                     suggest(role.name, names)));
    }
    if (placed->placement != placements::device) {
      c.warn(fmt::format(
          "placement.{0} does not apply to {1}, which has no buffer `{0}`; it is ranked only against "
          "cases that have their {0} in GPU memory",
          role.name, module_of(c).label));
    }
    c.unplace(role);
  }
}

void check_launches(const Case& c, const Declarations& declared) {
  for (const Step& step : declared.steps) {
    blaming(step.launch.block != 0 ? "module" : "block",
            [&] { check_config(*step.entry, {.block = declared.block_of(step, c)}); });
    const u32 cluster = std::max(step.launch.cluster, 1U);
    const bool is_own = step.launch.grid != 0 || step.launch.rows_per_block != 0;
    if ((is_own ? step.launch.grid : c.optional_integer("grid").value_or(0)) % cluster != 0) {
      throw SettingError(
          is_own ? "module" : "grid",
          fmt::format("the grid of {} must be a multiple of its cluster, {}", step.entry->name, cluster));
    }
  }
}

void resolve_module(Case& c, const Contract& contract) {
  if (c.optional_integer("block").value_or(0) % kWarpThreads != 0)
    throw SettingError("block", "it must be a multiple of 32");
  const ModuleImage* image = user_module_of(c, contract).planned_image();
  if (image == nullptr) return;
  warn_of_unused_defines(c);
  const Declarations declared = Declarations::of(*image, c, contract);
  if (declared.version == 0) contract.check_own_form(c, *image);
  drop_idle_settings(c, declared);
  drop_idle_roles(c, declared);
  check_launches(c, declared);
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

void add_first_version(Description& description, const Contract& contract) {
  description.variants.back().settings.emplace_back("scratch_bytes");
  find_or_add(description.roles, {"scratch", "The working memory of a module", Role::scratch});
  description.parameters.push_back(
      auto_parameter("scratch_bytes",
                     fmt::format("Working memory of a version 1 module; by default 16 MiB + {} x the input",
                                 contract.scratch_factor),
                     0, i64{1} << 48, Effect::task));
}

}  // namespace

Description with_user_variant(Description description, const Contract& contract) {
  description.variants.push_back({.name = "module",
                                  .help = "Your own code; `opsweep new` writes a start",
                                  .make = contract.make,
                                  .settings = {"module", "defines.NAME", "grid", "block", "shared_bytes"},
                                  .is_module = true});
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
  if (contract.first_job_bytes != 0) add_first_version(description, contract);

  description.resolve = [resolve = description.resolve, contract, built_in_block](Case& c) {
    resolve(c);
    if (c.variant().is_module) return blaming("module", [&] { resolve_module(c, contract); });
    check_built_in_block(c, built_in_block);
  };
  return description;
}

UserModule user_module_of(const Case& c, const Contract& contract) {
  static const std::map<i64, std::string> types{
      {1, "signed char"}, {2, "short"}, {4, "int"}, {8, "long long"}};
  UserModule module{module_of(c), defines_of(c)};
  if (!module.file.is_source()) return module;
  if (!contract.width.empty()) module.defines.emplace("OPSWEEP_INT", types.at(c.integer(contract.width)));
  if (!contract.payload_width.empty() && c.integer(contract.payload_width) != 0)
    module.defines.emplace("OPSWEEP_PAYLOAD", types.at(c.integer(contract.payload_width)));
  return module;
}

}  // namespace opsweep
