#include "harness/advice/cost_model.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "harness/advice/knapsack.hpp"

namespace opsweep::advice {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr std::array kEncodings{Encoding::plain, Encoding::packed};
/// The smallest columns, up to this share of all bytes, are not worth trials of their own.
constexpr double kSmallShare = 0.02;
/// Filling all the memory must gain this share of the time. Less would be noise.
constexpr double kMinGain = 0.01;

enum Place : u8 { kOnGpu, kInPlace, kCopied };

}  // namespace

u64 CostModel::Unit::Encoded::all_bytes() const {
  u64 all = 0;
  for (const auto& [column, own] : bytes) all += own;
  return all;
}

CostModel::CostModel(const std::vector<Task>& tasks, const Measure& measure) {
  form_units(tasks);
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    for (const Encoding encoding : kEncodings) measure_task(tasks[index], index, encoding, measure);
  }
}

void CostModel::form_units(const std::vector<Task>& tasks) {
  std::map<std::string, u64> bytes;
  std::set<std::pair<std::string, std::size_t>> seen;
  u64 all = 0;
  for (const Task& task : tasks) {
    for (const auto& [name, data, plain_bytes] : task.columns) {
      if (!seen.emplace(name, data).second) continue;
      bytes[name] += plain_bytes;
      all += plain_bytes;
    }
  }
  std::vector<std::pair<std::string, u64>> by_size(bytes.begin(), bytes.end());
  std::ranges::stable_sort(by_size, {}, [](const auto& column) { return column.second; });
  u64 so_far = 0;
  for (const auto& [name, own] : by_size) {
    so_far += own;
    if (units_.empty() || static_cast<double>(so_far) > kSmallShare * static_cast<double>(all))
      units_.emplace_back();
    units_.back().columns.push_back(name);
  }
}

void CostModel::measure_task(const Task& task, std::size_t index, Encoding encoding, const Measure& measure) {
  const auto all_in = [&](Place place) { return Trial{index, everywhere({kPlacements[place], encoding})}; };
  const auto wholes = measure({all_in(kOnGpu), all_in(kCopied)});
  // The other columns stay in GPU memory, if they fit, where they disturb a trial least.
  const Place background = wholes[0] ? kOnGpu : kCopied;
  const std::optional<Measured>& base = wholes[0] ? wholes[0] : wholes[1];
  if (wholes[0] && encoding == Encoding::plain)
    working_bytes_ = std::max(working_bytes_, wholes[0]->working_bytes);

  std::vector<Trial> trials;
  std::vector<std::pair<Unit::Encoded*, u64>> read;
  u64 all_bytes = 0;
  for (Unit& unit : units_) {
    Unit::Encoded& encoded = unit.encoded.at(static_cast<int>(encoding));
    Trial trial = all_in(background);
    std::optional<u64> bytes;
    for (const auto& [name, data, plain_bytes] : task.columns) {
      if (std::ranges::count(unit.columns, name) == 0) continue;
      bytes = bytes.value_or(0) +
              (encoded.bytes[{name, data}] = base ? base->stored_bytes.at(name) : plain_bytes);
      trial.layout.at(name).placement = kPlacements[kInPlace];
    }
    if (!bytes) continue;
    if (!base) {
      encoded.ms.fill(kNever);
      continue;
    }
    trials.push_back(std::move(trial));
    read.emplace_back(&encoded, *bytes);
    all_bytes += *bytes;
  }

  const auto in_place = measure(trials);
  for (std::size_t i = 0; i < read.size(); ++i) {
    const auto [encoded, bytes] = read[i];
    // With all columns alike, each is charged by its bytes.
    const double share = static_cast<double>(bytes) / static_cast<double>(std::max<u64>(all_bytes, 1));
    const double on_gpu = wholes[0] ? share * wholes[0]->ms : 0;
    const std::optional<Measured>& own = in_place[i];
    encoded->ms[kOnGpu] += on_gpu;
    encoded->ms[kCopied] += wholes[1] ? share * wholes[1]->ms : kNever;
    encoded->ms[kInPlace] += own && base ? std::max(on_gpu, own->ms - (1 - share) * base->ms) : kNever;
  }
}

Layout CostModel::everywhere(const Storage& storage) const {
  Layout layout;
  for (const Unit& unit : units_) {
    for (const std::string& column : unit.columns) layout[column] = storage;
  }
  return layout;
}

Layout CostModel::best_layout(u64 capacity, std::span<const Placement> on_host) const {
  std::vector<Storage> storages;
  std::vector<std::vector<Option>> options(units_.size());
  for (const Encoding encoding : kEncodings) {
    for (std::size_t place = 0; place < kPlacements.size(); ++place) {
      if (place != kOnGpu && std::ranges::count(on_host, kPlacements.at(place)) == 0) continue;
      storages.push_back({kPlacements.at(place), encoding});
      for (std::size_t i = 0; i < units_.size(); ++i) {
        const Unit::Encoded& encoded = units_[i].encoded.at(static_cast<int>(encoding));
        options[i].push_back({place == kOnGpu ? encoded.all_bytes() : 0, encoded.ms.at(place)});
      }
    }
  }
  const auto cheapest = [&] {
    const std::vector<std::size_t> picks = cheapest_choice(options, capacity);
    Layout layout;
    for (std::size_t i = 0; i < units_.size(); ++i) {
      for (const std::string& column : units_[i].columns) layout[column] = storages[picks[i]];
    }
    return layout;
  };
  const double ms_per_byte = kMinGain * ms(cheapest()) / static_cast<double>(std::max<u64>(capacity, 1));
  for (std::vector<Option>& of_unit : options) {
    for (Option& option : of_unit)
      option.ms += option.bytes != 0 ? ms_per_byte * static_cast<double>(option.bytes) : 0;
  }
  return cheapest();
}

double CostModel::ms(const Layout& layout) const {
  double all = 0;
  for (const Unit& unit : units_) {
    const auto& [placement, encoding] = layout.at(unit.columns.front());
    all += unit.encoded.at(static_cast<int>(encoding))
               .ms.at(std::ranges::find(kPlacements, placement) - kPlacements.begin());
  }
  return all;
}

double CostModel::ms_on_gpu(Layout layout) const {
  for (auto& [column, storage] : layout) storage.placement = placements::device;
  return ms(layout);
}

u64 CostModel::resident_bytes(const Layout& layout) const {
  u64 all = 0;
  for (const Unit& unit : units_) {
    const auto& [placement, encoding] = layout.at(unit.columns.front());
    all += placement == placements::device ? unit.encoded.at(static_cast<int>(encoding)).all_bytes() : 0;
  }
  return all;
}

}  // namespace opsweep::advice
