#include "data/column_builder.hpp"
#include "kettle/web/web_step.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  InputField url;
  std::string result;
  int64_t connect_millis = 0, idle_millis = 0;
  CallCopies at_once;
  static void describe(OptionSet<Options>& set) {
    set.add("url_field", &Options::url).tag("urlField").required().doc("Field with the URL.");
    set.add("result", &Options::result).tag("resultfieldname").required().doc("New Boolean field.");
    set.add("connect_timeout", &Options::connect_millis)
        .tag("connectTimeOut")
        .variables()
        .doc("Milliseconds to connect.");
    set.add("read_timeout", &Options::idle_millis).tag("readTimeOut").variables().doc("Milliseconds of silence.");
    set.add("concurrency", &Options::at_once).tag(".").doc("Requests at the same time.");
  }
};

void bind(const Options& options, StepContext& step) {
  RowCalls calls{.description = "try a URL for each row", .results = {{options.result, Type::Boolean}}};
  const RowText url(options.url, step, calls);
  calls.make_caller = [options, url, name = step.name(), &variables = step.variables(),
                       &run = step.run()]() -> RowCalls::Caller {
    return [&, curl = std::make_shared<Curl>()](const RowCalls::Texts& row) {
      if (url(row).empty()) throw invalid("the URL is empty");
      CurlRequest request = plain_request(url(row), variables, [&run] { return run.cancelled.load(); });
      set_timeouts(request, options.connect_millis, options.idle_millis);
      try {
        require_available(*curl, request);
        return std::vector{constant_column(true)};
      } catch (const Error& error) {
        run.log.write(LogLevel::Detailed, name, error.message);
        return std::vector{constant_column(false)};
      }
    };
  };
  emit_calls(step, std::move(calls), options.at_once);
}

const Step registration = define_step("WebServiceAvailable", bind)
                              .stateless()
                              .rejects("WebServiceAvailable001")
                              .doc("Says whether each row's URL answers without an error.");

}  // namespace
}  // namespace samovar::kettle
