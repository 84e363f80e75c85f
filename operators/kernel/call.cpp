#include "operators/kernel/call.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/experiment/user_names.hpp"
#include "operators/kernel/arguments.hpp"

namespace opsweep {
namespace {

void check_size(const SymbolInfo& symbol, const Array& values) {
  const ElementType& type = values.items.type;
  check_range(symbol, 0, values.items.bits.rows * type.bytes);
  if (values.is_scalar ? symbol.bytes != static_cast<u64>(type.bytes) : symbol.bytes % type.bytes != 0) {
    throw InputError(fmt::format("{} has {} bytes, so it is not {} {}", symbol.name, symbol.bytes,
                                 values.is_scalar ? "one" : "an array of", type.name));
  }
}

const SymbolInfo* find_symbol(const ModuleImage& image, const std::string& name, bool is_optional) {
  try {
    return &image.symbol(name);
  } catch (const InputError&) {
    if (is_optional) return nullptr;
    throw;
  }
}

}  // namespace

const ModuleFile& Call::module() const { return has_other_module() ? *reference_->module : module_of(case_); }

Defines Call::defines() const {
  return has_other_module() && !module().is_source() ? Defines{} : defines_of(case_);
}

const EntryInfo& Call::entry_in(const ModuleImage& image) const {
  if (reference_ != nullptr && !reference_->entry.empty()) return image.entry(reference_->entry);
  if (case_.optional_integer("entry")) throw InputError("expected a kernel's name, not a number");
  const std::string& name = case_.word("entry");
  return image.entry(name == "auto" ? "" : name);
}

std::optional<u32> Call::launch_setting(const std::string& name) const {
  if (reference_ == nullptr || !reference_->launch.contains(name)) return case_.optional_integer(name);
  const i64 value = reference_->launch.at(name);
  return value != 0 ? std::optional<u32>(value) : std::nullopt;
}

LaunchConfig Call::config_for(const EntryInfo& entry) const {
  const auto setting = [&](const std::string& name, u64 by_default) {
    return launch_setting(name).value_or(std::clamp<u64>(by_default, 1, 0x7fffffff));
  };
  LaunchConfig config{.grid = {1, setting("grid_y", 1), setting("grid_z", 1)},
                      .block = {1, setting("block_y", 1), setting("block_z", 1)},
                      .shared_bytes = launch_setting("shared_bytes").value_or(0)};
  const u64 rows_a_block = u64{config.block.y} * config.block.z;
  config.block.x = setting("block", default_block(entry) / rows_a_block);
  config.grid.x = setting(
      "grid", ceil_div(max_items(case_), rows_a_block * config.block.x * config.grid.y * config.grid.z));
  return config;
}

std::vector<std::pair<const SymbolInfo*, const Array*>> Call::constants_in(const ModuleImage& image) const {
  std::vector<std::pair<const SymbolInfo*, const Array*>> constants;
  for (const auto& constant : settings_of_family(case_, "constants")) {
    const std::string key = "constants." + constant.first;
    blaming(key_to_blame(key), [&] {
      if (const SymbolInfo* symbol = find_symbol(image, constant.first, has_other_module()))
        check_size(*symbol, *constants.emplace_back(symbol, setting_of<Array>(case_, key)).second);
    });
  }
  return constants;
}

void Call::check() const {
  const std::vector<KernelArgument> arguments =
      arguments_of(case_, [](const BufferBinding&) { return nullptr; });
  const ModuleImage* image =
      blaming(key_to_blame("module"), [&] { return UserModule{module(), defines(), true}.planned_image(); });
  if (image == nullptr) return;
  const EntryInfo* entry = blaming(key_to_blame("entry"), [&] { return &entry_in(*image); });
  blaming(key_to_blame("args"), [&] { check_arguments(*entry, arguments); });
  blaming(key_to_blame("block"), [&] { check_config(*entry, config_for(*entry)); });
  static_cast<void>(constants_in(*image));
}

LoadedCall::LoadedCall(const Call& call, const Device& device) {
  const LoadedModule module = UserModule{call.module(), call.defines(), true}.load(device);
  const EntryInfo& info = call.entry_in(module.image());
  entry_ = module.entry(info.mangled);
  config_ = call.config_for(info);
  static_cast<void>(
      blocks_at_once(entry_, config_.block.x * config_.block.y * config_.block.z, config_.shared_bytes));
  for (const auto& [symbol, values] : call.constants_in(module.image()))
    constants_.emplace_back(module.symbol(symbol->mangled), values->bytes());
  identity_ = call.module().content_hash + info.mangled;
}

void LoadedCall::write_constants() const {
  for (const auto& [symbol, bytes] : constants_) symbol.write_bytes(bytes);
}

}  // namespace opsweep
