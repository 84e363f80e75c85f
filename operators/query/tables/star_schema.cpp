// The tables of the Star Schema Benchmark, without the free text that no dictionary could hold. They have the
// widths that `opsweep import` gives the same tables.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <set>

#include "harness/relation/star_row.hpp"
#include "operators/query/tables/catalog.hpp"

namespace opsweep::query {
namespace {

using Words = std::vector<std::string>;

Words words_in(std::string_view list) {
  Words words(1);
  for (const char letter : list) letter == ',' ? void(words.emplace_back()) : words.back().push_back(letter);
  return words;
}

Words numbers(int first, int last) {
  Words words;
  for (int number = first; number <= last; ++number) words.push_back(std::to_string(number));
  return words;
}

/// Each start with each ending.
Words operator*(const Words& starts, const Words& endings) {
  Words words;
  for (const std::string& start : starts) {
    for (const std::string& ending : endings) words.push_back(start + ending);
  }
  return words;
}

Dictionary dictionary_of(const Words& words) {
  const std::set<std::string> distinct(words.begin(), words.end());
  return std::make_shared<const Words>(distinct.begin(), distinct.end());
}

/// Adds generated columns to a table.
class TableMaker {
 public:
  TableMaker(Catalog& catalog, const std::string& name, u64 rows, u64 seed)
      : table_(catalog.tables.emplace_back(name, rows)), seed_(seed) {}

  void key(const std::string& name) {
    add(name, {.pattern = Pattern::row_number}, {1, static_cast<i64>(table_.rows()), true});
  }
  void drawn(const std::string& name, u32 stream, i64 min, i64 max, const Words& words = {}) {
    add(name, {.pattern = Pattern::bounded, .stream = stream, .base = Choices::between(min, max)},
        {min, max, false}, words);
  }
  /// Columns of one stream divide the same draw more or less finely, so sorted words make a hierarchy.
  void drawn(const std::string& name, u32 stream, const Words& words) {
    drawn(name, stream, 0, std::ssize(words) - 1, words);
  }
  void derived(const std::string& name, StarColumn column, u64 keys, i64 min, i64 max,
               const Words& words = {}) {
    add(name, {.pattern = Pattern::star_schema, .stream = static_cast<u32>(column), .distinct_keys = keys},
        {min, max, false}, words);
  }

  void places(const std::string& prefix, u32 stream, StarColumn region) {
    const Words nations = words_in(
        "ALGERIA,ARGENTINA,BRAZIL,CANADA,CHINA,EGYPT,ETHIOPIA,FRANCE,GERMANY,INDIA,INDONESIA,IRAN,IRAQ,JAPAN,"
        "JORDAN,KENYA,MOROCCO,MOZAMBIQUE,PERU,ROMANIA,RUSSIA,SAUDI ARABIA,UNITED KINGDOM,UNITED STATES,"
        "VIETNAM");
    Words stems = nations;
    for (std::string& stem : stems) stem.resize(9, ' ');
    drawn(prefix + "city", stream, stems * numbers(0, 9));
    drawn(prefix + "nation", stream, nations);
    derived(prefix + "region", region, 0, 0, 4, words_in("AFRICA,AMERICA,ASIA,EUROPE,MIDDLE EAST"));
  }

 private:
  void add(const std::string& name, Recipe recipe, Statistics statistics, const Words& words = {}) {
    recipe.rows = table_.rows();
    recipe.seed = seed_;
    recipe.value_bytes = std::max(bytes_for(statistics.min, statistics.max), words.empty() ? 4 : 1);
    StoredColumn stored{
        Column(recipe, {words.empty() ? LogicalType::Kind::integer : LogicalType::Kind::text})};
    stored.column.statistics = statistics;
    if (!words.empty()) stored.dictionary = dictionary_of(words);
    table_.add(name, [stored] { return stored; });
  }

  Table& table_;
  u64 seed_;
};

StoredColumn listed_column(std::vector<i64> values, const Dictionary& dictionary) {
  const auto source = std::make_shared<ColumnSource>(ColumnSource::from_values(std::move(values)));
  const Statistics statistics = source->statistics();
  if (dictionary) source->type.kind = LogicalType::Kind::text;
  StoredColumn stored{Column(*source, dictionary ? bytes_for(0, statistics.max) : 4), dictionary, {}, source};
  stored.column.statistics = statistics;
  return stored;
}

struct Day {
  i64 year;
  i64 month;
  i64 of_month;
  i64 of_year;
  i64 of_week;  ///< From 1 for Sunday.
  bool ends_month;
};

void add_dates(Catalog& catalog) {
  using namespace std::chrono;
  std::vector<Day> days;
  for (sys_days day = 1992y / 1 / 1; day < sys_days(1999y / 1 / 1); ++day) {
    const year_month_day date(day);
    days.push_back({int{date.year()}, unsigned{date.month()}, unsigned{date.day()},
                    (day - sys_days(date.year() / 1 / 0)).count(), weekday(day).c_encoding() + 1,
                    date == date.year() / date.month() / last});
  }
  Table& table = catalog.tables.emplace_back("date", days.size());
  const auto number = [&](const char* name, const std::function<i64(const Day&)>& of) {
    std::vector<i64> values(days.size());
    std::ranges::transform(days, values.begin(), of);
    table.add(name, [values] { return listed_column(values, nullptr); });
  };
  const auto text = [&](const char* name, const std::function<std::string(const Day&)>& of) {
    Words words(days.size());
    std::ranges::transform(days, words.begin(), of);
    table.add(name, [words] {
      const Dictionary dictionary = dictionary_of(words);
      std::vector<i64> codes;
      for (const std::string& word : words)
        codes.push_back(std::ranges::lower_bound(*dictionary, word) - dictionary->begin());
      return listed_column(codes, dictionary);
    });
  };
  const Words months =
      words_in("January,February,March,April,May,June,July,August,September,October,November,December");
  const Words weekdays = words_in("Sunday,Monday,Tuesday,Wednesday,Thursday,Friday,Saturday");
  const Words seasons =
      words_in("Winter,Winter,Winter,Spring,Summer,Summer,Summer,Summer,Fall,Fall,Christmas,Christmas");
  const std::set<i64> holidays{101, 220, 420, 520, 720, 820, 920, 1020, 1120, 1224};
  number("d_datekey", [](const Day& d) { return d.year * 10'000 + d.month * 100 + d.of_month; });
  text("d_dayofweek", [&](const Day& d) { return weekdays[d.of_week - 1]; });
  text("d_month", [&](const Day& d) { return months[d.month - 1]; });
  number("d_year", &Day::year);
  number("d_yearmonthnum", [](const Day& d) { return d.year * 100 + d.month; });
  text("d_yearmonth",
       [&](const Day& d) { return months[d.month - 1].substr(0, 3) + std::to_string(d.year); });
  number("d_daynuminweek", &Day::of_week);
  number("d_daynuminmonth", &Day::of_month);
  number("d_daynuminyear", &Day::of_year);
  number("d_monthnuminyear", &Day::month);
  number("d_weeknuminyear", [](const Day& d) { return d.of_year / 7 + 1; });
  text("d_sellingseason", [&](const Day& d) { return seasons[d.month - 1]; });
  number("d_lastdayinweekfl", [](const Day& d) { return d.of_week == 7; });
  number("d_lastdayinmonthfl", &Day::ends_month);
  number("d_holidayfl", [&](const Day& d) { return holidays.contains(d.month * 100 + d.of_month); });
  number("d_weekdayfl", [](const Day& d) { return d.of_week != 1 && d.of_week != 7; });
}

void add_parts(TableMaker part, u32 stream) {
  const Words makers = Words{"MFGR#"} * numbers(1, 5);
  part.key("p_partkey");
  part.drawn("p_mfgr", stream, makers);
  part.drawn("p_category", stream, makers * numbers(1, 5));
  part.drawn("p_brand1", stream, makers * numbers(1, 5) * numbers(1, 40));
  part.drawn(
      "p_color", stream + 1,
      words_in("almond,antique,aquamarine,azure,beige,bisque,black,blanched,blue,blush,brown,burlywood,"
               "burnished,chartreuse,chiffon,chocolate,coral,cornflower,cornsilk,cream,cyan,dark,deep,dim,"
               "dodger,drab,firebrick,floral,forest,frosted,gainsboro,ghost,goldenrod,green,grey,honeydew,"
               "hot,indian,ivory,khaki,lace,lavender,lawn,lemon,light,lime,linen,magenta,maroon,medium,"
               "metallic,midnight,mint,misty,moccasin,navajo,navy,olive,orange,orchid,pale,papaya,peach,"
               "peru,pink,plum,powder,puff,purple,red,rose,rosy,royal,saddle,salmon,sandy,seashell,"
               "sienna,sky,slate,smoke,snow,spring,steel,tan,thistle,tomato,turquoise,violet,wheat,white,"
               "yellow"));
  part.drawn("p_type", stream + 2,
             words_in("STANDARD ,SMALL ,MEDIUM ,LARGE ,ECONOMY ,PROMO ") *
                 words_in("ANODIZED ,BURNISHED ,PLATED ,POLISHED ,BRUSHED ") *
                 words_in("TIN,NICKEL,BRASS,STEEL,COPPER"));
  part.drawn("p_size", stream + 3, 1, 50);
  part.drawn("p_container", stream + 4,
             words_in("SM ,LG ,MED ,JUMBO ,WRAP ") * words_in("CASE,BOX,BAG,JAR,PKG,PACK,CAN,DRUM"));
}

Catalog make_star_schema(double scale_factor, u64 seed) {
  const auto scaled = [](double factor, u64 rows) { return std::max<u64>(share_of_rows(factor, rows), 1); };
  const u64 rows = share_of_rows(scale_factor, 6'000'000);
  const u64 customers = scaled(scale_factor, 30'000);
  const u64 suppliers = scaled(scale_factor, 2000);
  const u64 parts =
      scaled(scale_factor < 1 ? scale_factor : std::floor(1 + std::log2(scale_factor)), 200'000);
  constexpr i64 kMinPrice = 90'000;
  constexpr i64 kMaxPrice = 209'900;
  constexpr u32 kLastDay = StarRow::kOrderDays - 1;

  Catalog catalog;
  TableMaker lineorder(catalog, "lineorder", rows, seed);
  lineorder.derived("lo_orderkey", StarColumn::order_key, 0, 1, StarRow::order_key(rows / 28 * 7 + 6));
  lineorder.derived("lo_linenumber", StarColumn::line_number, 0, 1, 7);
  lineorder.derived("lo_custkey", StarColumn::customer_key, customers, 1, customers);
  lineorder.derived("lo_partkey", StarColumn::part_key, parts, 1, parts);
  lineorder.drawn("lo_suppkey", 1, 1, suppliers);
  lineorder.derived("lo_orderdate", StarColumn::order_date, 0, StarRow::date_key(0),
                    StarRow::date_key(kLastDay));
  lineorder.derived("lo_orderpriority", StarColumn::order_priority, 0, 0, 4,
                    words_in("1-URGENT,2-HIGH,3-MEDIUM,4-NOT SPECIFIED,5-LOW"));
  lineorder.drawn("lo_shippriority", 2, 0, 0);
  lineorder.derived("lo_quantity", StarColumn::quantity, parts, 1, 50);
  lineorder.derived("lo_extendedprice", StarColumn::extended_price, parts, kMinPrice, 50 * kMaxPrice);
  lineorder.derived("lo_ordtotalprice", StarColumn::order_total_price, parts, kMinPrice * 9 / 10,
                    kMaxPrice * 50 * 7 * 108 / 100);
  lineorder.derived("lo_discount", StarColumn::discount, parts, 0, 10);
  lineorder.derived("lo_revenue", StarColumn::revenue, parts, kMinPrice * 9 / 10, 50 * kMaxPrice);
  lineorder.derived("lo_supplycost", StarColumn::supply_cost, parts, kMinPrice * 6 / 10, kMaxPrice * 6 / 10);
  lineorder.derived("lo_tax", StarColumn::tax, parts, 0, 8);
  lineorder.derived("lo_commitdate", StarColumn::commit_date, parts, StarRow::date_key(30),
                    StarRow::date_key(kLastDay + 90));
  lineorder.drawn("lo_shipmode", 3, words_in("REG AIR,AIR,RAIL,SHIP,TRUCK,MAIL,FOB"));

  TableMaker customer(catalog, "customer", customers, seed);
  customer.key("c_custkey");
  customer.places("c_", StarRow::kCustomerPlaces, StarColumn::customer_region);
  customer.drawn("c_mktsegment", 4, words_in("AUTOMOBILE,BUILDING,FURNITURE,MACHINERY,HOUSEHOLD"));

  TableMaker supplier(catalog, "supplier", suppliers, seed);
  supplier.key("s_suppkey");
  supplier.places("s_", StarRow::kSupplierPlaces, StarColumn::supplier_region);

  add_parts({catalog, "part", parts, seed}, 5);
  add_dates(catalog);
  return catalog;
}

}  // namespace

const Catalog& star_schema(double scale_factor, u64 seed) {
  static std::mutex mutex;
  static std::map<std::pair<double, u64>, Catalog> catalogs;
  const std::scoped_lock lock(mutex);
  const std::pair key{scale_factor, seed};
  if (!catalogs.contains(key)) catalogs.emplace(key, make_star_schema(scale_factor, seed));
  return catalogs.at(key);
}

}  // namespace opsweep::query
