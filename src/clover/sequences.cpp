#include <utility>

#include "base/counter_file.hpp"
#include "clover/globals.hpp"
#include "clover/script_host.hpp"

namespace samovar::clover {
namespace {

struct Options {
  std::optional<int64_t> start;
  int64_t step = 1, cached = 1;
  FilePath file;
  static void describe(OptionSet<Options>& set) {
    set.add("start", &Options::start);
    set.add("step", &Options::step);
    set.add("cached", &Options::cached);
    set.add("fileURL", &Options::file);
  }
};

// With a file, which is Clover's own, it reserves values there before it gives them. So no crash and no other process
// makes it repeat one.
class Sequence final : public ScriptSequence {
 public:
  Sequence(int64_t start, const Options& options, std::string path)
      : start_(start),
        step_(options.step),
        cached_(std::max<int64_t>(options.cached, 1)),
        path_(std::move(path)),
        next_(start) {}
  Sequence(const Sequence&) = delete;
  Sequence& operator=(const Sequence&) = delete;

  // Gives back what it reserved beyond the block of `cached` values that Clover would be in.
  ~Sequence() override {
    if (!file_ || reserved_ < cached_) return;
    try {
      const int64_t end = after(reserved_), kept = after(reserved_ % cached_);
      file_->update([=](std::optional<int64_t> stored) { return stored.value_or(end) == end ? kept : *stored; });
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next run only starts later
    }
  }

  void allow_writing() { may_write_ = true; }

  int64_t next() override {
    const std::scoped_lock lock(mutex_);
    load();
    if (file_ && reserved_ == 0) reserve();
    reserved_ -= file_ ? 1 : 0;
    last_ = std::exchange(next_, after(1));
    return *last_;
  }

  int64_t current() override {
    const std::scoped_lock lock(mutex_);
    load();
    return last_.value_or(next_);
  }

  void reset() override {
    const std::scoped_lock lock(mutex_);
    load();
    if (file_) file_->update([this](std::optional<int64_t> /*stored*/) { return start_; });
    next_ = start_;
    reserved_ = 0;
    last_.reset();
  }

 private:
  int64_t after(int64_t count) const {
    const Int128 value = next_ + (Int128{step_} * count);
    if (value < INT64_MIN || value > INT64_MAX) throw invalid("the sequence has no more values that fit a long");
    return static_cast<int64_t>(value);
  }

  void load() {
    if (is_loaded_ || path_.empty()) return;
    next_ = CounterFile::peek(path_).value_or(start_);
    if (may_write_) file_.emplace(path_);
    is_loaded_ = true;
  }

  // Each wait for the disk buys more values than the one before.
  void reserve() {
    constexpr int64_t enough = 1 << 20;
    block_ = block_ == 0 ? cached_ : block_ * (block_ < enough ? 8 : 1);
    file_->update([this](std::optional<int64_t> stored) {
      next_ = stored.value_or(start_);
      return after(block_);
    });
    reserved_ = block_;
  }

  const int64_t start_, step_, cached_;
  const std::string path_;
  std::mutex mutex_;
  std::optional<CounterFile> file_;
  int64_t next_, reserved_ = 0, block_ = 0;
  std::optional<int64_t> last_;
  bool may_write_ = false, is_loaded_ = false;
};

// Stands for the file in the plan. A preview drops it with the other writers, and so leaves the file alone.
class KeepSequence final : public Stage {
 public:
  KeepSequence(std::shared_ptr<Sequence> sequence, std::string path)
      : sequence_(std::move(sequence)), path_(std::move(path)) {}

  std::string describe() const override { return "keep a sequence in " + path_; }
  Effects effects() const override { return {.writes = true, .folders_needed = {folder_of(path_)}}; }
  void prune(std::span<const ColumnSet> /*wanted*/, std::span<ColumnSet> /*needed*/) override {
    sequence_->allow_writing();
  }
  void run(Ports& /*ports*/) override {}

 private:
  std::shared_ptr<Sequence> sequence_;
  std::string path_;
};

std::shared_ptr<Sequence> make_sequence(NodeContext& node, const Declaration& declared) {
  const auto options = load_options<Options>(declared.element, node.graph().parameters.source());
  if (equals_ignoring_case(declared.type, "PRIMITIVE_SEQUENCE"))
    return std::make_shared<Sequence>(options.start.value_or(node.version() == Version::V23 ? 1 : 0), options, "");
  if (!equals_ignoring_case(declared.type, "SIMPLE_SEQUENCE"))
    throw unsupported("the sequence type {} is not supported", shown(declared.type));
  if (options.file.empty()) throw invalid("the sequence {} needs a fileURL", shown(declared.id));
  const std::string path = node.path(options.file);
  auto sequence = std::make_shared<Sequence>(options.start.value_or(0), options, path);
  node.add(std::make_unique<KeepSequence>(sequence, path), {}, std::vector<Schema>());
  return sequence;
}

}  // namespace

std::shared_ptr<ScriptSequence> script_sequence(NodeContext& node, std::string_view name) {
  const Declaration declared(node.graph(), "Sequence", name, "seqConfig");
  return node.shared<Sequence>("sequence " + declared.id, [&] { return make_sequence(node, declared); });
}

}  // namespace samovar::clover
