// What is read and checked without a GPU.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <set>

#include "harness/experiment/files_read.hpp"
#include "harness/measure/operator.hpp"
#include "operators/kernel/arguments.hpp"
#include "operators/kernel/comparison.hpp"
#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string kIn = "{name: In, type: f32, length: n, fill: uniform}";
const std::string kOut = "{name: Out, type: f32, length: n}";
const std::string kCount = "{name: n, type: u32, value: 8}";

std::string bound(const std::string& args, const std::string& more = "", const std::string& entry = "scale") {
  write_user_file("plan.cu", R"(namespace demo {
__constant__ float Factors[4];
__device__ long offset;
__global__ void __launch_bounds__(128) scale(const float* in, float* out, unsigned n) { out[n] = *in * Factors[n] + offset; }
struct Mixed { char a; long b; float c; int* d; short e; };
__global__ void mixed(Mixed) {}
})");
  return "operator: kernel, module: plan.cu, entry: " + entry + ", args: [" + args + "], " + more;
}

std::string scale(const std::string& more = "") { return bound(kIn + ", " + kOut + ", " + kCount, more); }
std::string with_input(const std::string& keys) {
  return bound("{name: In, " + keys + "}, " + kOut + ", " + kCount);
}

template <class T>
std::vector<T> first_buffer(const std::string& keys, const std::vector<std::string>& overrides = {}) {
  const Case c = as_received(read_benchmark(with_input(keys), overrides).cases.at(0));
  const Column column = starting_values(c, binding_of(c).buffers.at(0));
  std::vector<T> items(column.bytes() / sizeof(T));
  column.write_to(std::as_writable_bytes(std::span(items)));
  return items;
}

TEST(KernelPlan, HasItsBuffersAsRolesUnderTheirOwnNames) {
  const Experiment placed = read_benchmark(scale("placement: [device, host], placement.out: pinned"));
  EXPECT_EQ(column_of(placed, "placement.In"), "device host+copy");
  EXPECT_EQ(column_of(placed, "placement.Out"), "pinned+direct pinned+direct");
  EXPECT_EQ(memory_needs(placed.cases[1]).host, 32);
  EXPECT_EQ(
      column_of(read_benchmark(with_input("type: f32, length: 8, fill: 1, placement: [unified, hybrid]")),
                "placement.In"),
      "unified+demand hybrid");
}

TEST(KernelPlan, SweepsSymbolsAndNamedScalars) {
  const Experiment swept = read_benchmark(scale("constants: {offset: {type: i64, value: {from: -1, to: 1, "
                                                "step: 1}}, Factors: [{type: f32, values: [0.1]}, "
                                                "{type: f32, values: [1, 2]}]}, exclude: [{constants.offset: "
                                                "0}], together: [args.n, constants.Factors]"),
                                          {"args.n=[1Ki, 5]"});
  EXPECT_EQ(column_of(swept, "args.n"), "1024 1024 5 5");
  EXPECT_EQ(column_of(swept, "constants.Factors"), "[0.1] [0.1] [1 2] [1 2]");
  EXPECT_EQ(column_of(swept, "constants.offset"), "-1 1 -1 1");
  EXPECT_EQ(max_items(swept.cases[0]), 1024);
}

TEST(KernelPlan, ReadsBackToTheSameCasesFromAnotherFolder) {
  write_npy<float>("in.npy", "<f4", "(2, 4)", {1, 2, 3, 4, 5, 6, 7, 8});
  write_user_file("out.bin", std::string(32, '\1'));
  const Experiment first =
      read_benchmark(bound("{name: In, fill: in.npy, placement: unified}, " + kOut + ", " + kCount,
                           "constants: {offset: {type: i64, value: 1}}, expect: [{Out: {file: out.bin}}, "
                           "{Out: {module: plan.cu}}]"),
                     {"constants.offset=[2, 3]", "placement=pinned", "defines.Tile=4"});
  const std::string moved = first.json_with_paths([](const FileRead& file) { return "../" + file.label; });
  const Experiment second =
      read_experiment(write_user_file("below/again.yaml", moved), operator_descriptions());
  EXPECT_EQ(first.cases.size(), 4);
  EXPECT_EQ(column_of(second, "case"), column_of(first, "case"));
  std::vector<std::string> labels;
  for (const FileRead& file : files_read(first.cases[0])) labels.push_back(file.label);
  EXPECT_THAT(labels, ElementsAre("plan.cu", "in.npy", "out.bin"));
}

TEST(KernelPlan, TellsCasesApartByAnyPartOfTheirBinding) {
  std::set<std::string> ids;
  for (const char* keys : {"fill: uniform", "fill: uniform, high: 2", "fill: normal", "fill: 1",
                           "fill: 1, use: output", "fill: 1, offset: 1"})
    ids.insert(column_of(read_benchmark(with_input(std::string("type: f32, length: 8, ") + keys)), "case"));
  EXPECT_EQ(ids.size(), 6);
}

TEST(KernelPlan, CountsAnOutputAsReadOnlyIfItStartsWithData) {
  const auto bytes_read = [](const std::string& keys) {
    const Case c = read_benchmark(with_input("type: f32, length: 8, " + keys)).cases.at(0);
    Work work;
    c.description().implementation->revise(work, c, {});
    return work.bytes;
  };
  EXPECT_EQ(bytes_read("fill: 1"), 32);
  EXPECT_EQ(bytes_read("fill: 0"), 0);
  EXPECT_EQ(bytes_read("fill: 1, use: output"), 0);
  EXPECT_EQ(bytes_read("fill: uniform, use: output"), 32);
}

TEST(KernelPlan, LaysOutAStructAsTheCompilerDoes) {
  struct {
    char a;
    long b;
    float c;
    std::uintptr_t d;
    short e;
  } mixed{};
  const Case c = read_benchmark(bound("{struct: [{type: i8, value: -2}, {type: u64, value: "
                                      "0xfffffffffffffffd}, {type: f32, value: 25%}, "
                                      "{name: d, type: i32, length: 9, offset: 3}, {type: i16, value: 7}]}",
                                      "", "mixed"))
                     .cases.at(0);
  const auto bytes = arguments_of(c, [](const BufferBinding&) { return nullptr; }).at(0).bytes;
  ASSERT_EQ(bytes.size(), sizeof mixed);
  std::memcpy(&mixed, bytes.data(), sizeof mixed);
  EXPECT_EQ(std::tuple(mixed.a, mixed.b, mixed.c, mixed.d, mixed.e), std::tuple(-2, -3, 0.25F, 12, 7));
}

TEST(KernelFill, GivesTheValuesThatAreAskedFor) {
  EXPECT_THAT(first_buffer<u8>("type: u8, length: 3, fill: sequence, from: 1, step: -1"),
              ElementsAre(1, 0, 255));
  EXPECT_THAT(first_buffer<double>("type: f64, length: 3, fill: Sequence, step: 0.5"),
              ElementsAre(0, 0.5, 1));
  EXPECT_THAT(first_buffer<float>("type: f32, length: 2, fill: -1.5"), ElementsAre(-1.5, -1.5));
  EXPECT_THAT(first_buffer<i64>("type: i64, length: 2, fill: zeros"), ElementsAre(0, 0));
  EXPECT_THAT(first_buffer<u32>("type: u32, fill: {values: [4294967295, 7]}"), ElementsAre(4294967295, 7));
  write_npy<u16>("short.npy", "<u2", "(2,)", {65535, 3});
  EXPECT_THAT(first_buffer<u16>("fill: short.npy"), ElementsAre(65535, 3));
  const auto drawn = first_buffer<i32>("type: i32, length: 1000, fill: uniform, low: -2, high: 1");
  EXPECT_THAT(std::set(drawn.begin(), drawn.end()), ElementsAre(-2, -1, 0, 1));
}

TEST(KernelFill, DrawsFromTheSeedWithTheRightMoments) {
  const auto moments = [](const std::vector<float>& items) {
    double sum = 0;
    double squares = 0;
    for (const double item : items) sum += item, squares += item * item;
    const double mean = sum / items.size();
    return std::vector{mean, std::sqrt(squares / items.size() - mean * mean)};
  };
  const auto near = [](double value) { return ::testing::DoubleNear(value, 0.03); };
  const std::string normal = "type: f32, length: 100k, fill: normal, mean: 5, deviation: 2";
  EXPECT_THAT(moments(first_buffer<float>(normal)), ElementsAre(near(5), near(2)));
  EXPECT_THAT(moments(first_buffer<float>("type: f32, length: 100k, fill: uniform, low: -1, high: 3")),
              ElementsAre(near(1), near(4 / std::sqrt(12))));
  EXPECT_TRUE(first_buffer<float>(normal) == first_buffer<float>(normal));
  EXPECT_FALSE(first_buffer<float>(normal) == first_buffer<float>(normal, {"seed=1"}));
}

TEST(KernelPlan, RefusesArgumentsThatDoNotFitTheEntry) {
  EXPECT_THAT(
      refusal_of(bound("", "", "scael")),
      AllOf(HasSubstr("`entry: scael`"), HasSubstr("demo::scale(float const*, float*, unsigned int)")));
  EXPECT_THAT(refusal_of(bound(kIn + ", " + kCount)), HasSubstr("too few arguments"));
  EXPECT_THAT(refusal_of(bound(kIn + ", " + kOut + ", " + kCount + ", nullptr")),
              HasSubstr("too many arguments"));
  EXPECT_THAT(refusal_of(bound("nullptr, nullptr, {type: u64, value: 8}")), HasSubstr("argument 3"));
  EXPECT_THAT(refusal_of(bound("nullptr, nullptr, {type: f32, value: 8}")), HasSubstr("floating-point"));
  EXPECT_THAT(refusal_of(scale("block: [128, 129]")),
              AllOf(HasSubstr("`block: 129`"), HasSubstr("launch bound")));
  EXPECT_THAT(refusal_of(scale("block: 16, block_y: 16")), HasSubstr("launch bound"));
  EXPECT_THAT(refusal_of(scale("constants: {factors: {type: f32, values: [1]}}")),
              HasSubstr("demo::Factors"));
  EXPECT_THAT(refusal_of(scale("constants: {Factors: {type: f32, values: [1, 2, 3, 4, 5]}}")),
              HasSubstr("16 bytes"));
  EXPECT_THAT(refusal_of(scale("constants: {offset: {type: i32, value: 1}}")), HasSubstr("not one i32"));
  EXPECT_THAT(refusal_of(scale("constants: {offset: 1}")), HasSubstr("{type: T, value: X}"));
  EXPECT_THAT(refusal_of(scale("expect: {Out: {entry: mixed}}")),
              AllOf(HasSubstr("`expect"), HasSubstr("too many")));
  EXPECT_THAT(refusal_of("operator: kernel"), HasSubstr("`module`: it is missing"));
}

TEST(KernelPlan, RefusesABindingThatContradictsItself) {
  write_npy<double>("wide.npy", "<f8", "(1,)", {1});
  write_npy<float>("cut.npy", "<f4", "(3, 3)", {1});
  write_npy<u16>("half.npy", "<f2", "(1,)", {1});
  for (const auto& [keys, cause] :
       {std::pair{"type: f32, length: 8, fill: 1, offset: 9", "past the end of In"},
        {"type: f32, length: m, fill: 1", "no scalar or define"},
        {"type: f32, length: [1, 2]", "the name of a scalar"},
        {"type: f32, fill: zeros", "needs a `length`"},
        {"length: 8", "needs a `type`"},
        {"type: float, length: 8", "unknown type"},
        {"type: f32, length: 8, fill: unifrom", "did you mean `uniform`"},
        {"type: f32, length: 8, fill: normal, low: 1", "unknown key"},
        {"type: f32, length: 8, fill: uniform, low: 2", "`low` is above `high`"},
        {"type: i32, length: 8, fill: normal", "f32 or f64"},
        {"type: u8, length: 8, fill: 256", "does not fit u8 (0 to 255)"},
        {"type: f32, length: 8, fill: 1e39", "out of the range of f32"},
        {"type: f32, length: 8, fill: {values: [1]}", "its fill has 1 values"},
        {"type: f32, fill: [1, 2]", "{values: [3, 1, 4]}"},
        {"type: f32, fill: wide.npy", "holds f64, not f32"},
        {"fill: cut.npy", "cut off"},
        {"fill: half.npy", "holds <f2"},
        {"type: f32, length: 8, use: input", "needs a `fill`"},
        {"type: f32, length: 8, placement: host", "only an input"}}) {
    EXPECT_THAT(refusal_of(with_input(keys)), AllOf(HasSubstr("sweep.yaml:3"), HasSubstr(cause))) << keys;
  }
  EXPECT_THAT(refusal_of(bound(kIn + ", {name: in, type: f32, length: 1}, " + kCount)),
              HasSubstr("is taken"));
  EXPECT_THAT(refusal_of(bound(kIn + ", {buffer: Inn}, " + kCount)), HasSubstr("did you mean `In`"));
  EXPECT_THAT(refusal_of(bound("nullptr, nullptr, {type: u32, value: [1, 2]}")), HasSubstr("needs a `name`"));
  EXPECT_THAT(refusal_of(scale("args.m: 1")), HasSubstr("did you mean `args.n`"));
  EXPECT_THAT(refusal_of(scale("expect: {Outt: 0}")), HasSubstr("did you mean `Out`"));
  EXPECT_THAT(refusal_of(scale("expect: {Out: {values: [1, 2]}}")), HasSubstr("8 items, but 2 are expected"));
  EXPECT_THAT(refusal_of(scale("expect: {Out: {tolerance: 1}}")), HasSubstr("needs `value`"));
  EXPECT_THAT(refusal_of(scale(), {"args=[]"}), HasSubstr("edit it in the file"));
}

TEST(KernelComparison, AllowsTheToleranceButNeverANanOrAnUnwrittenItem) {
  const auto differences = [](std::vector<float> found, std::vector<float> expected, double relative,
                              double absolute) {
    const Comparison comparison{*element_type_named("f32"), std::as_bytes(std::span(expected)), relative,
                                absolute};
    return comparison.of(std::as_bytes(std::span(found)), 0);
  };
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(differences({100.5, -0.0F, infinity}, {100, 0, infinity}, 0.01, 0).count, 0);
  EXPECT_EQ(differences({100, 101.5, 98}, {100}, 0.01, 0).count, 2);
  EXPECT_EQ(differences({100, 101.5, 98}, {100}, 0.01, 0).index, 1);
  EXPECT_EQ(differences({0.001F}, {0}, 0.5, 0).count, 1);
  EXPECT_EQ(differences({0.001F}, {0}, 0, 0.01).count, 0);
  EXPECT_EQ(differences({nan, 1, std::bit_cast<float>(0xa5a5a5a5)}, {nan, infinity, 0}, 1, 1).count, 3);
}

}  // namespace
}  // namespace opsweep::testing
