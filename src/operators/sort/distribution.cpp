#include "operators/sort/distribution.hpp"

#include <algorithm>
#include <numeric>

#include "data/key_order.hpp"
#include "engine/run_context.hpp"

namespace samovar::sorting {
namespace {

constexpr size_t samples_per_bucket = 12;

// A row's place in the input breaks ties, so that many equal keys also make many small buckets.
struct Rank {
  std::string_view key;
  size_t ordinal;
  auto operator<=>(const Rank&) const = default;
};

UInt128 front_of(std::string_view key) { return UInt128{key_word(key, 0)} << 64 | key_word(key, 8); }

class Bounds {
 public:
  Bounds(std::vector<Rank> samples, size_t buckets) {
    std::ranges::sort(samples);
    for (size_t i = 1; i < buckets; ++i) bounds_.push_back(samples[i * samples.size() / buckets]);
    fronts_.assign(std::bit_ceil(buckets), ~UInt128{0});
    std::ranges::transform(bounds_, fronts_.begin(), [](const Rank& bound) { return front_of(bound.key); });
  }

  // For several rows at once and without branches, so that their searches overlap.
  template <size_t Count>
  std::array<size_t, Count> buckets_of(const std::array<Rank, Count>& ranks) const {
    std::array<UInt128, Count> fronts;
    std::array<size_t, Count> below{};
    for (size_t i = 0; i < Count; ++i) fronts[i] = front_of(ranks[i].key);
    for (size_t step = fronts_.size() / 2; step > 0; step /= 2) {
#pragma GCC unroll 8
      for (size_t i = 0; i < Count; ++i)
        below[i] += step & -static_cast<size_t>(fronts_[below[i] + step - 1] < fronts[i]);
    }
    for (size_t i = 0; i < Count; ++i) {
      if (fronts_[below[i]] == fronts[i]) [[unlikely]]
        below[i] = search_from(below[i], ranks[i]);
    }
    return below;
  }

 private:
  size_t search_from(size_t first, const Rank& rank) const {
    size_t width = 1;
    while (first + width < bounds_.size() && bounds_[first + width] < rank) width *= 4;
    const auto end = bounds_.begin() + std::min(first + width, bounds_.size());
    return std::lower_bound(bounds_.begin() + first, end, rank) - bounds_.begin();
  }

  std::vector<Rank> bounds_;
  std::vector<UInt128> fronts_;
};

// Consecutive blocks that one task deals out.
struct Share {
  std::span<const PackedRows> blocks;
  size_t first_ordinal = 0, rows = 0;
  std::vector<Rank> samples;
  Buffer dealt;              // The rows, bucket after bucket.
  std::vector<size_t> ends;  // Of each bucket there.
  Buffer listed;

  // The gaps between samples vary, or else input with a period could hide its keys.
  void list_and_sample(size_t usual_gap) {
    listed = Buffer(rows * sizeof(const char*));
    const char** out = listed.as<const char*>();
    for (const PackedRows& block : blocks) {
      for (const char* row = block.bytes.begin(); row < block.bytes.end(); row += RowLayout::size_of(row)) {
        __builtin_prefetch(row + 2048);
        *out++ = row;
      }
    }
    for (size_t start = 0; usual_gap > 0 && start < rows; start += usual_gap) {
      const size_t index = start + (((start * 0x9E37'79B9'7F4A'7C15ULL) >> 32) % std::min(usual_gap, rows - start));
      samples.push_back({RowPacker::key_of(listed.as<const char*>()[index]), first_ordinal + index});
    }
  }

  void deal(const Bounds& bounds, size_t buckets) {
    constexpr size_t together = 8;
    const char* const* all = listed.as<const char*>();
    const Buffer choices((rows + together) * sizeof(uint32_t));
    for (size_t first = 0; first < rows; first += together) {
      std::array<Rank, together> ranks;
      for (size_t i = 0; i < together; ++i) {
        __builtin_prefetch(all[std::min(first + i + 32, rows - 1)]);
        ranks[i] = {RowPacker::key_of(all[std::min(first + i, rows - 1)]), first_ordinal + first + i};
      }
      std::ranges::copy(bounds.buckets_of(ranks), choices.as<uint32_t>() + first);
    }
    ends.assign(buckets, 0);
    for (size_t i = 0; i < rows; ++i) ++ends[choices.as<uint32_t>()[i]];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t{0});
    dealt = Buffer(listed.size());
    for (size_t i = 0; i < rows; ++i) dealt.as<const char*>()[ends[choices.as<uint32_t>()[i]]++] = all[i];
    listed = {};
  }
};

struct Distribution {
  Owner also_kept;
  std::vector<PackedRows> blocks;
  std::vector<Share> shares;
};

std::vector<Share> shares_of(std::span<const PackedRows> blocks, size_t least_rows) {
  std::vector<Share> shares;
  size_t ordinal = 0;
  for (const PackedRows& block : blocks) {
    if (shares.empty() || shares.back().rows >= least_rows) shares.push_back({{&block, 0}, ordinal});
    Share& share = shares.back();
    share.blocks = {share.blocks.data(), share.blocks.size() + 1};
    share.rows += block.rows;
    ordinal += block.rows;
  }
  return shares;
}

}  // namespace

std::vector<LateBucket> distribute(std::vector<PackedRows> blocks, size_t bucket_rows, Ports& ports, Owner also_kept) {
  size_t rows = 0;
  for (const PackedRows& block : blocks) rows += block.rows;
  if (rows == 0) return {};
  const size_t buckets = (rows + bucket_rows - 1) / bucket_rows;
  const auto all = std::make_shared<Distribution>(Distribution{std::move(also_kept), std::move(blocks)});
  std::vector<Share>& shares = all->shares =
      shares_of(all->blocks, std::max(rows / (4 * ports.run().threads), 4 * bucket_rows));

  const size_t gap = buckets == 1 ? 0 : std::max<size_t>(bucket_rows / samples_per_bucket, 1);
  ports.parallel(shares.size(), [&](size_t i) { shares[i].list_and_sample(gap); });
  std::vector<Rank> samples;
  for (const Share& share : shares) samples.insert(samples.end(), share.samples.begin(), share.samples.end());
  const Bounds bounds(std::move(samples), buckets);
  ports.parallel(shares.size(), [&](size_t i) { shares[i].deal(bounds, buckets); });

  std::vector<LateBucket> result;
  result.reserve(buckets);
  for (size_t index = 0; index < buckets; ++index) {
    result.emplace_back([all, index] {
      Bucket bucket{.owner = all};
      for (const Share& share : all->shares) {
        const char* const* dealt = share.dealt.as<const char*>();
        bucket.rows.insert(bucket.rows.end(), dealt + (index == 0 ? 0 : share.ends[index - 1]),
                           dealt + share.ends[index]);
      }
      return bucket;
    });
  }
  return result;
}

}  // namespace samovar::sorting
