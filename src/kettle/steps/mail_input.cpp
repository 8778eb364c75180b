#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "data/masks/date_mask.hpp"
#include "kettle/mail/reading.hpp"
#include "kettle/new_field.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

enum class Part {
  Number,
  Size,
  Attachments,
  ReceivedDate,
  SentDate,
  IsNew,
  IsRead,
  IsFlagged,
  IsDraft,
  IsDeleted,
  Subject,
  Sender,
  ReplyTo,
  Recipients,
  Description,
  Body,
  ContentType,
  BodyType,
  Folder,
  Header
};

struct MailField {
  std::string name;
  Part part = Part::Number;
  static void describe(OptionSet<MailField>& set) {
    using enum Part;
    set.add("name", &MailField::name).required().variables().doc("Name of the field, and of the header for `header`.");
    set.add("column", &MailField::part,
            {{"messagenumber", Number},
             {"subject", Subject},
             {"sender", Sender},
             {"replyto", ReplyTo},
             {"recipients", Recipients},
             {"description", Description},
             {"body", Body},
             {"receiveddate", ReceivedDate},
             {"sendeddate", SentDate},
             {"contenttype", ContentType},
             {"folder", Folder},
             {"size", Size},
             {"flag_new", IsNew},
             {"flag_read", IsRead},
             {"flag_flagged", IsFlagged},
             {"flag_draft", IsDraft},
             {"flag_deleted", IsDeleted},
             {"attached_files_count", Attachments},
             {"header", Header},
             {"body_contenttype", BodyType}})
        .doc("What it holds.");
  }
};

struct Options {
  MailboxOptions mailbox;
  std::vector<MailField> fields;
  InputField folder_field;
  bool has_folder_field = false, has_range = false, stops_on_error = false;
  int64_t limit = 0, first = 1, last = INT64_MAX;
  static void describe(OptionSet<Options>& set) {
    set.add("mailbox", &Options::mailbox).tag(".").doc("The server, and which mails to read.");
    set.add("folder_in_field", &Options::has_folder_field)
        .tag("usedynamicfolder")
        .doc("Read a folder for each input row.");
    set.add("folder_field", &Options::folder_field).tag("folderfield").doc("Field with its name.");
    set.add("limit", &Options::limit).tag("rowlimit").variables().doc("At most so many rows. 0 is all.");
    set.add("range", &Options::has_range).tag("useBatch").doc("Read only the mails between two numbers.");
    set.add("first", &Options::first).tag("startMsg").variables().doc("The first number.");
    set.add("last", &Options::last).tag("endMsg").variables().doc("The last number.");
    set.add("stop_on_error", &Options::stops_on_error)
        .tag("stopOnError")
        .doc("A malformed mail ends the run, instead of giving nulls.");
    set.add("fields", &Options::fields).tag("fields/field").doc("The new fields.");
  }
};

struct Mail {
  mail::MailId id;
  const std::string& folder;
  mail::StoredMail stored;
  mail::Received parsed;
};

Column text_or_null(const std::optional<std::string>& text) {
  return text ? constant_text(*text) : Column(Type::String);
}
Column date_or_null(std::optional<Date> date) { return date ? constant_column(*date) : Column(Type::Date); }

Column address_list(std::vector<std::string> addresses, const std::vector<std::string>& more = {}) {
  addresses.insert(addresses.end(), more.begin(), more.end());
  return addresses.empty() ? Column(Type::String) : constant_text(join(addresses, ";"));
}

Column value_of(const MailField& field, const Mail& mail) {
  static const DateMask arrival("d-MMM-yyyy HH:mm:ss Z");
  const mail::Received& parsed = mail.parsed;
  const auto has_flag = [&](std::string_view flag) {
    return constant_column(mail.stored.flags.find(flag) != std::string::npos);
  };
  switch (field.part) {
    case Part::Number:
      return constant_column<int64_t>(mail.id.number);
    case Part::Size:
      return constant_column<int64_t>(mail.stored.content.size());
    case Part::Attachments:
      return constant_column<int64_t>(parsed.attachments.size());
    case Part::ReceivedDate: {
      const std::optional<PreciseDate> time = arrival.read(trimmed(mail.stored.received));
      return time ? constant_column(time->date) : Column(Type::Date);
    }
    case Part::SentDate:
      return date_or_null(parsed.sent);
    case Part::IsNew:
      return has_flag("\\Recent");
    case Part::IsRead:
      return has_flag("\\Seen");
    case Part::IsFlagged:
      return has_flag("\\Flagged");
    case Part::IsDraft:
      return has_flag("\\Draft");
    case Part::IsDeleted:
      return has_flag("\\Deleted");
    case Part::Subject:
      return text_or_null(parsed.header("Subject"));
    case Part::Sender:
      return address_list(parsed.from);
    case Part::ReplyTo:
      return address_list(parsed.reply_to.empty() ? parsed.from : parsed.reply_to);
    case Part::Recipients:
      return address_list(parsed.to, parsed.copies);
    case Part::Description:
      return text_or_null(parsed.header("Content-Description"));
    case Part::Body:
      return text_or_null(parsed.body);
    case Part::ContentType:
      return constant_text(parsed.header("Content-Type").value_or("text/plain"));
    case Part::BodyType:
      return text_or_null(parsed.body_type);
    case Part::Folder:
      return constant_text(mail.folder.substr(mail.folder.rfind('/') + 1));
    case Part::Header:
      break;
  }
  return constant_text(parsed.header(field.name).value_or(""));
}

class ReadMails final : public Stage {
 public:
  ReadMails(const Options& options, const StepContext& step, Expr folder)
      : options_(options),
        search_(options.mailbox.search()),
        variables_(step.variables()),
        name_(step.name()),
        folder_(std::move(folder)) {
    const MailboxOptions& box = options.mailbox;
    const int64_t first_mails = box.is_imap() ? box.imap_limit : box.pop3_limit;
    if (!folder_ && (options.limit > 0 || first_mails > 0))
      rows_left_ = options.limit > 0 ? options.limit : first_mails;
  }

  std::string describe() const override { return "read mails from " + options_.mailbox.server; }

  void run(Ports& ports) override {
    RunContext& run = ports.run();
    const auto mailbox = options_.mailbox.connect(variables_, run.files, [&run] { return run.cancelled.load(); });
    if (!folder_) return read_below(ports, *mailbox, options_.mailbox.folder, Batch{1});
    while (const std::optional<Parcel> parcel = ports.read()) {
      RowErrors errors;
      const Column names = Evaluation(*parcel, errors)(folder_);
      for (size_t row = 0; row < parcel->rows; ++row) {
        read_below(ports, *mailbox, std::string(names.view<Text>()[row].view()), parcel->slice(row, 1));
      }
    }
  }

 private:
  void read_below(Ports& ports, mail::Mailbox& mailbox, const std::string& top, const Batch& start) {
    for (const std::string& folder : options_.mailbox.folders(mailbox, top)) {
      for (const mail::MailId id : mailbox.open(folder, search_, false)) {
        if (rows_left_ == 0) return;
        const auto number = static_cast<int64_t>(id.number);
        if (options_.has_range && (number < options_.first || number > options_.last)) continue;
        Mail mail{id, folder, mailbox.fetch(id)};
        parse(ports.run().log, mail);
        if (options_.mailbox.searches_here() && !options_.mailbox.accepts(mail.parsed)) continue;
        Batch row = start;
        for (const MailField& field : options_.fields) row.columns.push_back(value_of(field, mail));
        ++ports.counters().input;
        --rows_left_;
        ports.emit(std::move(row));
      }
    }
  }

  void parse(Log& log, Mail& mail) const {
    try {
      mail.parsed = mail::parse(mail.stored.content);
    } catch (Error& error) {
      if (error.kind != ErrorKind::Invalid) throw;
      error.message.insert(0, fmt::format("mail {} of {}: ", mail.id.number, shown(mail.folder)));
      if (options_.stops_on_error) throw;
      log.write(LogLevel::Error, name_, error.message);
    }
  }

  Options options_;
  std::vector<mail::SearchKey> search_;
  const Variables& variables_;
  std::string name_;
  Expr folder_;
  int64_t rows_left_ = INT64_MAX;
};

Field field_for(const MailField& field, const ValueSettings& settings) {
  if (field.part <= Part::Attachments) return count_field(field.name, settings);
  if (field.part <= Part::IsDeleted) return {field.name, field.part <= Part::SentDate ? Type::Date : Type::Boolean};
  return {field.name, Type::String, {.length = 250}};
}

void bind(const Options& options, StepContext& step) {
  std::vector<Stream> inputs;
  Schema schema;
  Expr folder;
  if (options.has_folder_field) {
    inputs = {step.input()};
    schema = step.input().schema;
    folder = step.fields().as(Type::String, require(step.fields(), options.folder_field));
  }
  for (const MailField& field : options.fields) schema.append(field_for(field, step.settings()));
  step.emit(step.add(std::make_unique<ReadMails>(options, step, folder), inputs, std::move(schema)));
}

const Step registration =
    define_step("MailInput", bind).doc("Reads mails by POP3 or IMAP, or from an mbox file. See [Mail](mail.md).");

}  // namespace
}  // namespace samovar::kettle
