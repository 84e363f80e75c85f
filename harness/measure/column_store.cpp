#include "harness/measure/column_store.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <set>

#include "harness/cuda/error.hpp"
#include "harness/measure/arguments.hpp"
#include "harness/memory/buffer.hpp"
#include "harness/memory/host_system.hpp"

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

Allocation plain_values(const Column& column) {
  Allocation values(MemoryKind::host, column.bytes());
  column.write_to({values.data(), values.bytes()});
  return values;
}

void copy_whole(const Allocation& source, const Allocation& target) {
  const CopyRange all{.count = target.bytes()};
  copy_ranges({target.data(), target.bytes(), target.kind()}, {source.data(), source.bytes(), source.kind()},
              1, {&all, 1});
}

}  // namespace

bool ColumnStore::is_related(const Column::Identity& values, const Inputs& inputs, Keep keep) const {
  const auto table = tables_.find(values);
  return std::ranges::any_of(inputs, [&](const Relation& input) {
    return std::ranges::any_of(input.columns, [&](const Column& column) {
      return column.identity() == values ||
             (keep == Keep::related_too && table != tables_.end() && table->second == column.table);
    });
  });
}

void ColumnStore::pack(Inputs& inputs) {
  const auto has_room_for = [&](const Column& column, Keep keep) {
    std::erase_if(packed_, [&](const auto& entry) { return !is_related(entry.first, inputs, keep); });
    if (keep == Keep::only_as_placed) columns_.clear();
    return column.bytes() + column.stored_bytes() <= HostSystem::here().available_bytes();
  };
  for (Relation& input : inputs) {
    for (Column& column : input.columns) {
      if (column.packing == nullptr) continue;
      if (!packed_.contains(column.identity())) {
        if (!has_room_for(column, Keep::related_too) && !has_room_for(column, Keep::only_as_placed))
          throw OutOfMemory(fmt::format("the host has no room to pack a column of {} bytes", column.bytes()));
        const Allocation plain = plain_values(column);
        const std::span<const std::byte> values(plain.data(), plain.bytes());
        const auto packing = std::make_shared<const Packing>(values, column.value_bytes());
        Allocation bytes(MemoryKind::host, packing->bytes());
        packing->pack(values, column.value_bytes(), bytes.data());
        packed_.emplace(column.identity(), Packed{packing, std::move(bytes)});
      }
      column.packing = packed_.at(column.identity()).packing;
    }
  }
}

MemoryNeeds ColumnStore::keep_for(const Case& c, const Inputs& inputs, const Resources& resources,
                                  Keep keep) {
  std::set<Key> needed;
  for (const Relation& input : inputs) {
    for (const Column& column : input.columns) {
      needed.emplace(column, resources.memory_for(c, input.name, column));
      if (column.table != nullptr) tables_[column.identity()] = column.table;
    }
  }
  std::erase_if(columns_, [&](const auto& entry) {
    const auto& [identity, is_packed, spec] = entry.first;
    return !needed.contains(entry.first) &&
           (spec.kind == MemoryKind::unified || keep == Keep::only_as_placed ||
            !is_related(identity, inputs, keep));
  });
  std::erase_if(packed_, [&](const auto& entry) { return !is_related(entry.first, inputs, keep); });
  MemoryNeeds held;
  for (const auto& [key, memory] : columns_) {
    if (needed.contains(key)) add_needs(held, memory.spec(), memory.bytes());
  }
  return held;
}

void ColumnStore::flush_fresh_columns(CacheFlush& cache) {
  if (has_filled_on_host_) cache.flush_cpu(omp_get_max_threads());
  has_filled_on_host_ = false;
}

MemoryNeeds ColumnStore::bytes() const {
  MemoryNeeds held;
  for (const auto& [key, memory] : columns_) add_needs(held, memory.spec(), memory.bytes());
  return held;
}

const Allocation& ColumnStore::place(const Column& column, const MemorySpec& spec, Gpu* gpu) {
  const Key key(column, spec);
  if (const auto found = columns_.find(key); found != columns_.end()) return found->second;
  Allocation memory(spec, column.stored_bytes());
  if (key.is_packed) {
    copy_whole(packed_.at(key.identity).bytes, memory);
  } else if (cpu_can_reach(spec.kind)) {
    column.write_to({memory.data(), memory.bytes()});
  } else if (!column.follows_recipe()) {
    copy_whole(plain_values(column), memory);
  } else {
    generate_on_gpu(column, memory, *gpu);
  }
  has_filled_on_host_ |= cpu_can_reach(spec.kind);
  return columns_.emplace(key, std::move(memory)).first->second;
}

}  // namespace opsweep
