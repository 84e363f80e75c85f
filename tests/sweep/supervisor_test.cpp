#include "harness/sweep/supervisor.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "harness/sweep/calibration.hpp"
#include "harness/sweep/channel.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr const char* with_gpu = R"({"host":"a","gpu":{"name":"H100","uuid":"GPU-1"}})";
constexpr const char* without_gpu = R"({"host":"a","gpu":null,"no_gpu":"it fell off the bus"})";

/// Stands in for workers whose GPU fails. Each sends the greeting that was left for it, and then does `then`.
class FailingGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = ::testing::TempDir() + "/opsweep-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder = pattern;
  }
  void TearDown() override { fs::remove_all(folder); }

  void next_worker_says(const char* machine) const {
    const auto [writer, reader] = Channel::connected_pair();
    writer.send({{"machine", Json::parse(machine)}, {"gpus", 1}});
    writer.finish_sending();
    replace_file(folder / "greeting", read_rest(Descriptor(dup(reader.descriptor())), 0, "socket"));
  }

  [[nodiscard]] Supervisor start(const std::string& then, const WorkerOptions& options = {}) const {
    return {{"bash", "-c", R"(cat "$0" >&"$1"; )" + then, folder / "greeting"},
            stop,
            [](const auto&) {},
            options};
  }

  fs::path folder;
  StopRequest stop;
  Case scan = built_in_case("scan", "auto").set("timeout", 0.01).resolve();
};

TEST_F(FailingGpu, OneThatIsGoneAfterAFaultEndsTheSweepAndBlamesNoFurtherCase) {
  next_worker_says(with_gpu);
  Supervisor supervisor = start("exit 1");
  EXPECT_EQ(supervisor.origin().gpu, "H100");
  EXPECT_EQ(supervisor.run(scan).status, Status::fault);
  next_worker_says(without_gpu);
  EXPECT_THAT([&] { supervisor.run(scan); },
              ThrowsMessage<std::runtime_error>(HasSubstr("does not answer any more: it fell off the bus")));
}

TEST_F(FailingGpu, OneThatCannotBeOpenedIsNotWaitedForWithoutEnd) {
  replace_file(folder / "greeting", "");
  EXPECT_THAT([&] { return start("exec sleep 600", {.seconds_to_start = 0.05}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("the GPU does not answer")));
}

TEST_F(FailingGpu, OneThatHangsWhileItMakesTheDataCostsATimeout) {
  next_worker_says(with_gpu);
  const Outcome outcome = start("exec sleep 600", {.seconds_to_prepare = 0.05}).run(scan);
  EXPECT_EQ(outcome.status, Status::timeout);
  EXPECT_THAT(outcome.message, HasSubstr("still making its data"));
}

}  // namespace
}  // namespace opsweep
