#include "formats/text_decoder.hpp"
#include "formats/text_encoder.hpp"
#include "formats/utf8_check.hpp"
#include "kettle/read_row.hpp"
#include "kettle/row_files.hpp"
#include "operators/row_actions.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  InputField source, target;
  std::string from, to;
  bool makes_folder = false, adds_source = false, adds_target = false;
  static void describe(OptionSet<Options>& set) {
    set.add("source", &Options::source).tag("filenamefield").required().doc("Field with the file's name.");
    set.add("target", &Options::target)
        .tag("targetfilenamefield")
        .required()
        .doc("Field with the name of its copy, which may be the same.");
    set.add("source_encoding", &Options::from).tag("sourceencoding").variables().doc("Its encoding.");
    set.add("target_encoding", &Options::to).tag("targetencoding").variables().required().doc("The copy's.");
    set.add("create_parent_folder", &Options::makes_folder)
        .tag("createparentfolder")
        .doc("Makes the copy's folder if it is missing.");
    set.add("add_source_to_result", &Options::adds_source)
        .tag("addsourceresultfilenames")
        .doc("Adds the file to the result files.");
    set.add("add_target_to_result", &Options::adds_target)
        .tag("addtargetresultfilenames")
        .doc("Adds the copy to them.");
  }
};

class ChangeEncoding final : public RowAction {
 public:
  ChangeEncoding(const Options& options, const StepContext& step)
      : options_(options),
        charset_(charset_or_default(step, options.from)),
        encoder_(options.to),
        add_result_(step.result_file_adder()) {}

  bool act(Ports& ports, const std::vector<std::string>& names) override {
    RunContext& run = ports.run();
    const std::string source = source_file(run.files, names[0]),
                      target = target_file(run.files, names[1], options_.makes_folder);
    FileSystem files({}, run.cancelled);
    const std::unique_ptr<ByteSink> out = files.create(target, {.create_folder = true});
    convert(source, *files.open(source), *out, ports);
    out->close();
    files.publish();
    if (options_.adds_source) add_result_(source);
    if (options_.adds_target) add_result_(target);
    return true;
  }

 private:
  void convert(const std::string& path, ByteSource& in, ByteSink& out, const Ports& ports) const {
    constexpr size_t longest_character = 4;
    TextDecoder decoder(in, path, charset_);
    out.write(encoder_.byte_order_mark());
    std::string piece(size_t{256} << 10, '\0'), text;
    for (uint64_t line = 1, size = 1; size > 0; ports.throw_if_cancelled()) {
      size = decoder.read(piece.data(), piece.size());
      text.append(piece, 0, size);
      const std::string_view whole(text.data(), valid_utf8_size(text));
      try {
        out.write(encoder_.encode(whole));
      } catch (Error& error) {
        if (const auto problem = encoder_.problem_with(whole))
          error.message = fmt::format("cannot convert \"{}\": {}", path, *problem);
        throw;
      }
      line += std::ranges::count(whole, '\n');
      text.erase(0, whole.size());
      if (text.size() >= (size == 0 ? 1 : longest_character)) throw wrong_encoding(path, line, charset_);
    }
  }

  Options options_;
  std::string charset_;
  TextEncoder encoder_;
  std::function<void(const std::string&)> add_result_;
};

void bind(const Options& options, StepContext& step) {
  const Stream& input = step.input();
  if (input.has_no_rows) return step.emit(input);
  step.emit(act_on_rows(step, input, "change the encoding of each row's file",
                        {text_of(step, input, options.source), text_of(step, input, options.target)},
                        std::make_unique<ChangeEncoding>(options, step)));
}

const Step registration = define_step("ChangeFileEncoding", bind)
                              .rejects("ChangeFileEncoding001")
                              .doc("Copies the text file that each row names in another encoding.");

}  // namespace
}  // namespace samovar::kettle
