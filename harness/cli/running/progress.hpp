#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "harness/experiment/case.hpp"
#include "harness/results/row.hpp"

namespace opsweep {

/// Shows on standard error how far a sweep is: a bar on a terminal, and elsewhere a line a case.
class Progress {
 public:
  explicit Progress(std::size_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void starting(const Case& c) const;
  void finished(const Row& row);

 private:
  [[nodiscard]] std::string time_left() const;
  void erase_bar() const;

  std::size_t total_;
  std::size_t done_ = 0;
  bool on_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace opsweep
