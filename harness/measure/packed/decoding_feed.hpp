#pragma once

#include <memory>

#include "harness/memory/feed.hpp"
#include "harness/timing/gpu.hpp"

namespace opsweep {

/// Gives the chunks of `feed` with the shape's decoded columns unpacked into GPU memory.
std::unique_ptr<Feed> make_decoding_feed(std::unique_ptr<Feed> feed, const FeedShape& shape, Gpu& gpu,
                                         BusyTime& decoding);

}  // namespace opsweep
