#include "operators/common/mailbox/arguments.hpp"
#include "ptx/threads.cuh"

namespace opsweep {

extern "C" __global__ void post(PostArguments arguments) {
  if (thread_in_grid() < arguments.words.size())
    arguments.mailbox[thread_in_grid()] = arguments.words[thread_in_grid()];
}

}  // namespace opsweep
