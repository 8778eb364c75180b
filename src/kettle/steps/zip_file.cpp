#include <fcntl.h>

#include <set>

#include "connect/file_operations.hpp"
#include "data/masks/field_masks.hpp"
#include "formats/archive/zip_reader.hpp"
#include "formats/naming_file.hpp"
#include "kettle/file_list.hpp"
#include "kettle/row_files.hpp"
#include "operators/output_files.hpp"
#include "operators/row_actions.hpp"

namespace samovar::kettle {
namespace {

enum class Afterwards { Nothing, Move, Delete };

struct Options {
  InputField source, target, base, folder;
  Afterwards afterwards = Afterwards::Nothing;
  bool adds = false, keeps_folders = false, makes_folder = false, adds_result = false;
  static void describe(OptionSet<Options>& set) {
    set.add("source", &Options::source).tag("sourcefilenamefield").required().doc("Field with the file's name.");
    set.add("target", &Options::target).tag("targetfilenamefield").required().doc("Field with the zip file's name.");
    set.add("add_to_zip", &Options::adds)
        .tag("overwritezipentry")
        .doc("Keeps the other members. Otherwise each row replaces the zip file.");
    set.add("keep_source_folder", &Options::keeps_folders)
        .tag("keepsourcefolder")
        .doc("The member's name is the file's path.");
    set.add("base_folder", &Options::base)
        .tag("baseFolderField")
        .doc("Field with the start of that path, which is left out.");
    set.add("operation_type", &Options::afterwards,
            {{"nothing", Afterwards::Nothing}, {"move", Afterwards::Move}, {"delete", Afterwards::Delete}})
        .lenient()
        .doc("What then becomes of the file.");
    set.add("move_to", &Options::folder).tag("movetofolderfield").doc("Field with the folder to move it to.");
    set.add("create_parent_folder", &Options::makes_folder)
        .tag("createparentfolder")
        .doc("Makes the zip file's folder if it is missing.");
    set.add("add_to_result", &Options::adds_result)
        .tag("addresultfilenames")
        .doc("Adds the zip file to the result files.");
  }
};

// Neighbouring rows for one zip file are written together.
class ZipFiles final : public RowAction {
 public:
  ZipFiles(Options options, const StepContext& step)
      : options_(std::move(options)), zone_(zone_of({}, step.settings())), add_result_(step.result_file_adder()) {}

  bool act(Ports& ports, const std::vector<std::string>& names) override {
    FileSystem& files = ports.run().files;
    Item item{source_file(files, names[0])};
    const std::string target = target_file(files, names[1], options_.makes_folder);
    if (item.path == target) throw invalid("\"{}\" cannot be put into itself", target);
    if (options_.afterwards == Afterwards::Move) {
      if (names[3].empty()) throw invalid("the name of the folder to move \"{}\" to is empty", item.path);
      item.moved = files.resolve(names[3]) + "/" + base_name(item.path);
    }
    const std::string base = names[2].empty() ? "/" : files.resolve(names[2]) + "/";
    item.member =
        options_.keeps_folders ? item.path.substr(item.path.starts_with(base) ? base.size() : 1) : base_name(item.path);
    if (target != target_) {
      settle(ports);
      keeps_members_ = options_.adds || deleted_.contains(target);
    }
    target_ = target;
    if (options_.afterwards == Afterwards::Delete && !deleted_[target].insert(item.member).second) {
      throw invalid("\"{}\" already got a member {} from a file that is now deleted", target, shown(item.member));
    }
    items_.push_back(std::move(item));
    return true;
  }

  void settle(Ports& ports) override {
    if (failure_) throw Error(*failure_);
    const std::vector<Item> items = std::exchange(items_, {});
    if (items.empty()) return;
    try {
      // A zip file that holds the only copy of a file is never replaced.
      const bool takes_all = options_.adds || options_.afterwards == Afterwards::Delete;
      naming_file("write", target_, [&] { write(ports, std::span(items).last(takes_all ? items.size() : 1)); });
      keeps_members_ = takes_all;
      for (const Item& item : items) {
        if (options_.afterwards == Afterwards::Move) move_file(ports.run().files, item.path, item.moved);
        if (options_.afterwards == Afterwards::Delete) remove_file(ports.run().files, item.path);
      }
    } catch (const Error& error) {
      failure_ = error;
      throw;
    }
    if (options_.adds_result) add_result_(target_);
  }

 private:
  struct Item {
    std::string path, member, moved;
  };

  void write(Ports& ports, std::span<const Item> items) const {
    FileSystem files({}, ports.run().cancelled);
    const std::unique_ptr<ByteSink> out = files.create(target_, {.create_folder = true, .updates = keeps_members_});
    ZipWriter zip(*out, workers_of(ports));
    std::map<std::string, const Item*> latest;
    for (const Item& item : items) latest[item.member] = &item;
    if (keeps_members_ && facts_of(files, target_).size > 0) {
      const LocalFile file(target_, O_RDONLY, target_);
      const ZipReader old(file);
      for (const ZipMember& member : old.members()) {
        if (!latest.contains(member.name)) old.copy(member, zip);
      }
    }
    std::string piece(size_t{256} << 10, '\0');
    for (const Item& item : items) {
      if (latest[item.member] != &item) continue;
      const std::unique_ptr<ByteSource> in = files.open(item.path);
      ByteSink& member = zip.add({item.member, dos_time(zone_.to_wall({facts_of(files, item.path).modified}))});
      for (size_t size = 0; (size = in->read(piece.data(), piece.size())) > 0; ports.throw_if_cancelled())
        member.write({piece.data(), size});
    }
    zip.finish();
    out->close();
    files.publish();
  }

  Options options_;
  TimeZone zone_;
  std::function<void(const std::string&)> add_result_;
  std::string target_;
  bool keeps_members_ = false;
  std::vector<Item> items_;
  std::map<std::string, std::set<std::string>> deleted_;  // Members, by their zip file.
  std::optional<Error> failure_;                          // It concerns several rows, so it ends the run.
};

void bind(const Options& options, StepContext& step) {
  const Stream& input = step.input();
  if (input.has_no_rows) return step.emit(input);
  const auto text = [&](const InputField& field, bool is_used) {
    return is_used ? text_of(step, input, field) : null_of(Type::String);
  };
  step.emit(act_on_rows(step, input, "put each row's file into a zip file",
                        {text(options.source, true), text(options.target, true),
                         text(options.base, options.keeps_folders && !options.base.empty()),
                         text(options.folder, options.afterwards == Afterwards::Move)},
                        std::make_unique<ZipFiles>(options, step)));
}

const Step registration =
    define_step("ZipFile", bind).rejects("ZipFile001").doc("Puts the file that each row names into a zip file.");

}  // namespace
}  // namespace samovar::kettle
