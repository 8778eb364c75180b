#include "operators/sort/sorter.hpp"

#include <algorithm>

#include "engine/run_context.hpp"
#include "operators/sort/distribution.hpp"

namespace samovar::sorting {
namespace {

constexpr size_t most_runs = 64;
constexpr size_t bytes_to_distribute_a_row = 16;

std::vector<LateBucket> next_buckets(RunMerger& merger, size_t most) {
  std::vector<LateBucket> buckets;
  while (buckets.size() < most) {
    Bucket bucket = merger.next();
    if (bucket.rows.empty()) break;
    buckets.emplace_back([bucket = std::move(bucket)]() mutable { return std::move(bucket); });
  }
  return buckets;
}

}  // namespace

Sorter::Sorter(std::shared_ptr<const RowPacker> packer, Ports& ports)
    : packer_(std::move(packer)), ports_(ports), memory_(std::make_shared<Reservation>(ports.run().memory)) {}

// A bucket fits the L2 cache, and two blocks of every run fit a small part of the budget.
size_t Sorter::bucket_rows() const {
  const size_t bytes = std::clamp<size_t>(ports_.run().memory.limit() / (8 * most_runs), 16 << 10, 192 << 10);
  return std::clamp<size_t>(bytes / ((all_bytes_ / std::max<size_t>(all_rows_, 1)) + 1), 1,
                            2 * ports_.run().batch_rows);
}

void Sorter::add(PackedRows rows) {
  all_rows_ += rows.rows;
  all_bytes_ += rows.bytes.size();
  held_bytes_ += rows.bytes.size() + (rows.rows * bytes_to_distribute_a_row) + sizeof(PackedRows) + Buffer::padding;
  blocks_.push_back(std::move(rows));
  if (!memory_->resize(held_bytes_)) spill();
}

std::vector<LateBucket> Sorter::take_buckets() {
  held_bytes_ = 0;
  return distribute(std::exchange(blocks_, {}), bucket_rows(), ports_, memory_);
}

void Sorter::write_run(const std::vector<LateBucket>& buckets, Run& run) {
  const size_t first = run.size();
  run.resize(first + buckets.size());
  ports_.parallel(buckets.size(), [&](size_t i) { run[first + i] = write_block(buckets[i](), *writer_); });
}

void Sorter::spill() {
  if (!writer_) writer_.emplace(ports_.run());
  write_run(take_buckets(), runs_.emplace_back());
}

void Sorter::merge_until_few_runs() {
  while (runs_.size() > most_runs) {
    const std::vector<Run> old = std::exchange(runs_, {});
    writer_.emplace(ports_.run());
    for (size_t first = 0; first < old.size(); first += most_runs) {
      RunMerger merger({&old[first], std::min(most_runs, old.size() - first)}, bucket_rows(), ports_);
      Run& run = runs_.emplace_back();
      for (std::vector<LateBucket> some; !(some = next_buckets(merger, 8 * ports_.run().threads)).empty();) {
        ports_.throw_if_cancelled();
        write_run(some, run);
      }
    }
  }
}

void Sorter::emit(LateBucket bucket) {
  ports_.emit_later([packer = packer_, late = std::move(bucket)](Output& output) {
    Bucket sorted = late();
    sorted.sort();
    sorted.bring_together();
    if (!sorted.rows.empty()) output.ports[0] = packer->unpack(std::move(sorted.rows), sorted.owner);
  });
}

void Sorter::emit_as_added() {
  if (!runs_.empty()) return emit();
  for (PackedRows& block : blocks_) {
    ports_.emit_later([packer = packer_, memory = memory_, block = std::move(block)](Output& output) {
      std::vector<const char*> rows;
      RowLayout::list_rows(block.bytes, rows);
      output.ports[0] = packer->unpack(std::move(rows), block.owner);
    });
  }
}

void Sorter::emit() {
  if (runs_.empty()) {
    for (LateBucket& bucket : take_buckets()) emit(std::move(bucket));
    return;
  }
  spill();
  static_cast<void>(memory_->resize(std::min(memory_->size(), ports_.run().memory.limit() / 4)));
  merge_until_few_runs();
  RunMerger merger(runs_, bucket_rows(), ports_);
  for (std::vector<LateBucket> one; !(one = next_buckets(merger, 1)).empty();) emit(std::move(one[0]));
}

}  // namespace samovar::sorting
