// The manual's tables of keys and of a run's fields are generated from their declarations. scripts/manual writes them.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "common/text_file.h"
#include "platform/scenario/keys.h"

namespace vp {
namespace {

std::string keys_table() {
  std::string table = "| Key | Default | Values | Meaning |\n|---|---|---|---|\n";
  RunConfig defaults;
  for (const Key& key : all_keys()) {
    if (key.name.starts_with("core") && !key.name.starts_with("core0")) continue;
    table += fmt::format("| `{}` | `{}` | {} | {} |\n",
                         key.name.starts_with("core0") ? "coreN" + key.name.substr(5) : key.name,
                         to_toml(key.get(defaults)), key.domain.describe(), key.description);
  }
  return table;
}

std::string worse_of(const FigureSpec& figure) {
  if (!figure.worse) return "";
  constexpr std::array kDirections = {"higher", "lower", "either"};
  constexpr std::array kWhose = {"", ", for the victim", ", for the others"};
  return fmt::format("{}{}{}", kDirections.at(static_cast<int>(*figure.worse)),
                     kWhose.at(static_cast<int>(figure.cores)),
                     figure.harmless_up_to ? fmt::format(", and above {}", *figure.harmless_up_to) : "");
}

std::string figures_table() {
  std::string table = "| Field | Meaning | Worse if |\n|---|---|---|\n";
  for (const FigureSpec& figure : registry().figures) {
    if (!figure.about.empty())
      table += fmt::format("| `{}` | {} | {} |\n", figure.path, figure.about, worse_of(figure));
  }
  return table;
}

void expect_current(const std::string& page, const std::string& name, const std::string& table) {
  const std::string file = VP_SOURCE_DIR "/docs/" + page;
  std::string text = read_text_file(file);
  const std::string mark = fmt::format("<!-- {} -->\n", name);
  ASSERT_NE(text.find(mark), std::string::npos);
  const std::size_t begin = text.find(mark) + mark.size();
  const std::size_t length = text.find("<!-- end -->", begin) - begin;
  if (std::getenv("VP_WRITE_MANUAL") != nullptr) {
    std::ofstream(file) << text.replace(begin, length, '\n' + table + '\n');
  } else {
    EXPECT_EQ(text.substr(begin, length), '\n' + table + '\n') << "run scripts/manual";
  }
}

TEST(Reference, HasEachKeyAsItIsDeclared) { expect_current("keys.md", "keys", keys_table()); }

TEST(Reference, HasEachFigureAsItIsDeclared) { expect_current("results.md", "figures", figures_table()); }

}  // namespace
}  // namespace vp
