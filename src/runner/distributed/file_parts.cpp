#include "runner/distributed/file_parts.hpp"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "engine/execution.hpp"

namespace samovar::distributed {
namespace {

using delimited::Range;

struct ListFiles final : Stage {
  ListFiles(const InputFiles& files, std::vector<InputFile>& found) : files(files), found(found) {}

  std::string describe() const override { return "list " + files.description; }
  void run(Ports& ports) override {
    for_each_file(ports, files, [&](const InputFile& file) {
      found.push_back(file);
      return true;
    });
  }

  const InputFiles& files;
  std::vector<InputFile>& found;
};

void require_unchanged(const FilePart& part, const std::string& path, const FileFacts& facts) {
  if (path == part.path && facts.size == part.size && facts.modified == part.modified) return;
  throw environment("the file \"{}\" has changed since the run started, or is another one on this worker", part.path);
}

// The ranges of one file, while they are settled.
class Chain {
 public:
  explicit Chain(std::span<Share> shares) : shares_(shares), measured_(shares.size()) {}

  // The last range goes to the end of the file, and needs no measuring.
  void add_probes(size_t node, std::vector<Probe>& probes) {
    for (size_t i = 0; i + 1 < shares_.size(); ++i) {
      if (!measured_[i]) probes.push_back({node, shares_[i].front()});
    }
  }

  void take_results(std::span<const delimited::WholeRecords>& results) {
    for (size_t i = 0; i + 1 < shares_.size(); ++i) {
      if (measured_[i]) continue;
      measured_[i] = results.front();
      results = results.subspan(1);
    }
    bool is_certain = true;
    for (size_t i = 0; i + 1 < shares_.size(); ++i) {
      is_certain = is_certain && measured_[i];
      if (is_certain && measured_[i]->has_fault) return end_with(i);
      if (!measured_[i] || measured_[i]->has_fault) continue;
      if (std::exchange(range(i + 1).begin, measured_[i]->end) != measured_[i]->end) measured_[i + 1].reset();
    }
  }

  void finish() {
    for (size_t i = 0; i + 1 < shares_.size(); ++i) {
      range(i).end = range(i + 1).begin;
      range(i + 1).first_line = range(i).first_line + measured_[i]->lines;
    }
  }

 private:
  Range& range(size_t index) { return *shares_[index].front().range; }

  // Its task will come to the fault, and report it as a local run does.
  void end_with(size_t index) {
    range(index).end = UINT64_MAX;
    for (Share& share : shares_.subspan(index + 1)) share.clear();
    shares_ = shares_.first(index + 1);
  }

  std::span<Share> shares_;
  std::vector<std::optional<delimited::WholeRecords>> measured_;
};

}  // namespace

Listing::Listing(Plan& plan, size_t node) {
  auto& source = dynamic_cast<FileSource&>(*plan.nodes[node].op);
  RunContext context(static_cast<const Resources&>(plan.run));
  Plan alone(context);
  Builder(alone, alone.add_step(plan.nodes[node].step->place, "list"))
      .add(std::make_unique<ListFiles>(source.files(), files_), {}, std::vector<Schema>());
  if (const std::optional<Error> error = Execution(alone).run()) throw Error(*error);
  for (const InputFile& file : files_) {
    if (file.content || (is_local(file.path) && file.facts.exists && !std::filesystem::is_regular_file(file.path)))
      throw invalid("\"{}\" is no regular file", file.path);
  }
  const auto* divided = source.reader().target<DividedRead>();
  if (divided != nullptr && !source.counts_rows()) format_ = divided->format;
}

uint64_t Listing::bytes() const {
  uint64_t sum = 0;
  for (const InputFile& file : files_) sum += file.facts.size;
  return sum;
}

std::vector<Range> Listing::ranges(const InputFile& file, uint64_t share_bytes) const {
  constexpr uint64_t most_ranges = 100'000;
  const uint64_t size = file.facts.size;
  if (size <= share_bytes || file.packing != Packing::None || !is_local(file.path)) return {};
  std::optional<Range> body;
  try {
    body = format_->body(file);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the task that reads the whole file reports it.
  }
  if (!body) return {};
  const LocalFile bytes(file.path, O_RDONLY, file.path);
  const uint64_t count = std::min((size + share_bytes - 1) / share_bytes, most_ranges);
  std::vector<Range> all{*body};
  for (uint64_t i = 1; i < count; ++i) {
    const uint64_t middle = body->begin + ((size - body->begin) / count * i);
    if (middle < all.back().begin) continue;
    const uint64_t begin = delimited::after_line_ends(bytes, middle, 1);
    if (begin == size) break;
    all.back().end = begin;
    all.push_back({begin});
  }
  return all;
}

std::vector<Share> Listing::shares(uint64_t share_bytes) const {
  std::vector<Share> all;
  uint64_t filled = 0;
  for (size_t number = 0; number < files_.size(); ++number) {
    const InputFile& file = files_[number];
    FilePart part{number, file.path, file.facts.size, file.facts.modified};
    const std::vector<Range> cut = format_ ? ranges(file, share_bytes) : std::vector<Range>();
    for (const Range& range : cut) {
      part.range = range;
      all.push_back({part});
    }
    filled += part.size;
    if (!cut.empty()) continue;
    if (all.empty() || (format_ && filled > share_bytes)) {
      all.emplace_back();
      filled = part.size;
    }
    all.back().push_back(part);
  }
  if (all.empty()) all.emplace_back();
  return all;
}

delimited::WholeRecords Listing::measure(const FilePart& part) const {
  const InputFile file = part.file < files_.size() ? files_[part.file] : InputFile();
  require_unchanged(part, file.path, file.facts);
  return format_->measure(file, *part.range);
}

void settle_ranges(size_t node, std::vector<Share>& shares, const Measure& measure) {
  std::vector<Chain> chains;
  for (auto first = shares.begin(); first != shares.end();) {
    const auto is_other = [&](const Share& share) { return share.front().file != first->front().file; };
    const auto end = std::find_if(first + 1, shares.end(), is_other);
    if (end - first > 1) chains.emplace_back(std::span(first, end));
    first = end;
  }
  while (true) {
    std::vector<Probe> probes;
    for (Chain& chain : chains) chain.add_probes(node, probes);
    if (probes.empty()) break;
    const std::vector<delimited::WholeRecords> results = measure(probes);
    std::span rest = results;
    for (Chain& chain : chains) chain.take_results(rest);
  }
  for (Chain& chain : chains) chain.finish();
  if (!chains.empty()) std::erase_if(shares, [](const Share& share) { return share.empty(); });
}

void restrict_source(FileSource& source, Share share) {
  if (!share.empty() && share.front().range) {
    source.reader() = [format = source.reader().target<DividedRead>()->format, range = *share.front().range](
                          const InputFile& file, RowSink& sink) { format->read_range(file, range, sink); };
  }
  InputFiles& files = source.files();
  files.list = [list = std::move(files.list), share = std::move(share)](Ports& ports, const InputFiles::Take& take) {
    std::vector<InputFile> all, own;
    list(ports, [&](std::vector<InputFile> group) {
      std::ranges::move(group, std::back_inserter(all));
      return true;
    });
    for (const FilePart& part : share) {
      // Files that came since the start do not count.
      const auto near = all.begin() + static_cast<ptrdiff_t>(std::min(part.file, all.size()));
      auto file = std::ranges::find(near, all.end(), part.path, &InputFile::path);
      if (file == all.end()) file = std::ranges::find(all, part.path, &InputFile::path);
      require_unchanged(part, file == all.end() ? "" : part.path, facts_of(ports.run().files, part.path));
      own.push_back(*file);
    }
    take(std::move(own));
  };
}

}  // namespace samovar::distributed
