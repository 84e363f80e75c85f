#include "operators/query/gpu/term_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "harness/core/nearest_word.hpp"
#include "ptx/key_bitmap.hpp"

namespace opsweep::query {
namespace {

/// Letters and digits with single underscores between them, and a number if `taken` has that already.
std::string fresh_name(const std::string& written, std::set<std::string>& taken) {
  std::string stem;
  for (const char letter : lower_case(written).substr(0, 60)) {
    const bool is_plain =
        (letter >= 'a' && letter <= 'z') || (!stem.empty() && letter >= '0' && letter <= '9');
    if (is_plain || (!stem.empty() && stem.back() != '_')) stem += is_plain ? letter : '_';
  }
  if (stem.ends_with('_')) stem.pop_back();
  if (stem.empty()) stem = "unnamed";
  std::string name = stem;
  for (int number = 2; !taken.insert(name).second; ++number) name = stem + std::to_string(number);
  return name;
}

}  // namespace

TermWriter::TermWriter(const Query& query) {
  std::set<std::string> tables;
  for (const Pipeline& pipeline : query.pipelines) table_names_.push_back(fresh_name(pipeline.alias, tables));
  // No keyword, macro or name of our own ends in an underscore.
  std::set<std::string> columns;
  for (const Field& field : query.fields)
    field_names_.push_back(fresh_name(field.stored->column.name, columns) + '_');
}

std::string TermWriter::operand(const Term& term) {
  const bool is_atom = term.op == Term::Op::field || term.op == Term::Op::recode ||
                       (term.op == Term::Op::constant && term.value >= 0);
  return is_atom ? source(term) : fmt::format("({})", source(term));
}

std::string TermWriter::source(const Term& term) {
  const auto listed = [&](std::string_view sign) {
    std::string text = operand(term.operands[0]);
    for (const Term& next : std::span(term.operands).subspan(1))
      text += fmt::format(" {} {}", sign, operand(next));
    return text;
  };
  const auto arithmetic = [&](std::string_view sign) {
    if (fits_32_bits(term.bounds)) return listed(sign);
    const std::string left = source(term.operands[0]);
    const std::string right = operand(term.operands[1]);
    return term.bounds == Range() ? fmt::format("i64(u64({}) {} {})", left, sign, right)
                                  : fmt::format("i64({}) {} {}", left, sign, right);
  };
  switch (term.op) {
    case Term::Op::field:
      return field_names_[term.value] + "[i]";
    case Term::Op::constant:
      return literal_source(term.value);
    case Term::Op::add:
      return arithmetic("+");
    case Term::Op::subtract:
      return arithmetic("-");
    case Term::Op::multiply:
      return arithmetic("*");
    case Term::Op::shift_right:
      return fmt::format("i64({}) >> {}", source(term.operands[0]), term.value);
    case Term::Op::low_bits:
      return fmt::format("i64({}) & {:#x}LL", source(term.operands[0]), term.bounds.high);
    case Term::Op::less:
      return listed("<");
    case Term::Op::equal:
      return listed("==");
    case Term::Op::within:
      return membership(term);
    case Term::Op::recode: {
      std::vector<std::string> codes(term.codes.size());
      std::ranges::transform(term.codes, codes.begin(), literal_source);
      const std::string index = source(term.operands[0]);
      return fmt::format("{}[{}]", add_array("i32", codes), index);
    }
    case Term::Op::all:
      return listed("&");
    case Term::Op::any:
      return listed("|");
    case Term::Op::negation:
      return fmt::format("!{}", operand(term.operands[0]));
    case Term::Op::choice: {
      const std::string condition = operand(term.operands[0]);
      const std::string if_true = operand(term.operands[1]);
      return fmt::format("{} ? {} : {}", condition, if_true, operand(term.operands[2]));
    }
  }
  return {};
}

std::string TermWriter::membership(const Term& term) {
  constexpr std::size_t kMaxComparedRanges = 4;
  constexpr i128 kMaxBitmapKeys = 1 << 22;
  const std::string value = operand(term.operands[0]);
  const Range span{term.ranges.front().low, term.ranges.back().high};
  std::vector<std::string> items;
  if (term.ranges.size() > kMaxComparedRanges && span.count() <= kMaxBitmapKeys) {
    const auto size = static_cast<u32>(span.count());
    std::vector<u32> words(KeyBitmap::words_for(size));
    KeyBitmap::Writer writer({words.data(), span.low, size});
    for (const Range& range : term.ranges) {
      for (i64 bit = range.low - span.low; bit <= range.high - span.low; ++bit) writer.add(bit);
    }
    writer.flush();
    for (const u32 word : words) items.push_back(fmt::format("{:#x}", word));
    return fmt::format("KeyBitmap{{{}, {}, {}}}.contains({})", add_array("u32", items),
                       literal_source(span.low), size, value);
  }
  if (term.ranges.size() > kMaxComparedRanges) {
    for (const auto& [low, high] : term.ranges)
      items.push_back(fmt::format("{{{}, {}}}", literal_source(low), literal_source(high)));
    return fmt::format("is_in_any({}, {})", add_array("Between<i64>", items), value);
  }
  std::string tests;
  for (const auto& [low, high] : term.ranges) {
    const std::string test = low == high ? fmt::format("{} == {}", value, literal_source(low))
                                         : fmt::format("({0} >= {1}) & ({0} <= {2})", value,
                                                       literal_source(low), literal_source(high));
    if (term.ranges.size() == 1) return test;
    tests += fmt::format("{}({})", tests.empty() ? "" : " | ", test);
  }
  return tests;
}

std::string TermWriter::add_array(std::string_view type, const std::vector<std::string>& items) {
  constexpr std::size_t kItemsInLine = 8;
  std::string name = fmt::format("array{}", ++array_count_);
  arrays_ += fmt::format("__device__ {} {}[] = {{", type, name);
  for (std::size_t i = 0; i < items.size(); ++i)
    arrays_ += fmt::format("{}{},", i % kItemsInLine == 0 ? "\n    " : " ", items[i]);
  arrays_ += "\n};\n\n";
  return name;
}

std::string integer_type(int bytes) { return fmt::format("i{}", 8 * bytes); }

std::string literal_source(i64 value) {
  return value == Range().low ? "(-9223372036854775807 - 1)" : std::to_string(value);
}

bool fits_32_bits(const Range& range) { return bytes_for(range.low, range.high) <= 4; }

std::string comment_text(std::string text) {
  constexpr std::size_t kMaxLetters = 100;
  if (text.size() > kMaxLetters) text.replace(kMaxLetters, std::string::npos, "...");
  std::ranges::replace_if(
      text, [](char letter) { return letter < ' ' || letter > '~' || letter == '\\'; }, '?');
  return text;
}

}  // namespace opsweep::query
