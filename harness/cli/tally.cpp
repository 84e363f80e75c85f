#include "harness/cli/tally.hpp"

#include <fmt/format.h>

#include <iostream>

#include "harness/cli/text.hpp"
#include "harness/results/row.hpp"

namespace opsweep {

void Tally::add(const std::string& id, const Outcome& outcome) {
  ++counts[outcome.status];
  if (outcome.status == Status::ok && outcome.details.contains("unverified")) ++unverified;
  if (outcome.status == Status::unsupported) ++unsupported[outcome.message];
  if (outcome.status == Status::ok && !outcome.message.empty()) ++remarks[outcome.message];
  if (outcome.details.contains("untuned")) ++remarks[outcome.details.at("untuned")];
  if (is_failure(outcome.status))
    failures.push_back(fmt::format("{} in case {}: {}", status_name(outcome.status), id, outcome.message));
}

std::size_t Tally::cases() const {
  std::size_t all = unfinished;
  for (const auto& [status, cases] : counts) all += cases;
  return all;
}

std::size_t Tally::count(Status status) const { return counts.contains(status) ? counts.at(status) : 0; }

void Tally::print() const {
  for (const std::string& failure : failures) std::cout << printable_lines(failure) << '\n';
  for (const auto& [reason, cases] : unsupported)
    std::cout << fmt::format("{} unsupported: {}\n", counted(cases, "case"), printable_lines(reason));
  for (const auto& [remark, cases] : remarks)
    std::cout << fmt::format("{} with {}\n", counted(cases, "case"), printable_lines(remark));

  std::vector<std::string> parts;
  for (const auto& [status, cases] : counts) {
    parts.push_back(fmt::format("{} {}", cases, status_name(status)));
    if (status == Status::ok && unverified > 0) parts.back() += fmt::format(" ({} unverified)", unverified);
  }
  if (unfinished > 0) parts.push_back(fmt::format("{} not run", unfinished));
  std::cout << fmt::format("{}: {}\n", counted(cases(), "case"), fmt::join(parts, ", "));
}

}  // namespace opsweep
