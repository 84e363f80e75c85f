#include "harness/measure/verification.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace opsweep {
namespace {

[[noreturn]] void reject(const std::string& cause) { throw CaseFailure(Status::wrong_result, cause); }

void check_ties(std::vector<u64> rows, const Ties& ties) {
  if (rows.size() != ties.places)
    reject(fmt::format("it picks {} of the tied rows, but {} are due", rows.size(), ties.places));
  std::ranges::sort(rows);
  if (const auto twice = std::ranges::adjacent_find(rows); twice != rows.end())
    reject(fmt::format("it picks row {} twice", *twice));
  for (const u64 row : rows) {
    if (!ties.is_candidate(row))
      reject(fmt::format("it picks row {}, which is not among the tied rows", row));
  }
}

}  // namespace

void check_result(const Result& result, const Result& expected, const Ties& ties) {
  for (const auto& [name, answer] : expected.answers) {
    const auto found = result.answers.find(name);
    const std::string returned = found != result.answers.end() ? found->second : "missing";
    if (returned != answer)
      reject(fmt::format("{} is {}, but the reference gives {}", name, returned, answer));
  }
  if (result.output != expected.output) reject("the output's rows differ from the reference's");
  check_ties(result.tied_rows, ties);
}

}  // namespace opsweep
