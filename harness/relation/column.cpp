#include "harness/relation/column.hpp"

#include "harness/relation/generator.hpp"

namespace opsweep {

std::vector<ZipfStep> Column::zipf_table() const {
  return recipe_.zipf > 0 ? zipf_steps(recipe_.distinct_keys, recipe_.zipf) : std::vector<ZipfStep>{};
}

u32 Column::max_bits() const {
  if (statistics) return std::bit_width(static_cast<u64>(statistics->max) - statistics->min);
  return bits_of_values(recipe_);
}

void Column::write_to(std::span<std::byte> out) const {
  if (formula_ != nullptr) {
    formula_->write(out);
    return;
  }
  if (source_ != nullptr) {
    source_->read(out, value_bytes());
    return;
  }
  const auto zipf = zipf_table();
  const Generator generator(recipe_, zipf.data(), zipf.size());
#pragma omp parallel for schedule(static) firstprivate(generator)
  for (u64 row = 0; row < recipe_.rows; ++row) {
    store_value(out.data(), generator.value_bytes(), row, generator(row));
  }
}

}  // namespace opsweep
