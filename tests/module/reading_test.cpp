#include <fmt/format.h>

#include "harness/module/launch_checks.hpp"
#include "harness/module/parsers.hpp"
#include "tests/module/module_files.hpp"

namespace opsweep::testing {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> parameters_of(const EntryInfo& entry) {
  std::vector<std::string> texts;
  texts.reserve(entry.parameters.size());
  for (const ParameterInfo& parameter : entry.parameters) {
    texts.push_back(fmt::format("{} {}/{}", parameter.type, parameter.bytes, parameter.alignment));
  }
  return texts;
}

std::vector<std::string> symbols_of(const ModuleImage& image) {
  std::vector<std::string> texts;
  texts.reserve(image.symbols.size());
  for (const SymbolInfo& symbol : image.symbols) {
    texts.push_back(fmt::format("{} {}{}", symbol.name, symbol.bytes,
                                symbol.space == SymbolSpace::constant ? " constant" : ""));
  }
  return texts;
}

/// What both PTX and a cubin tell of the entries.
std::string entries_of(const ModuleImage& image) {
  std::string text;
  for (const EntryInfo& entry : image.entries) {
    text += fmt::format("\n{} {} {}:", entry.mangled, entry.max_block, entry.required_block);
    for (const ParameterInfo& parameter : entry.parameters) text += fmt::format(" {}", parameter.bytes);
  }
  return text;
}

const ModuleImage& sample() {
  static const ModuleImage image = compile_source(kSampleSource, "sample.cu");
  return image;
}

using Reading = ModuleFiles;

TEST_F(Reading, SourceGivesDemangledEntriesAndItsOwnSymbols) {
  const EntryInfo& fill = sample().entry("ns::fill<int>");
  EXPECT_EQ(fill.signature, "ns::fill<int>(int*, unsigned long, float, Pair, bool, short)");
  EXPECT_THAT(parameters_of(fill), ElementsAre("int* 8/8", "unsigned long 8/8", "float 4/4", "Pair 16/8",
                                               "bool 1/1", "short 2/2"));
  EXPECT_EQ(fill.max_block, 256);
  EXPECT_THAT(parameters_of(sample().entry("nothing")), ElementsAre());
  EXPECT_THAT(symbols_of(sample()),
              ElementsAre("ns::calls 8", "ns::weights 32 constant", "unused_counter 4"));
  EXPECT_EQ(sample().target_name(), "sm_90");
}

TEST_F(Reading, HandWrittenPtxIsUnderstood) {
  const ModuleImage image = read("mine.ptx", kSamplePtx);
  EXPECT_EQ(image.ptx_version, 78);
  EXPECT_EQ(image.target, 75);
  EXPECT_EQ(entries_of(image), "\nbare 128 0:\ntyped 0 64: 8 4 16");
  EXPECT_THAT(parameters_of(image.entry("typed")), ElementsAre(".u64 8/8", ".f32 4/4", ".b8[16] 16/8"));
  EXPECT_THAT(symbols_of(image), ElementsAre("counted 12", "first 4", "second 32", "table 48 constant"));
}

TEST_F(Reading, ACubinAgreesWithThePtxThatItWasMadeFrom) {
  const std::string source =
      std::string(kSampleSource) +
      "struct Large { char bytes[20000]; };\n"
      "__global__ void large(int i, Large large, char* out) { *out = large.bytes[i]; }";
  for (const int target : {75, 90, 100, 120}) {
    const ModuleImage compiled = read("mine.cu", source, {.compute_capability = target});
    const ModuleImage cubin = read("mine.cubin", compiled.code);
    EXPECT_EQ(cubin.target_name(), fmt::format("sm_{}", target));
    EXPECT_EQ(entries_of(cubin), entries_of(compiled));
    EXPECT_THAT(symbols_of(cubin), ::testing::IsSupersetOf(symbols_of(compiled)));
  }
}

TEST_F(Reading, LineEndsMarksAndLetterCaseMakeNoDifference) {
  for (const auto& [extension, clean] : {std::pair{"PTX", kSamplePtx}, {"Cu", kSampleSource}}) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char letter : std::string_view(clean))
      saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    const ModuleImage image = read(fmt::format("clean.{}", extension), clean);
    const auto file = write(fmt::format("saved.{}", extension), saved);
    EXPECT_EQ(entries_of(read_module(file)), entries_of(image));
    EXPECT_EQ(hash_of_module(file), image.content_hash);
  }
}

TEST_F(Reading, NamesMayBeShortenedWhileTheyAreUnique) {
  const std::string& mangled = sample().entry("ns::fill<int>").mangled;
  for (const std::string& name : {mangled, std::string("fill< int >"), sample().entry(mangled).signature}) {
    EXPECT_EQ(sample().entry(name).mangled, mangled) << name;
  }
  EXPECT_EQ(sample().symbol("weights").bytes, 32);
  EXPECT_EQ(read("one.cu", "__global__ void only() {}").entry("").name, "only");
  EXPECT_REFUSAL(sample().entry("fill"),
                 "more than one entry 'fill'; name one of these:\n  ns::fill<double>(");
  EXPECT_REFUSAL(sample().entry(""), "more than one entry;");
  EXPECT_REFUSAL(sample().entry("ill<int>"),
                 "no entry 'ill<int>'; it has:\n  nothing()\n  ns::fill<double>(");
  EXPECT_REFUSAL(sample().symbol("kFolded"), "it has:\n  ns::calls\n  ns::weights");
}

TEST_F(Reading, WhatIsNoModuleIsNamedSo) {
  for (const char* name : {"a.cu", "a.ptx", "a.cubin"}) EXPECT_REFUSAL(read(name, ""), "is empty");
  EXPECT_REFUSAL(read("a.txt", kSamplePtx), ".cu, .ptx or .cubin");
  EXPECT_REFUSAL(read("a.ptx", kSampleSource), "a.ptx:3: this is not PTX");
  EXPECT_REFUSAL(read("a.ptx", sample().code), "is not text");
  EXPECT_REFUSAL(read("a.cubin", kSamplePtx), "is not a cubin");
  EXPECT_REFUSAL(read("a.cu", "template <class T> __global__ void fill(T*) {}"), "has no entry");
  EXPECT_REFUSAL(read("a.ptx", kSamplePtx, {.defines = {{"N", "1"}}}), "already compiled");
  EXPECT_REFUSAL(read_module(folder_ / "absent.cu"), "No such file");
  std::filesystem::create_symlink("/proc/self/exe", folder_ / "program.cubin");
  EXPECT_REFUSAL(read_module(folder_ / "program.cubin"), "an ELF file, but not a cubin");
  std::filesystem::resize_file(write("huge.ptx", ""), 1U << 30U);
  EXPECT_REFUSAL(read_module(folder_ / "huge.ptx"), "larger than 256 MiB");
}

TEST_F(Reading, AModuleIsRefusedWhereverItIsCutOff) {
  const std::string ptx =
      ".version 8.0\n.target sm_90\n.address_size 64\n/* a */ .const .b8 c[4] = {1, 2};\n"
      ".visible .entry k(.param .u64 a, .param .f32 b) .maxntid 64 { { ret; } }";
  for (std::size_t length = 0; length < ptx.size(); ++length) {
    EXPECT_THAT(input_error_of([&] { parse_ptx(ptx.substr(0, length), "cut"); }),
                ::testing::ContainsRegex("cut off|has no entry"))
        << length;
  }
  for (std::size_t length = 1; length < sample().code.size(); length += 7) {
    EXPECT_REFUSAL(parse_cubin(sample().code.substr(0, length), "cut"), "cut off") << length;
  }
}

struct Pair {
  int key;
  double value;
};

template <class... Values>
void check_call(const char* entry, const Values&... values) {
  check_arguments(sample().entry(entry), std::vector<KernelArgument>{KernelArgument::of(values)...});
}

TEST_F(Reading, ArgumentsHaveToMatchInNumberSizeAndKind) {
  int* const out = nullptr;
  const short bias = 1;
  check_call("fill<int>", out, 1UL, 1.0F, Pair{}, true, bias);
  check_call("plain", out, 1.0);
  EXPECT_REFUSAL(check_call("plain", out), "too few arguments: plain takes 2, but is given 1");
  EXPECT_REFUSAL(check_call("nothing", 1), "too many arguments: nothing() takes 0, but is given 1");
  EXPECT_REFUSAL(check_call("plain", out, 1.0F),
                 "argument 2 of plain is a floating-point number of 4 bytes, but has to be a floating-point "
                 "number of 8");
  EXPECT_REFUSAL(check_call("plain", out, 1L), "is an integer of 8 bytes, but has to be a floating-point");
  EXPECT_REFUSAL(check_call("fill<int>", 1UL, out, 1.0F, Pair{}, true, bias), "but has to be a pointer");
}

TEST_F(Reading, BlocksAndRangesHaveToFit) {
  const EntryInfo& fill = sample().entry("fill<int>");
  check_config(fill, {.block = {16, 16}});
  EXPECT_REFUSAL(check_config(fill, {.block = 257}), "above the launch bound of ns::fill<int>, which is 256");
  EXPECT_REFUSAL(check_config(fill, {.block = {16, 16, 2}}), "16 x 16 x 2 threads is above");
  EXPECT_REFUSAL(check_config(fill, {.grid = 0}), "a grid of 0 blocks");
  EXPECT_REFUSAL(check_config(sample().entry("plain"), {.block = {64, 32}}), "fits no GPU");
  EXPECT_REFUSAL(check_config(parse_ptx(kSamplePtx, "a").entry("typed"), {.block = 32}), "requires 64");

  const SymbolInfo& weights = sample().symbol("weights");
  check_range(weights, 4, 28);
  EXPECT_REFUSAL(check_range(weights, 4, 29), "ns::weights has 32 bytes, too few for 29 from byte 4");
  EXPECT_REFUSAL(check_range(weights, ~0UL, 2), "too few");
}

TEST(Suitability, PtxIsHeldToWhatTheDriverReads) {
  for (const auto& [driver, newest] :
       {std::pair{12040, 84}, {12060, 85}, {12080, 87}, {12090, 88}, {13000, 90}}) {
    check_driver({.ptx_version = newest}, driver);
    EXPECT_REFUSAL(check_driver({.ptx_version = newest + 1}, driver), "too new for the driver");
  }
  check_driver({.ptx_version = 99}, 0);
  check_driver({.format = CodeFormat::cubin, .ptx_version = 91}, 13000);
}

TEST(Suitability, ATargetIsHeldToTheGpu) {
  const auto suits = [](CodeFormat format, int target, const char* suffix, int gpu) {
    return input_error_of([&] {
             check_target({.format = format, .target = target, .target_suffix = suffix}, gpu);
           }) == "(accepted)";
  };
  EXPECT_TRUE(suits(CodeFormat::ptx, 75, "", 90));
  EXPECT_FALSE(suits(CodeFormat::ptx, 90, "", 89));
  EXPECT_FALSE(suits(CodeFormat::ptx, 90, "a", 100));
  EXPECT_TRUE(suits(CodeFormat::ptx, 100, "f", 103));
  EXPECT_FALSE(suits(CodeFormat::ptx, 100, "f", 120));
  EXPECT_TRUE(suits(CodeFormat::cubin, 80, "", 86));
  EXPECT_FALSE(suits(CodeFormat::cubin, 80, "", 90));
}

}  // namespace
}  // namespace opsweep::testing
