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

}  // namespace opsweep
