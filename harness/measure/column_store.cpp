#include "harness/measure/column_store.hpp"

#include <set>

#include "harness/measure/arguments.hpp"
#include "harness/memory/buffer.hpp"

namespace opsweep {
namespace {

void generate_on_gpu(const Column& column, const Allocation& memory, Gpu& gpu) {
  const std::vector<ZipfStep> steps = column.zipf_table();
  Buffer<ZipfStep> zipf(MemoryKind::device, steps.size());
  zipf.write(steps);
  const Generator generator(column.recipe(), static_cast<const ZipfStep*>(zipf.launchable().data().address()),
                            steps.size());
  gpu.modules.kernel<GenerateArguments>("columns", "generate")
      .launch(gpu.stream, {.grid = gpu.device.limits.multiprocessors * 8, .block = 256},
              {generator, LaunchablePtr<std::byte>::from_raw(memory.data())});
  gpu.stream.synchronize();
}

void upload(const Column& column, const Allocation& memory) {
  const Allocation staging(MemoryKind::host, memory.bytes());
  column.write_to({staging.data(), staging.bytes()});
  const CopyRange all{.count = memory.bytes()};
  copy_ranges({memory.data(), memory.bytes(), memory.kind()},
              {staging.data(), staging.bytes(), staging.kind()}, 1, {&all, 1});
}

}  // namespace

MemoryNeeds ColumnStore::keep_for(const Case& c, const Inputs& inputs, const Resources& resources,
                                  Keep keep) {
  std::set<Key> needed;
  std::set<Column::Identity> same_data;
  for (const Relation& input : inputs) {
    for (const Column& column : input.columns) {
      needed.emplace(column.identity(), resources.memory_for(c, input.name, column));
      if (keep == Keep::other_placements_too) same_data.insert(column.identity());
    }
  }
  std::erase_if(columns_, [&](const auto& entry) {
    const auto& [identity, spec] = entry.first;
    return !needed.contains(entry.first) &&
           (spec.kind == MemoryKind::unified || !same_data.contains(identity));
  });
  MemoryNeeds held;
  for (const auto& [key, memory] : columns_) {
    if (needed.contains(key)) add_needs(held, memory.spec(), memory.bytes());
  }
  return held;
}

MemoryNeeds ColumnStore::bytes() const {
  MemoryNeeds held;
  for (const auto& [key, memory] : columns_) add_needs(held, memory.spec(), memory.bytes());
  return held;
}

const Allocation& ColumnStore::place(const Column& column, const MemorySpec& spec, Gpu* gpu) {
  const Key key{column.identity(), spec};
  if (const auto found = columns_.find(key); found != columns_.end()) return found->second;
  Allocation memory(spec, column.stored_bytes());
  if (cpu_can_reach(spec.kind)) {
    column.write_to({memory.data(), memory.bytes()});
  } else if (!column.follows_recipe()) {
    upload(column, memory);
  } else {
    generate_on_gpu(column, memory, *gpu);
  }
  return columns_.emplace(key, std::move(memory)).first->second;
}

}  // namespace opsweep
