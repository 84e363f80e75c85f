#include "harness/sweep/channel.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <limits>
#include <nlohmann/json.hpp>
#include <thread>

#include "harness/sweep/case_label.hpp"
#include "harness/sweep/case_message.hpp"

namespace opsweep {
namespace {

TEST(Channel, AMessageLargerThanTheSocketsBufferArrivesWhole) {
  const auto ends = Channel::connected_pair();
  const Json message{{"text", std::string(4 << 20, 'x')}};
  const std::jthread sender([&] { ends.first.send(message); });
  EXPECT_TRUE(ends.second.receive() == std::optional(message));
}

TEST(Channel, AMessageThatACrashCutShortIsNoMessage) {
  const auto [sender, receiver] = Channel::connected_pair();
  const std::size_t promised = 100;
  ASSERT_GT(write(sender.descriptor(), &promised, sizeof promised), 0);
  sender.finish_sending();
  EXPECT_FALSE(receiver.receive().has_value());
}

TEST(Channel, SendingToAnEndThatHasGoneIsHarmless) {
  const Channel survivor = Channel::connected_pair().first;
  survivor.send("anyone there?");
  EXPECT_FALSE(survivor.receive().has_value());
}

TEST(Channel, ACaseReachesTheWorkerUnchanged) {
  const Description description{.name = "probe",
                                .variants = {{"auto"}},
                                .roles = {{"input"}},
                                .parameters = {{.name = "low"},
                                               {.name = "high"},
                                               {.name = "zipf", .kind = ValueKind::real},
                                               {.name = "key", .kind = ValueKind::column}},
                                .resolve = [](Case& c) { c.derive("high", c.integer("low") + 1); }};
  const auto key = std::make_shared<const ColumnSource>(ColumnSource{
      .file = "/not/utf-8/\xff.npy", .label = "k", .rows = 7, .data_offset = 128, .file_value_bytes = 2});
  Case sent(description, "auto", "name");
  sent.set("low", std::numeric_limits<std::int64_t>::min()).set("zipf", 1.0).set("key", key);
  sent.set("cache", "warm").place("input", placements::host_copy).resolve();

  const auto [supervisor, worker] = Channel::connected_pair();
  supervisor.send(case_message(sent));
  const Case received = case_from_message(worker.receive().value(), std::vector{&description});

  EXPECT_EQ(label_of(received), label_of(sent));
  EXPECT_TRUE(received.given("low"));
  EXPECT_FALSE(received.given("high"));
  EXPECT_EQ(received.column("key")->file, key->file);
  EXPECT_EQ(received.column("key")->data_offset, 128U);
  EXPECT_EQ(received.column("key")->file_value_bytes, 2);
  EXPECT_EQ(received.column("key")->rows, 7U);
}

}  // namespace
}  // namespace opsweep
