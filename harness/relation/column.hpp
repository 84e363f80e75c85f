#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/relation/column_source.hpp"
#include "harness/relation/recipe.hpp"

namespace opsweep {

struct ZipfStep;

/// Values that only the CPU computes, as floating-point functions round differently on the GPU.
struct Formula {
  std::string identity;
  std::function<void(std::span<std::byte>)> write;
};

/// A column, wherever it is placed. Its values are given ones at some width, a recipe's, or a formula's.
class Column {
 public:
  explicit Column(const Recipe& recipe, LogicalType logical_type = {})
      : type(logical_type), recipe_(recipe) {}
  /// The source must outlive the column.
  Column(const ColumnSource& source, int value_bytes)
      : type(source.type), recipe_{.rows = source.rows, .value_bytes = value_bytes}, source_(&source) {}
  /// Such a column can be placed, but not walked.
  Column(Formula formula, u64 rows, int value_bytes)
      : recipe_{.rows = rows, .value_bytes = value_bytes},
        formula_(std::make_shared<const Formula>(std::move(formula))) {}

  [[nodiscard]] u64 rows() const { return recipe_.rows; }
  [[nodiscard]] int value_bytes() const { return recipe_.value_bytes; }
  [[nodiscard]] ColumnLayout layout() const { return {static_cast<u64>(value_bytes()), packing.get()}; }
  /// The size of its plain values, by which rates are counted.
  [[nodiscard]] u64 bytes() const { return rows() * value_bytes(); }
  [[nodiscard]] u64 stored_bytes() const { return layout().bytes_for(rows()); }
  /// The bits that its values are known to span.
  [[nodiscard]] u32 max_bits() const;
  /// Null for a generated column.
  [[nodiscard]] const ColumnSource* source() const { return source_; }
  [[nodiscard]] bool follows_recipe() const { return source_ == nullptr && formula_ == nullptr; }
  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  /// Empty unless the recipe is skewed.
  [[nodiscard]] std::vector<ZipfStep> zipf_table() const;

  /// Equal for columns with equal values; it can outlive the source.
  using Identity = std::pair<Recipe, std::string>;
  [[nodiscard]] Identity identity() const {
    if (formula_ != nullptr) return {recipe_, formula_->identity};
    return {recipe_, source_ != nullptr ? source_->content_hash : ""};
  }

  /// Writes every value, on all threads.
  void write_to(std::span<std::byte> out) const;

  std::string name;
  LogicalType type;
  /// Equal for the columns of one named table, and null for others. The next query may well read them again.
  const void* table = nullptr;
  /// Empty unless the operator has gathered them.
  std::optional<Statistics> statistics;
  /// Null if it is stored plain. Until the values have been packed, it is only a bound.
  std::shared_ptr<const Packing> packing;

 private:
  Recipe recipe_;
  const ColumnSource* source_ = nullptr;
  std::shared_ptr<const Formula> formula_;
};

}  // namespace opsweep
