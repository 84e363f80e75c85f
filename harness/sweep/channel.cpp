#include "harness/sweep/channel.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <span>
#include <vector>

namespace opsweep {
namespace {

/// Repeats a send or receive until all of `bytes` has moved. False if the other end has gone.
template <class Byte, class Call>
bool transfer(std::span<Byte> bytes, Call call) {
  while (!bytes.empty()) {
    const long moved = call(bytes.data(), bytes.size());
    if (moved < 0 && errno == EINTR) continue;
    if (moved == 0 || (moved < 0 && (errno == EPIPE || errno == ECONNRESET))) return false;
    bytes = bytes.subspan(check_call(moved, "worker's socket"));
  }
  return true;
}

}  // namespace

std::pair<Channel, Channel> Channel::connected_pair() {
  int ends[2];
  check_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "socketpair");
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

void Channel::send(const Json& message) const {
  const auto put = [&](const void* data, std::size_t size) {
    return ::send(descriptor(), data, size, MSG_NOSIGNAL);
  };
  const std::vector<std::uint8_t> body = Json::to_cbor(message);
  const std::size_t size = body.size();
  if (transfer(std::as_bytes(std::span(&size, 1)), put)) transfer(std::span(body), put);
}

std::optional<Json> Channel::receive() const {
  const auto get = [&](void* data, std::size_t size) { return recv(descriptor(), data, size, 0); };
  std::size_t size = 0;
  if (!transfer(std::as_writable_bytes(std::span(&size, 1)), get)) return std::nullopt;
  std::vector<std::uint8_t> body(size);
  if (!transfer(std::span(body), get)) return std::nullopt;
  return Json::from_cbor(body);
}

void Channel::finish_sending() const { shutdown(descriptor(), SHUT_WR); }

}  // namespace opsweep
