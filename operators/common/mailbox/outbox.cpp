#include "operators/common/mailbox/outbox.hpp"

#include <utility>

#include "harness/memory/copy.hpp"

namespace opsweep {

Outbox::Outbox(Workspace& workspace, std::vector<Column> columns, u64 batch_rows)
    : columns_(std::move(columns)) {
  if (workspace.device() != nullptr) copies_.emplace();
  for (u32 i = 0; i < kSlots; ++i) {
    Slot& slot = slots_.emplace_back(Slot{{}, {workspace, 1}});
    for (const Column& column : columns_)
      slot.columns.push_back(workspace.allocate_on_device<std::byte>(batch_rows * column.value_bytes));
    if (!copies_) continue;
    slot.filled.emplace(Event::Use::ordering);
    slot.emptied.emplace(Event::Use::ordering);
  }
}

void Outbox::send(const Stream& stream, const std::function<LaunchablePtr<const u64>(u32)>& write) {
  const u32 slot = batches_++ % kSlots;
  stream.wait_for(*slots_[slot].emptied);
  slots_[slot].rows.post(stream, {write(slot), 1});
  // Waiting for the batch before this one leaves the GPU with work to do.
  copy_out_counted();
  being_counted_ = &slots_[slot];
}

void Outbox::send(const Stream& stream, u64 rows, const std::function<void(u32)>& write) {
  const u32 slot = batches_++ % kSlots;
  stream.wait_for(*slots_[slot].emptied);
  write(slot);
  slots_[slot].filled->record(stream);
  copies_->wait_for(*slots_[slot].filled);
  copy_out(slots_[slot], rows);
}

void Outbox::finish(const Stream& stream, LaunchablePtr<u64> total) {
  copy_out_counted();
  for (const Slot& slot : slots_) stream.wait_for(*slot.emptied);
  // A copy from pageable memory has read it when the call returns.
  if (!total.is_null()) copy_bytes(stream, total.address(), &rows_, sizeof rows_);
  rows_ = 0;
}

void Outbox::copy_out_counted() {
  if (const Slot* slot = std::exchange(being_counted_, nullptr)) copy_out(*slot, slot->rows.wait().front());
}

void Outbox::copy_out(const Slot& slot, u64 rows) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const auto& [target, width] = columns_[i];
    if (rows * width > slot.columns[i].size() || (rows_ + rows) * width > target.size()) continue;
    copy<std::byte>(*copies_, target.subspan(rows_ * width).data(), slot.columns[i].subspan(0, rows * width));
  }
  slot.emptied->record(*copies_);
  rows_ += rows;
}

}  // namespace opsweep
