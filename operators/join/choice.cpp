// What `auto` runs.
#include "operators/join/shared_plan.hpp"

namespace opsweep {

template <class T>
std::string choose_join(const JoinJob& job) {
  const Workspace& workspace = job.workspace;
  const char* one_table = job.has_dense_keys() ? "perfect" : "linear_probing";
  if (workspace.input("probe").starts_on_host() || workspace.input("build").starts_on_host())
    return one_table;
  if (job.build_rows() <= plan_shared_join<T>(job, 0).rows_per_round) return "shared_memory";
  const u64 table_bytes = job.build_rows() * (job.has_dense_keys() ? sizeof(T) : 2 * sizeof(Row<T>));
  if (table_bytes <= workspace.gpu().l2_bytes * (sizeof(T) == 4 ? 0.1 : 0.8)) return one_table;
  return "radix";
}

template std::string choose_join<i32>(const JoinJob&);
template std::string choose_join<i64>(const JoinJob&);

}  // namespace opsweep
