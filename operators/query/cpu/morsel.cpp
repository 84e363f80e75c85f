#include "operators/query/cpu/morsel.hpp"
#include "ptx/pipeline.hpp"

#include <algorithm>
#include <numeric>

namespace opsweep::query {
namespace {

/// Calls `use` with the address as that of signed integers of so many bytes.
template <class Use>
void with_type(const void* values, int bytes, Use use) {
  if (bytes == 1) return use(static_cast<const i8*>(values));
  if (bytes == 2) return use(static_cast<const i16*>(values));
  if (bytes == 4) return use(static_cast<const i32*>(values));
  use(static_cast<const i64*>(values));
}

KeyBitmap bitmap_of(const HostTables& tables, std::size_t joined) {
  const JoinLayout& join = tables.layout.joins[joined];
  return {reinterpret_cast<u32*>(tables.indexes + join.first_word),
          tables.query.pipelines[joined].key.bounds.low, static_cast<u32>(join.size)};
}

KeyRows hash_table_of(const HostTables& tables, std::size_t joined) {
  const JoinLayout& join = tables.layout.joins[joined];
  return {reinterpret_cast<KeyRows::Slot*>(tables.indexes + join.first_word), join.size};
}

}  // namespace

/// A vector that is the morsel's again when this goes.
class Morsel::Scratch {
 public:
  explicit Scratch(Morsel& morsel) : morsel_(morsel) {
    if (morsel.scratch_.size() == morsel.scratch_in_use_) morsel.scratch_.emplace_back();
    values = morsel.scratch_[morsel.scratch_in_use_++].data();
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { --morsel_.scratch_in_use_; }

  i64* values;

 private:
  Morsel& morsel_;
};

Morsel::Morsel(const HostTables& tables, std::size_t pipeline)
    : tables_(tables), pipeline_(pipeline), positions_(tables.query.pipelines.size()) {}

template <class Use>
void Morsel::with_values(const Term& term, Use use) {
  if (term.op == Term::Op::field && tables_.query.fields[term.value].pipeline == pipeline_) {
    return with_type(
        tables_.columns[term.value], tables_.query.fields[term.value].stored->column.value_bytes(),
        [&](const auto* column) {
          use([column = column + first_row_, live = live_.data()](u32 k) -> i64 { return column[live[k]]; });
        });
  }
  const Scratch scratch(*this);
  evaluate(term, scratch.values);
  use([values = scratch.values](u32 k) { return values[k]; });
}

template <class Use>
void Morsel::with_truths(const Term& condition, Use use) {
  if (condition.op != Term::Op::within)
    return with_values(condition, [&](auto value) { use([=](u32 k) { return value(k) != 0; }); });
  const std::vector<Range>& ranges = condition.ranges;
  const auto low = static_cast<u64>(ranges.front().low);
  const u64 span = static_cast<u64>(ranges.back().high) - low;
  with_values(condition.operands[0], [&](auto value) {
    if (ranges.size() == 1) return use([=](u32 k) { return value(k) - low <= span; });
    use([&ranges, value](u32 k) {
      // A search with no branch that the values decide.
      const i64 sought = value(k);
      const Range* first = ranges.data();
      for (std::size_t count = ranges.size(); count > 1; count -= count / 2)
        first += first[count / 2].low <= sought ? count / 2 : 0;
      return static_cast<u64>(sought) - first->low <= static_cast<u64>(first->high) - first->low;
    });
  });
}

template <class Holds>
void Morsel::keep(Holds holds) {
  u32 kept = 0;
  for (u32 k = 0, count = count_; k < count; ++k) {
    const bool is_kept = holds(k);
    live_[kept] = live_[k];
    kept += is_kept ? 1 : 0;
  }
  count_ = kept;
}

template <class Combine>
void Morsel::fold(const Term& term, i64* values, Combine combine) {
  evaluate(term.operands[0], values);
  for (const Term& operand : std::span(term.operands).subspan(1)) {
    const auto with = [&](auto value) {
      for (u32 k = 0, count = count_; k < count; ++k)
        values[k] = static_cast<i64>(combine(values[k], value(k)));
    };
    operand.op == Term::Op::constant ? with([value = operand.value](u32 /*k*/) { return value; })
                                     : with_values(operand, with);
  }
}

void Morsel::read_field(std::size_t field, i64* values) const {
  const Query& query = tables_.query;
  const u32 count = count_;
  if (const std::optional<std::size_t> carrier = query.carrier(field, pipeline_)) {
    const std::size_t array = tables_.layout.carried_index(query, *carrier, field);
    return with_type(tables_.carried[array], tables_.layout.carried[array].value_bytes,
                     [&](const auto* carried) {
                       for (u32 k = 0; k < count; ++k)
                         values[k] = i64{carried[positions_[*carrier][live_[k]]]};
                     });
  }
  with_type(tables_.columns[field], query.fields[field].stored->column.value_bytes(),
            [&](const auto* column) {
              column += first_row_;
              for (u32 k = 0; k < count; ++k) values[k] = i64{column[live_[k]]};
            });
}

void Morsel::evaluate(const Term& term, i64* values) {
  const u32 count = count_;
  const auto map = [&](auto change) {
    evaluate(term.operands[0], values);
    std::transform(values, values + count, values, change);
  };
  switch (term.op) {
    case Term::Op::field:
      return read_field(term.value, values);
    case Term::Op::constant:
      return void(std::fill_n(values, count, term.value));
    case Term::Op::add:
      return fold(term, values, std::plus<u64>{});
    case Term::Op::subtract:
      return fold(term, values, std::minus<u64>{});
    case Term::Op::multiply:
      return fold(term, values, std::multiplies<u64>{});
    case Term::Op::shift_right:
      return map([bits = term.value](i64 value) { return value >> bits; });
    case Term::Op::low_bits:
      return map([mask = term.bounds.high](i64 value) { return value & mask; });
    case Term::Op::less:
      return fold(term, values, std::less{});
    case Term::Op::equal:
      return fold(term, values, std::equal_to{});
    case Term::Op::within:
      return with_truths(term, [&](auto holds) {
        for (u32 k = 0; k < count; ++k) values[k] = holds(k) ? 1 : 0;
      });
    case Term::Op::recode:
      return map([&](i64 code) { return term.codes[code]; });
    case Term::Op::all:
      return fold(term, values, std::bit_and{});
    case Term::Op::any:
      return fold(term, values, std::bit_or{});
    case Term::Op::negation:
      return map([](i64 truth) { return truth ^ 1; });
    case Term::Op::choice: {
      const Scratch truths(*this);
      evaluate(term.operands[0], truths.values);
      evaluate(term.operands[2], values);
      return with_values(term.operands[1], [&](auto if_true) {
        for (u32 k = 0; k < count; ++k) values[k] = truths.values[k] != 0 ? if_true(k) : values[k];
      });
    }
  }
}

void Morsel::join(const Step& step) {
  const std::size_t joined = *step.joined;
  u32* positions = positions_[joined].data();
  with_values(step.term, [&](auto key) {
    if (tables_.layout.joins[joined].is_bitmap) {
      return keep([&, bitmap = bitmap_of(tables_, joined)](u32 k) {
        return bitmap.has(positions[live_[k]] = bitmap.position(key(k)));
      });
    }
    const KeyRows table = hash_table_of(tables_, joined);
    for (u32 k = 0; k < count_; ++k) __builtin_prefetch(&table.slots[table.home(key(k))]);
    keep([&](u32 k) {
      KeyRows::Cursor cursor = table.start(key(k));
      return table.next(key(k), cursor, positions[live_[k]]);
    });
  });
}

void Morsel::pass(u64 first_row, u32 rows) {
  first_row_ = first_row;
  count_ = rows;
  std::iota(live_.begin(), live_.end(), u16{0});
  for (const Step& step : tables_.query.pipelines[pipeline_].steps) {
    step.joined ? join(step) : with_truths(step.term, [&](auto holds) { keep(holds); });
  }
}

void Morsel::insert() {
  const Pipeline& pipeline = tables_.query.pipelines[pipeline_];
  const Scratch scratch(*this);
  const i64* values = scratch.values;
  u32* positions = positions_[pipeline_].data();
  evaluate(pipeline.key, scratch.values);
  if (tables_.layout.joins[pipeline_].is_bitmap) {
    const KeyBitmap bitmap = bitmap_of(tables_, pipeline_);
    KeyBitmap::Writer writer(bitmap);
    for (u32 k = 0; k < count_; ++k) writer.add(positions[k] = bitmap.position(values[k]));
    writer.flush();
  } else {
    const KeyRows table = hash_table_of(tables_, pipeline_);
    for (u32 k = 0; k < count_; ++k) table.insert_unique(values[k], positions[k] = first_row_ + live_[k]);
  }
  for (const std::size_t field : pipeline.carried) {
    read_field(field, scratch.values);
    const std::size_t array = tables_.layout.carried_index(tables_.query, pipeline_, field);
    with_type(tables_.carried[array], tables_.layout.carried[array].value_bytes,
              [&]<class T>(const T* /*carried*/) {
                for (u32 k = 0; k < count_; ++k)
                  static_cast<T*>(tables_.carried[array])[positions[k]] = static_cast<T>(values[k]);
              });
  }
}

}  // namespace opsweep::query
