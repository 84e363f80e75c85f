#pragma once

#include <optional>
#include <utility>

#include "harness/core/file.hpp"
#include "harness/results/row.hpp"

namespace opsweep {

/// One end of the socket between the supervisor and a worker. Standard output would not do: kernels can
/// print. Messages are CBOR, which unlike JSON text carries file names that are not UTF-8.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
  static std::pair<Channel, Channel> connected_pair();

  /// Does nothing if the other end has gone: the next `receive` tells.
  void send(const Json& message) const;
  /// Waits for a whole message. Empty if the other end has gone or has finished sending.
  [[nodiscard]] std::optional<Json> receive() const;
  void finish_sending() const;

  [[nodiscard]] int descriptor() const { return socket_.number(); }

 private:
  Descriptor socket_;
};

}  // namespace opsweep
