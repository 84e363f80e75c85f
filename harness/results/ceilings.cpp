#include "harness/results/ceilings.hpp"

#include <algorithm>

namespace opsweep {

Ceilings Ceilings::or_else(const Ceilings& others) const {
  Ceilings all = *this;
  for (const auto path : {&Ceilings::device_read, &Ceilings::device_write, &Ceilings::to_gpu,
                          &Ceilings::from_gpu, &Ceilings::host_read, &Ceilings::host_write}) {
    if (!(all.*path)) all.*path = others.*path;
  }
  return all;
}

std::optional<double> floor_ms(const Traffic& traffic, const Ceilings& ceilings) {
  bool is_known = true;
  const auto ms = [&](std::uint64_t bytes, std::optional<double> gb_per_s) {
    is_known &= bytes == 0 || gb_per_s > 0;
    return gb_per_s > 0 ? static_cast<double>(bytes) / *gb_per_s / 1e6 : 0;
  };
  const double both_readers =
      ceilings.to_gpu > 0 && ceilings.host_read > 0 ? *ceilings.to_gpu + *ceilings.host_read : 0;
  // GPU memory reads and writes in turn, and the link does both at once. So do CPU threads, which wait on
  // latency more than on the memory's bus.
  const double minimum = std::max(
      {ms(traffic.device_read, ceilings.device_read) + ms(traffic.device_written, ceilings.device_write),
       ms(traffic.to_gpu, ceilings.to_gpu), ms(traffic.from_gpu, ceilings.from_gpu),
       ms(traffic.host_read, ceilings.host_read), ms(traffic.host_written, ceilings.host_write),
       ms(traffic.read_by_either, both_readers)});
  return is_known && minimum > 0 ? std::optional(minimum) : std::nullopt;
}

}  // namespace opsweep
