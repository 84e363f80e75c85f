#include "harness/measure/starvation_watch.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace opsweep {

StarvationWatch::Waits StarvationWatch::waits_so_far() {
  Waits waits;
  for (const std::filesystem::path& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    long running_ns = 0;
    long waiting_ns = 0;
    std::ifstream(thread / "schedstat") >> running_ns >> waiting_ns;
    waits[thread] = std::chrono::nanoseconds(waiting_ns);
  }
  return waits;
}

bool StarvationWatch::is_starved() const {
  // Waking a thread on an idle CPU counts as a wait too, but a far shorter one than a time slice.
  constexpr std::chrono::milliseconds kMinWait{1};
  const auto allowed =
      std::max<std::chrono::nanoseconds>((std::chrono::steady_clock::now() - start_) / 10, kMinWait);
  return std::ranges::any_of(waits_so_far(), [&](const auto& now) {
    const auto before = at_start_.find(now.first);
    return before != at_start_.end() && now.second - before->second > allowed;
  });
}

}  // namespace opsweep
