#include "operators/common/mailbox/arguments.hpp"
#include "ptx/load.cuh"

namespace opsweep {

extern "C" __global__ void copy_words(CopyWordsArguments arguments) {
  for_each_tile<Tile<kWordsPerCopyThread>>(arguments.source.size(), [&](auto tile) {
    const auto words = load(tile, arguments.source);
    tile.for_each_live([&](u32 i) { arguments.target[tile.row(i)] = words[i]; });
  });
}

}  // namespace opsweep
