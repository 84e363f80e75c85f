#include "harness/user_kernels/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <sstream>

#include "harness/core/nearest_word.hpp"
#include "harness/cuda/counters.hpp"

namespace opsweep {
namespace {

static_assert(sizeof(v2::Module) == 140 && sizeof(v2::Buffer) == 96 && sizeof(v2::Launch) == 88,
              "compiled modules rely on these layouts");

template <class T>
T value_of(const SymbolInfo& symbol, std::string_view type) {
  static_assert(sizeof(T) <= kMaxInitialBytes);
  if (symbol.bytes != sizeof(T))
    throw InputError(
        fmt::format("{} must be a `__constant__ {}`, from ptx/contract/kernels.cuh", symbol.name, type));
  std::string bytes = symbol.initial_bytes;
  bytes.resize(sizeof(T));
  T value;
  std::memcpy(&value, bytes.data(), sizeof(T));
  return value;
}

std::string text_in(std::span<const char> letters) {
  return {letters.begin(), std::ranges::find(letters, '\0')};
}

const SymbolInfo* symbol_named(const ModuleImage& image, std::string_view name) {
  const auto found = std::ranges::find(image.symbols, name, &SymbolInfo::name);
  return found != image.symbols.end() ? &*found : nullptr;
}

/// Without its namespaces and template arguments.
std::string_view plain_name(const EntryInfo& entry) {
  const std::string_view name = std::string_view(entry.name).substr(0, entry.name.find('<'));
  return name.substr(name.rfind(':') + 1);
}

std::vector<Step> steps_of(const ModuleImage& image) {
  std::map<u32, Step> numbered;
  for (const EntryInfo& entry : image.entries) {
    const std::string_view name = plain_name(entry);
    if (!name.starts_with("step")) continue;
    u32 number = 0;
    const auto [rest, error] = std::from_chars(name.begin() + 4, name.end(), number);
    if (error != std::errc() || (rest != name.end() && *rest != '_')) continue;
    const std::string phase(name.end() - rest > 1 ? rest + 1 : name.begin(), name.end());
    check_phase_name(phase);
    if (const auto [other, is_new] = numbered.emplace(number, Step{&entry, phase}); !is_new)
      throw InputError(
          fmt::format("{} and {} are both step {}", other->second.entry->name, entry.name, number));
  }
  if (numbered.empty()) {
    std::vector<std::string> names(image.entries.size());
    std::ranges::transform(image.entries, names.begin(), &EntryInfo::signature);
    throw InputError(fmt::format(
        "it has no step, which is a kernel named like step1_build, and no OPSWEEP_HOST_ENTRY; it has {}",
        fmt::join(names, ", ")));
  }
  std::vector<Step> steps;
  steps.reserve(numbered.size());
  for (const auto& [number, step] : numbered) steps.push_back(step);
  return steps;
}

class DeclarationReader {
 public:
  DeclarationReader(const ModuleImage& image, const Case& c, const Contract& contract)
      : image_(image), case_(c), contract_(contract) {}

  Declarations read() {
    const std::string& name = case_.description().name;
    const SymbolInfo* first = symbol_named(image_, fmt::format("opsweep_{}_v1", name));
    if (first != nullptr && contract_.first_job_bytes != 0) {
      declared_.version = 1;
      check_width(contract_.width, first->bytes);
      read_steps(contract_.first_job_bytes);
    } else if (const SymbolInfo* second = symbol_named(image_, fmt::format("opsweep_{}_v2", name))) {
      declared_.version = 2;
      read_second_version(value_of<v2::Module>(*second, "Module"));
    } else if (contract_.check_own_form == nullptr) {
      const auto other = std::ranges::find_if(
          image_.symbols, [](const SymbolInfo& symbol) { return symbol.name.starts_with("opsweep_"); });
      throw InputError(
          fmt::format("a variant of {0} declares `__constant__ Module opsweep_{0}_v2{{}};` to say which "
                      "contract it follows, "
                      "and this has {1}; `opsweep new {0} DIR` writes a start, and `operator: kernel` runs "
                      "any other kernel",
                      name, other != image_.symbols.end() ? other->name : "none"));
    }
    return std::move(declared_);
  }

 private:
  void check_width(const std::string& setting, u64 bytes) const {
    if (setting.empty() || case_.count(setting) == 0 || case_.count(setting) == bytes) return;
    throw InputError(fmt::format("it is compiled for integers of {} bytes, but {} is {}", bytes, setting,
                                 case_.count(setting)));
  }

  void read_steps(u32 job_bytes) {
    declared_.steps = steps_of(image_);
    for (const Step& step : declared_.steps) {
      const auto& parameters = step.entry->parameters;
      if (parameters.size() == 1 && parameters.front().bytes == job_bytes) continue;
      std::vector<u32> sizes(parameters.size());
      std::ranges::transform(parameters, sizes.begin(), &ParameterInfo::bytes);
      throw InputError(fmt::format("{} takes parameters of ({}) bytes, but a step takes one struct of {}",
                                   step.entry->signature, fmt::join(sizes, ", "), job_bytes));
    }
  }

  void read_second_version(const v2::Module& module) {
    declared_.module = module;
    check_width(contract_.width, module.int_bytes);
    check_width(contract_.payload_width, module.payload_bytes);
    if (const SymbolInfo* marker = symbol_named(image_, kHostCodeMarker)) {
      read_host_code(*marker);
    } else if (module.streams[0] != '\0') {
      throw InputError("`streams` is for host code; a step says `each_chunk_of` in its Launch");
    } else {
      read_steps(contract_.job_bytes);
    }
    for (const SymbolInfo& symbol : image_.symbols) {
      const std::size_t colons = symbol.name.find("::");
      const std::string space = colons != std::string::npos ? symbol.name.substr(0, colons) : "";
      if (space != "buffers" && space != "counters" && space != "launches") continue;
      if (declared_.has_host_code)
        throw InputError(
            fmt::format("it declares {}, but host code asks its Host for memory and counters", symbol.name));
      const std::string name = symbol.name.substr(colons + 2);
      if (space == "buffers") read_buffer(name, symbol);
      if (space == "counters") read_counter(name, symbol);
      if (space == "launches") read_launch(name, symbol);
    }
  }

  void read_host_code(const SymbolInfo& marker) {
    declared_.has_host_code = true;
    if (image_.host_library.empty())
      throw InputError("its host code is not in a compiled module; give the .cu file");
    if (marker.bytes != contract_.job_bytes)
      throw InputError(
          fmt::format("its entry point takes another struct than that of {}", case_.description().name));
    std::string list = text_in(declared_.module.streams);
    std::ranges::replace(list, ',', ' ');
    std::istringstream names(list);
    for (std::string name; names >> name;) declared_.streamed.insert(input_named(name, "`streams`"));
  }

  void read_buffer(const std::string& name, const SymbolInfo& symbol) {
    check_buffer_name(name, case_);
    const auto buffer = value_of<v2::Buffer>(symbol, "Buffer");
    const std::string rows_of = input_named(text_in(buffer.rows_of), symbol.name);
    const bool grows = buffer.bytes_per_row > 0;
    if (rows_of.empty() ? buffer.bytes_per_row != 0 : !grows)
      throw InputError(
          fmt::format("{} needs both `rows_of` and `bytes_per_row` above 0, or neither", symbol.name));
    declared_.buffers.push_back({name, &symbol, buffer, rows_of});
  }

  void read_counter(const std::string& name, const SymbolInfo& symbol) {
    check_counter_name(name);
    if (symbol.bytes != sizeof(u64) || symbol.space != SymbolSpace::device)
      throw InputError(fmt::format("{} must be a `__device__ u64`", symbol.name));
    declared_.counters.push_back({name, &symbol});
  }

  void read_launch(const std::string& name, const SymbolInfo& symbol) {
    std::vector<std::string> names;
    names.reserve(declared_.steps.size());
    for (const Step& step : declared_.steps) names.emplace_back(plain_name(*step.entry));
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
      throw InputError(fmt::format("{} is named after no step; {}", symbol.name, suggest(name, names)));
    Step& step = declared_.steps[found - names.begin()];
    const v2::Launch& launch = step.launch = value_of<v2::Launch>(symbol, "Launch");
    step.streamed = input_named(text_in(launch.each_chunk_of), symbol.name);
    if (!step.streamed.empty()) declared_.streamed.insert(step.streamed);
    if (launch.rows_per_block != 0 && (step.streamed.empty() || launch.grid != 0 || launch.is_cooperative)) {
      throw InputError(fmt::format(
          "in {}, `rows_per_block` needs `each_chunk_of`, and rules out `grid` and `is_cooperative`",
          symbol.name));
    }
  }

  /// Gives its role, or nothing for no name.
  [[nodiscard]] std::string input_named(const std::string& name, const std::string& where) const {
    if (name.empty()) return {};
    std::vector<std::string> inputs;
    for (const Case::Placed& placed : case_.placements()) {
      if (placed.role->kind != Role::input || !placed.column.empty()) continue;
      if (lower_case(placed.role->name) == lower_case(name)) return placed.role->name;
      inputs.push_back(placed.role->name);
    }
    throw InputError(fmt::format("{} names `{}`, which is no input; {}", where, name, suggest(name, inputs)));
  }

  const ModuleImage& image_;
  const Case& case_;
  const Contract& contract_;
  Declarations declared_;
};

}  // namespace

Declarations Declarations::of(const ModuleImage& image, const Case& c, const Contract& contract) {
  return DeclarationReader(image, c, contract).read();
}

u32 Declarations::block_of(const Step& step, const Case& c) const {
  if (step.launch.block != 0) return step.launch.block;
  if (const auto given = c.optional_integer("block")) return *given;
  const auto bound = [](const Step& other) {
    const EntryInfo& entry = *other.entry;
    return entry.max_block != 0 || entry.required_block != 0 ? default_block(entry) : ~0U;
  };
  // In version 1, all steps share the block that the tightest of them allows.
  const u32 block = default_block(version == 1 ? *std::ranges::min(steps, {}, bound).entry : *step.entry);
  return std::max(block - block % kWarpThreads, kWarpThreads);
}

void check_phase_name(std::string_view name) {
  if (name == "total" || name == "transfer" || name == "compute" || name == kWaitPhase)
    throw InputError(fmt::format("rename the phase `{}`, which is opsweep's own", name));
}

void check_counter_name(std::string_view name) {
  if (std::ranges::count(kHardwareCounters, name) != 0)
    throw InputError(fmt::format("rename the counter `{}`, which is opsweep's own", name));
}

void check_buffer_name(const std::string& name, const Case& c) {
  const auto takes_it = [&](const Role& role) {
    return role.kind != Role::scratch && lower_case(role.name) == lower_case(name);
  };
  if (std::ranges::any_of(c.description().roles, takes_it))
    throw InputError(fmt::format("rename the buffer `{}`, since an input or an output has that name", name));
}

}  // namespace opsweep
