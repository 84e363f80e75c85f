#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "operators/common/mailbox/mailbox.hpp"

namespace opsweep {

/// Appends batches of rows to columns on the host. Kernels write one batch to GPU memory while the copy
/// engine takes the one before, so the link works both ways. Kernels that wrote across it would hold up all
/// that comes in.
class Outbox {
 public:
  struct Column {
    template <class T>
    explicit Column(LaunchableSpan<T> values)
        : bytes(values.template cast<std::byte>()), value_bytes(sizeof(T)) {}

    LaunchableSpan<std::byte> bytes;
    u64 value_bytes;
  };

  static constexpr u32 kSlots = 2;

  Outbox(Workspace& workspace, std::vector<Column> columns, u64 batch_rows);

  template <class T>
  [[nodiscard]] LaunchableSpan<T> column(u32 slot, std::size_t index) const {
    return slots_[slot].columns[index].template cast<T>();
  }

  /// `write(slot)` queues the work that writes a batch to the slot's columns, and says where its rows are
  /// counted.
  void send(const Stream& stream, const std::function<LaunchablePtr<const u64>(u32)>& write);

  /// The same for a batch whose rows are known beforehand, which spares the CPU a wait.
  void send(const Stream& stream, u64 rows, const std::function<void(u32)>& write);

  /// Has the stream wait for the last copy, and store the rows of all batches in `total`. Those for which
  /// there was no room are counted, but not written. The next batch starts the columns anew.
  void finish(const Stream& stream, LaunchablePtr<u64> total = {});

 private:
  struct Slot {
    std::vector<LaunchableSpan<std::byte>> columns;
    Mailbox<u64> rows;
    std::optional<Event> filled{};
    std::optional<Event> emptied{};
  };

  void copy_out_counted();
  void copy_out(const Slot& slot, u64 rows);

  std::vector<Column> columns_;
  std::vector<Slot> slots_;
  std::optional<Stream> copies_;  ///< Empty while the workspace only counts, as the events are.
  const Slot* being_counted_ = nullptr;
  u64 batches_ = 0;
  u64 rows_ = 0;
};

}  // namespace opsweep
