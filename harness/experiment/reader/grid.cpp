#include "harness/experiment/reader/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace opsweep::reader {
namespace {

/// Whether cases that differ only in this key work on the same rows.
bool keeps_data(const Key& key) {
  return key.parameter == nullptr || key.parameter->applies != nullptr ||
         key.parameter->effect == Effect::none;
}

}  // namespace

Grid::Grid(const Benchmark& benchmark, const std::vector<Axis>& common)
    : description_(benchmark.description.get()) {
  for (const Axis& axis : common) {
    if (std::ranges::none_of(benchmark.axes,
                             [&](const Axis& own) { return own.field.key == axis.field.key; })) {
      axes_.push_back(axis);
    }
  }
  axes_.insert(axes_.end(), benchmark.axes.begin(), benchmark.axes.end());
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    dimensions_.push_back({.axes = {i}, .size = axes_[i].size()});
  }
  for (const std::vector<Field>& group : benchmark.together) {
    join(group);
  }
  std::erase_if(dimensions_, [](const Dimension& dimension) { return dimension.axes.empty(); });
  for (const Dimension& dimension : dimensions_) {
    const Axis& axis = axes_[dimension.axes.front()];
    // Its cases would be equal, and all take the first label.
    if (axis.key.holds(ValueKind::name) && dimension.axes.size() == 1 && dimension.size > 1)
      axis.field.refuse("several labels need an axis to walk with, as in `together: [variant, label]`");
  }
  std::ranges::stable_partition(dimensions_, [&](const Dimension& dimension) {
    return std::ranges::any_of(dimension.axes,
                               [&](std::size_t axis) { return !keeps_data(axes_[axis].key); });
  });
}

std::size_t Grid::swept_axis(const Field& name) const {
  std::vector<std::string> names;
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].is_swept()) {
      names.push_back(axes_[i].field.key);
      indices.push_back(i);
    }
  }
  return indices[name.choose(names, "axis: this benchmark gives no list or range for that key")];
}

/// Moves the group's axes into the dimension of the one written first, leaving the others' empty.
void Grid::join(const std::vector<Field>& group) {
  std::vector<std::size_t> members;
  for (const Field& name : group) {
    const std::size_t axis = swept_axis(name);
    if (dimensions_[axis].axes.size() != 1) {
      name.refuse("this axis is named twice");
    }
    dimensions_[axis].axes.clear();
    members.push_back(axis);
    if (const std::size_t first = members.front(); dimensions_[axis].size != dimensions_[first].size) {
      name.refuse(fmt::format("the axes differ in length: {} has {} values and {} has {}",
                              axes_[first].field.key, dimensions_[first].size, axes_[axis].field.key,
                              dimensions_[axis].size));
    }
  }
  dimensions_[std::ranges::min(members)].axes = members;
}

std::optional<std::size_t> Grid::axis_for(std::string_view key) const {
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].field.key == key) {
      return i;
    }
  }
  const std::optional<Key> known = find_key(*description_, key);
  const std::optional<Key> whole = known ? known->whole() : std::nullopt;
  return whole ? axis_for(whole->name()) : std::nullopt;
}

std::uint64_t Grid::size() const {
  std::uint64_t size = 1;
  for (const Dimension& dimension : dimensions_) {
    size = std::min(size * dimension.size, max_cases + 1);
  }
  return size;
}

Grid::Point Grid::point(std::uint64_t index) const {
  Point point(axes_.size());
  for (const Dimension& dimension : std::views::reverse(dimensions_)) {
    for (const std::size_t axis : dimension.axes) {
      point[axis] = index % dimension.size;
    }
    index /= dimension.size;
  }
  return point;
}

}  // namespace opsweep::reader
