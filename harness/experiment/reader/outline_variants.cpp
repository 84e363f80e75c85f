#include <algorithm>

#include "harness/core/nearest_word.hpp"
#include "harness/experiment/reader/outline.hpp"

namespace opsweep::reader {
namespace {

/// Without their module, the saved experiment could not be read with these keys in it.
void remove_buffers(Benchmark& benchmark) {
  const auto places_buffer = [](const Axis& axis) {
    return axis.key.role != nullptr && axis.key.role->is_buffer;
  };
  for (const Axis& axis : benchmark.axes) {
    if (!places_buffer(axis)) continue;
    benchmark.overridden.insert(axis.field.key);
    leave_together(benchmark, axis.field.key);
  }
  std::erase_if(benchmark.axes, places_buffer);
}

}  // namespace

bool has_module(const Benchmark& benchmark) {
  return std::ranges::any_of(benchmark.axes, [](const Axis& axis) { return axis.field.key == "module"; });
}

void add_module_variant(Benchmark& benchmark) {
  if (benchmark.include && !has_module(benchmark)) benchmark.include->refuse("it needs `module` beside it");
  const auto axis_for = [&](std::string_view key) {
    return std::ranges::find_if(benchmark.axes, [&](const Axis& axis) { return axis.field.key == key; });
  };
  const auto module = axis_for("module");
  const auto variant = axis_for("variant");
  if (module == benchmark.axes.end() ||
      std::ranges::count(benchmark.description->variants, "module", &Variant::name) == 0) {
    return;
  }
  const Field own = module->field.showing("module").under("variant");
  if (variant == benchmark.axes.end()) {
    benchmark.axes.insert(module, {.key = *find_key(*benchmark.description, "variant"), .field = own});
    return;
  }
  std::vector<Field> variants = variant->field.items();
  if (std::ranges::any_of(variants, [](const Field& one) { return lower_case(one.scalar()) == "module"; })) {
    return;
  }
  if (benchmark.overridden.contains("variant") && !benchmark.overridden.contains("module")) {
    benchmark.axes.erase(module);
    benchmark.overridden.insert("module");
    leave_together(benchmark, "module");
    benchmark.include.reset();
    remove_buffers(benchmark);
    return;
  }
  variants.push_back(own);
  variant->field = variant->field.listing(variants);
}

}  // namespace opsweep::reader
