// report.html as Chromium shows it.

#include <fmt/format.h>

#include "common/text.h"
#include "models/bus/cycle.h"
#include "platform/report/html/chart.h"
#include "platform/report/html/html.h"
#include "tests/platform/report/page/browser.h"
#include "tests/platform/report/page/with_results.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::Gt;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using Strings = std::vector<std::string>;

constexpr const char* kProbes = R"(
var shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => !element.closest('[hidden]'));
var chartsIn = (place) => shown(`${place} canvas`).map((canvas) => Chart.getChart(canvas));
// Pixels inside the axes that are neither the background nor the grid.
var inkOf = ({canvas, chartArea: area}) => {
  const ctx = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  ctx.drawImage(canvas, 0, 0);
  const {data} = ctx.getImageData(area.left + 2, area.top, area.width - 2, area.height - 2);
  return data.filter((red, at) => at % 4 === 0 && red < 220 && data[at + 3] > 200).length;
};
var pointIn = (element, x, y) => {
  element.scrollIntoView({block: 'center'});
  const box = element.getBoundingClientRect();
  return {x: box.left + x, y: box.top + y};
};
var pointAt = (chart, x) => pointIn(chart.canvas, chart.scales.x.getPixelForValue(x), chart.chartArea.top + 20);
var tooltipOf = ({tooltip: tip}) => tip.opacity ? [tip.title, tip.body.map((item) => item.lines), tip.afterBody].flat(2) : [];
)";

class PageInBrowser : public WithResults {
 protected:
  void open(const std::string& file) {
    browser.open(file);
    browser.evaluate(kProbes);
  }
  Strings texts(const std::string& selector) {
    return browser.evaluate(fmt::format("shown('{}').map((element) => element.textContent)", selector));
  }
  std::vector<int> ink() { return browser.evaluate("chartsIn('main').map(inkOf)"); }
  Strings hover(const std::string& chart, double x) {
    browser.hover(browser.evaluate(fmt::format("pointAt({}, {})", chart, x)));
    return browser.evaluate(fmt::format("tooltipOf({})", chart));
  }

  Browser browser;
};

TEST_F(PageInBrowser, AStudyLeadsWithItsAnswerAndDrawsEverySection) {
  ASSERT_EQ(run_study().code, 1);
  const json results = read_json("o/results.json");
  open("o/report.html");

  EXPECT_THAT(texts("h2"), ElementsAre("Result", "Bandwidth", "Buckets and halts", "Read latency", "Functions",
                                       "Cone verdicts", "Configuration"));
  const auto gain = [&](int index) { return fmt::format("{:+.1f}%", double{results["variations"][index]["percent"]}); };
  EXPECT_THAT(texts(".card .figure"), ElementsAre(gain(0), gain(1)));
  EXPECT_THAT(texts("#cone-verdicts code"), Contains(results["validations"][0]["violations"][0]["text"]));
  EXPECT_THAT(texts("header .callout"), Contains(HasSubstr("Run contended refutes the model")));
  EXPECT_THAT(texts("#functions td"),
              Contains(with_commas(results["runs"]["solo"]["functions"]["finalSAD"]["cycles"])));
  EXPECT_THAT(texts(".command pre"), ElementsAre("./vp --scenario study.toml --fidelity fast"));

  // The slowdowns; two cores' bandwidths, levels and close-ups; three histograms and their parts; two of functions.
  EXPECT_THAT(ink(), AllOf(testing::SizeIs(1 + 2 + 4 + 4 + 2), Each(Gt(200))));
  EXPECT_THAT(browser.evaluate("chartsIn('main').map((chart) => chart.options.scales.x.title.text)").get<Strings>(),
              Each(MatchesRegex(".+ \\((cycles|×)\\)")));

  const std::vector<double> means = read_json("o/regulated/series.json")["cores"][1]["bandwidth_percent"]["mean"];
  const auto busiest = std::max_element(means.begin() + 5, means.end() - 5);
  const Cycle from = 2048 * (busiest - means.begin());
  EXPECT_THAT(hover("chartsIn('#bandwidth')[1]", from + 1024),
              ElementsAre(fmt::format("Time: {} to {} cycles", with_commas(from), with_commas(from + 2047)),
                          fmt::format("Bandwidth: {:.4g}% of peak", *busiest), "Budget: 10% of peak"));
  EXPECT_THAT(hover("chartsIn('#buckets-and-halts')[1]", 20'000),
              AllOf(Contains(MatchesRegex("Level: -?[0-9,]+ tokens.*")), Contains(HasSubstr("Halted: "))));
  const int worst = results["runs"]["solo"]["cores"][0]["measured"]["worst_read_latency"];
  EXPECT_THAT(hover("chartsIn('#read-latency')[0]", worst + 0.5), Contains(MatchesRegex("Reads: [1-9][0-9,]*")));
  EXPECT_THAT(hover("chartsIn('#result')[0]", 0.5), ElementsAre("solo", "Unregulated: 1×"));

  browser.click(browser.evaluate("pointIn(shown('#bandwidth button')[0], 10, 10)"));
  EXPECT_THAT(texts("#bandwidth figcaption"), ElementsAre("Core 0: disparity"));
  EXPECT_THAT(ink(), Each(Gt(200)));
  EXPECT_THAT(browser.complaints(), IsEmpty());
}

TEST_F(PageInBrowser, NamesAndGuestOutputStayText) {
  const std::string markup = "</script></pre></title><img src=x onerror=alert(1)><!--<script>&amp;'";
  const std::string function = "=1+1;</script><img/src/onerror=alert(2)>";
  const std::string program = "<b onclick='x'>$(id).c";
  write(program, fmt::format(R"(#include <stdio.h>
__attribute__((noipa)) void odd(void) {{ printf("\n{1}\033\377"); }}
__asm__(".globl \"{0}\"\n.set \"{0}\", odd");
int main(void) {{ odd(); return 7; }})",
                             function, markup));
  write("<i>.toml", fmt::format(R"(format = 1
description = "{0}"
core0.program = "{1}"
profile.functions = ["{2}"]
[runs.only]
[[expect]]
name = "{0}\""
value = "only.cycles"
max = 1
)",
                                markup, program, function));
  const Exited exited = vp({"--scenario", "<i>.toml", "--fidelity", "fast", "--out", "o"});
  ASSERT_EQ(exited.code, 1) << exited.err;
  open("o/report.html");

  EXPECT_THAT(texts("img, b, i"), IsEmpty());
  EXPECT_EQ(browser.evaluate("document.title"), "<i>");
  EXPECT_THAT(texts("header p"), Contains(markup));
  EXPECT_THAT(texts("header .callout"), Contains(AllOf(HasSubstr("Run only failed"), HasSubstr("with code 7"))));
  EXPECT_THAT(texts("#expectations td"), Contains(markup + '"'));
  EXPECT_THAT(texts("#guest-output pre"), ElementsAre('\n' + markup + "\u241b\ufffd"));
  EXPECT_THAT(texts("#bandwidth figcaption"), ElementsAre("Core 0: " + program));
  EXPECT_THAT(texts("#functions code"), ElementsAre(function));
  EXPECT_THAT(hover("chartsIn('#functions')[0]", 1), Contains(function));
  EXPECT_THAT(browser.complaints(), IsEmpty());

  for (const char* file : {"o/only/functions.csv", "o/only/calls.csv"}) {
    EXPECT_THAT(read(file), HasSubstr("\n\"'" + function + "\",")) << file;
  }
}

TEST_F(PageInBrowser, WhatHasNoDataDropsOut) {
  write_bare_folder(
      "iter,llc_rd,llc_wr,mem_rd,mem_wr,decision,token\n0,1,0,0,0,-,50\n1,9,0,0,0,H,-70\n2,0,0,0,0,R,5\n");
  ASSERT_EQ(vp({"report", "o"}).code, 0);
  open("o/report.html");
  EXPECT_THAT(texts("h2"), ElementsAre("Result", "Buckets and halts"));
  EXPECT_THAT(texts("th"), ElementsAre("Run"));
  EXPECT_THAT(hover("chartsIn('main')[1]", 2.5), AllOf(Contains("Time: 2 polls"), Contains("Level: -70 tokens"),
                                                       Contains("Halt commanded: 100% of this time")));
  EXPECT_THAT(browser.complaints(), IsEmpty());

  html::Page sweep("Sweep", {});
  sweep.add_section("Nothing", html::figure({.positions = {1}, .series = {{.values = {NAN}}}}));
  sweep.add_section("Lines", html::figure({.x = {"Period", "cycles"},
                                           .y = {"Slowdown", "×"},
                                           .positions = {500, 1000, 4000},
                                           .series = {{.name = "a", .values = {1.25, 1.5, 2}}}}));
  write("sweep.html", sweep.render());
  open("sweep.html");
  EXPECT_THAT(texts("h2"), ElementsAre("Lines"));
  EXPECT_THAT(hover("chartsIn('main')[0]", 1100), ElementsAre("Period: 1,000 cycles", "a: 1.5×"));
  EXPECT_THAT(browser.complaints(), IsEmpty());

  // The watch itself must be able to see a fault.
  write("faulty.html", "<img src='missing.png'><script>throw 1</script>");
  open("faulty.html");
  EXPECT_THAT(browser.complaints(), AllOf(Contains(HasSubstr("a request for")), Contains(HasSubstr("exception"))));
}

}  // namespace
}  // namespace vp
