#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "harness/user_kernels/declarations.hpp"

namespace opsweep {

/// Keeps the inputs in a module's job up to date: whole ones from the start of a run, and streamed ones for
/// each chunk. Waiting for either is a phase of its own.
class UserInputs {
 public:
  UserInputs(const Job& job, const Declarations& declared);

  /// `order` lists the relation's columns as the module sees them; by default they keep theirs.
  template <u32 kMaxColumns>
  void bind(const Relation& relation, v2::Input<kMaxColumns>& input, std::vector<std::size_t> order = {}) {
    bind(relation, input, input.columns, std::move(order));
  }

  /// Says whether the run had to wait for any.
  bool bring_whole(Run& run) const;
  /// `visit` is given the chunk's rows. It must name a phase before it queues work.
  void for_each_chunk(Run& run, const std::string& role, const std::function<void(u64)>& visit) const;

  [[nodiscard]] const std::string& role_of(u32 number) const { return bound_.at(number).role; }

 private:
  struct Bound {
    std::string role;
    v2::Rows* rows;
    std::span<v2::Column> columns;
    std::vector<std::size_t> order;

    /// With no columns, the chunk stands for none.
    void show(const Chunk& chunk) const;
  };

  void bind(const Relation& relation, v2::Rows& rows, std::span<v2::Column> columns,
            std::vector<std::size_t> order);

  std::set<std::string> streamed_;
  std::vector<Bound> bound_;
};

}  // namespace opsweep
