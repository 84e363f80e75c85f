#pragma once

#include "harness/measure/workspace.hpp"
#include "operators/common/mailbox/arguments.hpp"

namespace opsweep {

/// Copies with a kernel, which reads and writes memory where it lies.
class KernelCopy {
 public:
  explicit KernelCopy(Workspace& workspace)
      : kernel_(workspace.kernel<CopyWordsArguments>("mailbox", "copy_words")) {}

  template <class T>
  void operator()(const Stream& stream, LaunchablePtr<T> target,
                  std::type_identity_t<LaunchableSpan<const T>> source) const {
    const auto words = source.template cast<const u32>();
    kernel_.launch(stream,
                   {static_cast<u32>(words.size() / (kCopyThreads * kWordsPerCopyThread) + 1), kCopyThreads},
                   {words, target.template cast<u32>()});
  }

 private:
  Kernel<CopyWordsArguments> kernel_;
};

/// For work that reads keys twice: brings those that lie across the link to GPU memory first.
template <class T>
class LandedKeys {
 public:
  LandedKeys(Workspace& workspace, const FeedShape& input, u64 max_rows)
      : keys_(workspace.allocate_on_device<T>(input.columns.front().is_read_over_link() ? max_rows : 0)),
        copy_(workspace) {}

  template <class Rows>
  Rows operator()(const Stream& stream, Rows rows) const {
    if (keys_.empty()) return rows;
    copy_(stream, keys_.data(), {rows.keys, rows.rows});
    rows.keys = keys_.data();
    return rows;
  }

 private:
  LaunchableSpan<T> keys_;
  KernelCopy copy_;
};

}  // namespace opsweep
