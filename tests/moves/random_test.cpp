#include "moves/random.hpp"

#include <gmock/gmock.h>

#include <set>

#include "moves/stores/pair_set.hpp"
#include "support/reference.hpp"

namespace jdmix::test {
namespace {

using testing::ElementsAre;

// The known answers that Random123 publishes for Philox4x32-10.
TEST(Philox, GivesThePublishedAnswers) {
  EXPECT_THAT(philox({{0, 0, 0, 0}}, 0, 0).word, ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(philox({{~0U, ~0U, ~0U, ~0U}}, ~0U, ~0U).word,
              ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
  EXPECT_THAT(philox({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, 0xa4093822, 0x299f31d0).word,
              ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

// With the range 3 * 2^30, a plain 32-bit multiply and shift gives multiples of 3 half of the time.
TEST(BoundedDraws, HaveNoBiasInAHugeRange) {
  constexpr u32 kRange = u32{3} << 30;
  const RandomStream stream{1, 2, Purpose::kChain};
  Generator generator(stream.block(~u64{0}));
  std::vector<double> by_stream(3);
  std::vector<double> by_generator(3);
  for (u64 position = 0; position < 30'000; ++position) {
    ++by_stream[stream.below(kRange, stream.block(position).word[1], position, 1) % 3];
    ++by_generator[generator.below(kRange) % 3];
  }
  EXPECT_GT(chi_square_p(by_stream, std::vector(3, 1.0 / 3)), kLeastP);
  EXPECT_GT(chi_square_p(by_generator, std::vector(3, 1.0 / 3)), kLeastP);
}

template <class Cell>
void check_crowded_hash_set(Cell spacing) {
  constexpr u32 kBuckets = 4;
  std::array<Bucket<Cell>, kBuckets> memory{};
  auto* words = reinterpret_cast<u32*>(memory.data());
  const PairSet set{0, kBuckets};
  std::set<Cell> expected;
  std::mt19937_64 random(5);
  for (u32 step = 0; step < 20'000; ++step) {
    const Cell cell = static_cast<Cell>(random() % 50) * spacing;
    ASSERT_EQ(set.contains(words, cell), expected.contains(cell));
    if (expected.erase(cell) > 0) {
      set.erase<Alone>(words, cell);
    } else if (expected.size() < kBuckets * Bucket<Cell>::kKeys) {
      set.insert<Alone>(words, cell);
      expected.insert(cell);
    }
  }
  for (const Cell cell : expected) set.erase<Alone>(words, cell);
  for (const Bucket<Cell>& bucket : memory) EXPECT_EQ(bucket.overflow, 0);
}

TEST(PairSet, StaysRightWhenItsBucketsOverflow) {
  check_crowded_hash_set<u32>(1);
  check_crowded_hash_set<u64>(u64{1} << 32);
}

}  // namespace
}  // namespace jdmix::test
