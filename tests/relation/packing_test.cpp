#include "harness/relation/packing.hpp"

#include <numeric>

#include "harness/relation/column_type.hpp"
#include "tests/support/packed_values.hpp"
#include "tests/support/property.hpp"

namespace opsweep {
namespace {

template <class T>
Packing packing_of(const std::vector<T>& values) {
  return {std::as_bytes(std::span(values)), sizeof(T)};
}

TEST(Packing, KeepsEveryValueOfEveryWidth) {
  expect_property([] {
    const int bytes = *rc::gen::element(1, 2, 4, 8);
    const auto widths = *rc::gen::resize(4, rc::gen::container<std::vector<u32>>(rc::gen::resize(
                                                100, rc::gen::inRange<u32>(0, 8 * bytes + 1))));
    const std::vector<i64> wide = testing::blocks_of_widths(
        widths, bytes, *rc::gen::resize(100, rc::gen::inRange<u64>(0, kPackedBlockRows)),
        *rc::gen::arbitrary<u64>());
    with_integer_type(bytes, [&]<class T>(T /*zero*/) {
      const std::vector<T> values(wide.begin(), wide.end());
      const Packing packing = packing_of(values);
      RC_ASSERT(packing.bytes() <= Packing::at_most(values.size(), 8 * bytes).bytes());
      std::vector<PackedBlock> packed(packing.bytes() / sizeof(PackedBlock));
      packing.pack(std::as_bytes(std::span(values)), bytes, reinterpret_cast<std::byte*>(packed.data()));
      std::vector<T> unpacked(values.size());
      packing.unpack(reinterpret_cast<std::byte*>(packed.data()),
                     reinterpret_cast<std::byte*>(unpacked.data()), bytes, 2);
      RC_ASSERT(unpacked == values);
    });
  });
}

TEST(Packing, ShrinksSortedKeysAndChargesAnOutlierToItsBlock) {
  constexpr u64 kBlocks = 100;
  std::vector<i64> keys(kBlocks * kPackedBlockRows);
  std::iota(keys.begin(), keys.end(), i64{1} << 50);
  EXPECT_EQ(packing_of(keys).max_bits(), 12);
  EXPECT_EQ(packing_of(keys).offset_bytes_before(keys.size()), keys.size() * 12 / 8);

  keys[keys.size() / 2] = std::numeric_limits<i64>::min();
  const Packing packing = packing_of(keys);
  EXPECT_EQ(packing.offset_bytes_before(keys.size()), ((kBlocks - 1) * 12 + 64) * kPackedBlockRows / 8);
  // A chunk's room is that of the widest stretch, with a line each for its directory and its spare bytes.
  EXPECT_EQ(packing.bytes_for(2 * kPackedBlockRows), (12 + 64) * kPackedBlockRows / 8 + 2 * 128);
}

}  // namespace
}  // namespace opsweep
