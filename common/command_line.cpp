#include "common/command_line.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <utility>

#include "common/input_error.h"
#include "common/suggest.h"
#include "common/text.h"

namespace vp {
namespace {

class HelpFormatter : public CLI::Formatter {
 public:
  explicit HelpFormatter(std::string usage) : usage_(std::move(usage)) {
    column_width(28);
    label("Positionals", "Arguments");
  }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return fmt::format("\nUsage: {}\n", usage_);
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_positional() || option->get_items_expected_max() == 0 ? "" : " " + option->get_type_name();
  }

 private:
  std::string usage_;
};

}  // namespace

struct CommandLine::Parser {
  CLI::App app;
  std::string usage;
  std::string see_help;
  std::string extras_hint;
  std::vector<std::pair<const CLI::Option*, Reader>> readers;

  // CLI11 would take the next option as the value, so that `--out $UNSET --quiet` made a folder called --quiet.
  void check_values_present() const {
    for (const CLI::Option* option : app.get_options()) {
      if (option->get_positional()) continue;
      for (const std::string& value : option->results()) {
        if (!value.empty() && !value.starts_with("--")) continue;
        throw InputError(option->get_name() + " needs a value",
                         {.hint = fmt::format("write {} {}", option->get_name(), option->get_type_name())});
      }
    }
  }

  void refuse_extras() const {
    for (const std::string& extra : app.remaining()) {
      if (extra == "--") continue;
      if (!extra.starts_with('-'))
        throw InputError("unexpected argument " + in_quotes(extra), {.notes = {see_help}, .hint = extras_hint});
      std::vector<std::string> names;
      for (const CLI::Option* option : app.get_options()) {
        if (!option->get_positional()) names.push_back(option->get_name());
      }
      const std::string name = extra.substr(0, extra.find('='));
      throw InputError("unknown option " + in_quotes(name), {.notes = {see_help}, .hint = did_you_mean(name, names)});
    }
  }

  void check_arguments_present() const {
    for (const CLI::Option* option : app.get_options()) {
      if (!option->get_positional() || option->count() != 0) continue;
      throw InputError(option->get_name() + " is missing", {.notes = {see_help}, .hint = "write " + usage});
    }
  }
};

CommandLine::CommandLine(const std::string& command, const std::string& usage, const std::string& description,
                         const std::string& footer)
    : parser_(std::make_unique<Parser>()) {
  parser_->usage = trim(command + ' ' + usage);
  parser_->see_help = fmt::format("'{} --help' lists the options", command);
  parser_->extras_hint = "write " + parser_->usage;
  CLI::App& app = parser_->app;
  app.description(description);
  app.formatter(std::make_shared<HelpFormatter>(parser_->usage));
  app.footer(footer);
  app.set_help_flag("-h,--help", "Print this help");
  app.allow_extras();
}

CommandLine::~CommandLine() = default;

void CommandLine::argument(const std::string& name, std::string& value, const std::string& help) {
  parser_->app.add_option(name, value, help);
}

void CommandLine::arguments(const std::string& name, std::vector<std::string>& values, const std::string& help) {
  parser_->app.add_option(name, values, help);
}

void CommandLine::flag(const std::string& name, bool& value, const std::string& help) {
  parser_->app.add_flag(name, value, help);
}

void CommandLine::option(const std::string& name, const std::string& type, std::optional<std::string>& value,
                         const std::string& help) {
  option(
      name, type, [&value](const std::string& /*option*/, const std::string& text) { value = text; }, help);
}

void CommandLine::repeated(const std::string& name, const std::string& type, std::vector<std::string>& values,
                           const std::string& help) {
  option(
      name, type, [&values](const std::string& /*option*/, const std::string& text) { values.push_back(text); }, help);
}

void CommandLine::option(const std::string& name, const std::string& type, Reader reader, const std::string& help,
                         const std::string& fallback) {
  CLI::Option* option = parser_->app.add_option(name, CLI::callback_t(), help)->type_name(type)->take_all();
  if (!fallback.empty()) option->expected(0, 1)->default_str(fallback);
  parser_->readers.emplace_back(option, std::move(reader));
}

void CommandLine::hint_for_extras(std::string hint) { parser_->extras_hint = std::move(hint); }

bool CommandLine::has(const std::string& option) const { return parser_->app.count(option) != 0; }

bool CommandLine::parse(const std::vector<std::string>& arguments, std::ostream& out) {
  try {
    parser_->app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));  // CLI11 takes the last first.
  } catch (const CLI::Success& request) {
    parser_->app.exit(request, out);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what(), {.hint = parser_->see_help});
  }
  parser_->check_values_present();
  parser_->refuse_extras();
  parser_->check_arguments_present();
  for (const auto& [option, read] : parser_->readers) {
    for (const std::string& value : option->results()) read(option->get_name(), value);
  }
  return true;
}

}  // namespace vp
