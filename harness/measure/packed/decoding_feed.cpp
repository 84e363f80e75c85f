#include "harness/measure/packed/decoding_feed.hpp"

#include <map>

#include "harness/measure/arguments.hpp"

namespace opsweep {
namespace {

class DecodingFeed final : public Feed {
 public:
  DecodingFeed(std::unique_ptr<Feed> feed, const FeedShape& shape, Gpu& gpu, BusyTime& decoding)
      : feed_(std::move(feed)), shape_(shape), decoding_(decoding) {
    for (std::size_t i = 0; i < shape.columns.size(); ++i) {
      if (!shape.columns[i].is_decoded) continue;
      const u64 value_bytes = shape.columns[i].layout.value_bytes;
      targets_.emplace(
          i, Target{{MemoryKind::device, shape.decoded_rows() * value_bytes},
                    gpu.modules.kernel<UnpackArguments>("unpack", "unpack_" + std::to_string(value_bytes))});
    }
  }

  void for_each_chunk(const Stream& stream, const Consume& consume) override {
    is_stopped_ = false;
    feed_->for_each_chunk(stream, [&](const Chunk& arrived) {
      // An input that is read in place arrives whole.
      u64 first = 0;
      do {
        consume(decoded(stream, arrived.slice(first, std::min(shape_.chunk_rows, arrived.rows - first))));
        first += shape_.chunk_rows;
      } while (first < arrived.rows && !is_stopped_);
    });
    has_stayed_ |= shape_.stays && !is_stopped_;
  }

  void stop() override {
    is_stopped_ = true;
    feed_->stop();
  }

  void bring(const Stream& stream, u64 first_row, u64 rows, const Consume& consume) override {
    feed_->bring(stream, first_row, rows, [&](const Chunk& arrived) { consume(decoded(stream, arrived)); });
  }

  void finish() override { feed_->finish(); }

  void reset() override {
    has_stayed_ = false;
    feed_->reset();
  }

 private:
  struct Target {
    Allocation values;
    Kernel<UnpackArguments> unpack;
  };

  Chunk decoded(const Stream& stream, Chunk chunk) {
    const LaunchShape blocks{static_cast<u32>(ceil_div<u64>(chunk.rows, kPackedBlockRows)), kUnpackThreads};
    decoding_.begin(stream);
    for (const auto& [index, target] : targets_) {
      ColumnView& column = chunk.columns[index];
      const ColumnLayout plain{column.layout.value_bytes};
      const auto values = LaunchablePtr<std::byte>::from_raw(
          target.values.data() + plain.bytes_for(shape_.stays ? chunk.first_row : 0));
      if (!has_stayed_ && chunk.rows != 0)
        target.unpack.launch(stream, blocks, {column.packed, chunk.rows, values});
      column = {values, plain};
    }
    decoding_.end(stream);
    return chunk;
  }

  std::unique_ptr<Feed> feed_;
  FeedShape shape_;
  BusyTime& decoding_;
  std::map<std::size_t, Target> targets_;
  bool has_stayed_ = false;
  bool is_stopped_ = false;
};

}  // namespace

std::unique_ptr<Feed> make_decoding_feed(std::unique_ptr<Feed> feed, const FeedShape& shape, Gpu& gpu,
                                         BusyTime& decoding) {
  return std::make_unique<DecodingFeed>(std::move(feed), shape, gpu, decoding);
}

}  // namespace opsweep
