#include <algorithm>

#include "harness/core/nearest_word.hpp"
#include "harness/experiment/reader/outline.hpp"

namespace opsweep::reader {

void add_module_variant(Benchmark& benchmark) {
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
    return;
  }
  variants.push_back(own);
  variant->field = variant->field.listing(variants);
}

}  // namespace opsweep::reader
