#include "harness/relation/table_source.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "harness/core/errors.hpp"

namespace opsweep::testing {
namespace {

class ImportedFolder : public ::testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(folder_);
    write_column("a", 3);
    write_column("b", 3);
    write_schema(R"({"columns": {"a": {"scale": 0}, "b": {"scale": 2}}})");
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  void write_column(const std::string& name, int rows) const {
    const std::string header =
        fmt::format("{{'descr': '<i4', 'fortran_order': False, 'shape': ({},), }}\n", rows);
    std::ofstream(folder_ / (name + ".npy"), std::ios::binary)
        << "\x93NUMPY\1" << '\0' << static_cast<char>(header.size()) << '\0' << header
        << std::string(4 * rows, '\1');
  }
  void write_schema(const std::string& text) const { std::ofstream(folder_ / "columns.json") << text; }
  [[nodiscard]] TableSource read() const { return TableSource::from_folder(folder_, {"b", "a"}); }
  void expect_refusal(const std::string& cause) const {
    EXPECT_THAT([&] { return read(); }, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)));
  }

  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("opsweep-table-{}", getpid());
};

TEST_F(ImportedFolder, GivesColumnsInTheOrderAskedForAndCountsScalesAsContent) {
  const TableSource before = read();
  EXPECT_EQ(before.columns.front().file.filename(), "b.npy");
  EXPECT_EQ(before.columns[0].type.scale, 2);
  EXPECT_EQ(before.columns[0].type.kind, LogicalType::Kind::decimal);
  EXPECT_EQ(before.columns[1].type.kind, LogicalType::Kind::integer);
  write_schema(R"({"columns": {"a": {"scale": 1}, "b": {"scale": 2}}})");
  EXPECT_NE(read().content_hash, before.content_hash);
}

TEST_F(ImportedFolder, IsRefusedWithTheCause) {
  write_column("a", 2);
  expect_refusal("a has 2 rows, but b has 3");
  write_schema(R"({"columns": {"b": {"scale": 2}}})");
  expect_refusal("no scale for a");
  write_schema("{");
  expect_refusal("not valid JSON");
  std::filesystem::remove(folder_ / "columns.json");
  expect_refusal("opsweep import");
}

}  // namespace
}  // namespace opsweep::testing
