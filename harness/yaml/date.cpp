#include "harness/yaml/date.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>

#include "harness/core/errors.hpp"

namespace opsweep::reader {
namespace {

/// Text with each run of digits taken out, and a `9` in its place.
struct Fields {
  std::string shape;
  std::array<std::string_view, 7> digits{};

  explicit Fields(std::string_view text) {
    for (std::size_t count = 0; !text.empty();) {
      const std::string_view run = text.substr(0, text.find_first_not_of("0123456789"));
      if (!run.empty() && count < digits.size()) digits[count++] = run;
      shape += run.empty() ? text.front() : '9';
      text.remove_prefix(std::max<std::size_t>(run.size(), 1));
    }
  }

  /// 0 for a field that is left out, and -1 for one that is too long.
  [[nodiscard]] int number(std::size_t index, std::size_t max_digits) const {
    return digits[index].size() > max_digits ? -1 : std::stoi('0' + std::string(digits[index]));
  }
};

}  // namespace

std::optional<Decimal> parse_moment(std::string_view text) {
  const Fields fields(text);
  const std::string date = fields.shape.substr(0, 5);
  if (date != "9-9-9" && date != "9/9/9" && date != "9.9.9") return std::nullopt;
  const std::chrono::year_month_day day(std::chrono::year(fields.number(0, 4)),
                                        std::chrono::month(fields.number(1, 2)),
                                        std::chrono::day(fields.number(2, 2)));
  if (fields.digits[0].size() != 4) throw InputError("write a date with its year first, as 1994-01-31");
  if (!day.ok()) throw InputError("there is no such day; write a date as 1994-01-31");

  std::string time = fields.shape.substr(5);
  if (time.starts_with('T')) time.front() = ' ';
  if (time.ends_with('Z')) time.pop_back();
  constexpr int kMaxPlaces = 9;
  const std::array parts{fields.number(3, 2), fields.number(4, 2), fields.number(5, 2),
                         fields.number(6, kMaxPlaces)};
  const auto [hour, minute, second, fraction] = parts;
  if ((!time.empty() && time != " 9:9" && time != " 9:9:9" && time != " 9:9:9.9") || hour > 23 ||
      minute > 59 || second > 59 || std::ranges::min(parts) < 0) {
    throw InputError("write a time after its date and in UTC, as 1994-01-31 22:30:05.25");
  }
  const Int128 days = std::chrono::sys_days(day).time_since_epoch().count();
  const Decimal seconds{.digits = days * kSecondsInADay + (hour * 3600 + minute * 60 + second)};
  const int unit = -static_cast<int>(fields.digits[6].size());
  return Decimal{.digits = *seconds.in_units_of(unit) + fraction, .exponent = unit};
}

}  // namespace opsweep::reader
