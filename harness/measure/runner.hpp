#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"
#include "harness/results/outcome.hpp"

namespace opsweep {

struct MemoryNeeds {
  std::uint64_t device = 0;
  std::uint64_t pinned = 0;
  std::uint64_t unified = 0;
  std::uint64_t host = 0;
  std::uint64_t scratch = 0;  ///< The part of the above that is the variant's working memory.
};

/// The bytes that a case will hold at once. Starts no CUDA.
MemoryNeeds memory_needs(const Case& c);

enum class Runs : bool {
  timed,
  /// For a profiler: one verified run, with no warm-up, launch gate or cache flush.
  once,
};

/// Runs cases in this process, keeping the context, data and reference answers from one to the next.
class Runner {
 public:
  /// `modules` holds a folder of .ptx files for each target. CUDA starts with the first GPU case.
  explicit Runner(std::filesystem::path modules);
  ~Runner();
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  /// Failures come back as statuses; after a `fault` the process must be replaced.
  /// `on_data_ready` is called once the data and the reference are made: the timeout counts from there.
  Outcome run(const Case& c, const std::function<void()>& on_data_ready = {}, Runs runs = Runs::timed);

  /// `auto` weighs its choices by them.
  void set_ceilings(const Ceilings& ceilings);
  /// The next cases place their inputs in new memory.
  void free_columns();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace opsweep
