// The page of `vp cone check --report` as Chromium shows it.

#include <fmt/core.h>

#include "tests/platform/report/page/browser.h"
#include "tests/platform/report/page/with_results.h"

namespace vp {
namespace {

using nlohmann::json;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr const char* kConeProbes = R"(
var all = (selector) => [...document.querySelectorAll(selector)].filter((element) => !element.closest('[hidden]'));
var charts = () => all('canvas').map((canvas) => Chart.getChart(canvas));
var pointsOf = (label) => charts()[1].data.datasets.find((dataset) => dataset.label === label).data;
var isShaded = (x, y) => {
  const {canvas, scales} = charts()[1];
  const ctx = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
  ctx.drawImage(canvas, 0, 0);
  const [red, , blue] = ctx.getImageData(scales.x.getPixelForValue(x), scales.y.getPixelForValue(y), 1, 1).data;
  return blue > red + 50;
};
)";

class ConeReportInBrowser : public WithResults {
 protected:
  /// Forty samples with these means.
  static void write_counts(const std::string& file, int a, int b, int c) {
    std::string text = "a,b,c\n";
    for (int i = 0; i < 40; ++i)
      text += fmt::format("{},{},{}\n", a + (i % 2 == 0 ? -5 : 5), b + (i % 4 < 2 ? 3 : -3), c);
    write(file, text);
  }

  void open_report(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"cone", "check", "--report", "r.html"});
    const Exited exited = vp(arguments);
    ASSERT_EQ(exited.code, 1) << exited.err;
    browser.open("r.html");
    browser.evaluate(kConeProbes);
  }

  std::vector<std::string> texts_of(const std::string& selector) {
    return browser.evaluate(fmt::format("all('{}').map((element) => element.textContent.trim())", selector));
  }

  Browser browser;
};

TEST_F(ConeReportInBrowser, ShowsTheExcessTheRegionAndThePathsOfABrokenConstraint) {
  // Only the second switch on Kind tells that no path through Other counts a.
  write("m.fdl", R"(FLOW {
    switch Kind { Plain => incr b; Other => incr c; };
    switch Kind { Other => done; Plain => pass; };
    switch Luck { Good => pass; Bad => incr a; };
  })");
  write_counts("bad.csv", 600, 500, 70);
  open_report({"m.fdl", "bad.csv"});

  EXPECT_EQ(browser.evaluate("charts()[0].data.datasets[0].data.slice(0, 4).map(({y}) => y)"),
            json({92, 102, 98, 108}));
  EXPECT_EQ(browser.evaluate("pointsOf('Mean')"), json::parse(R"([{"x": 500, "y": 600}])"));
  EXPECT_TRUE(browser.evaluate("pointsOf('Confidence region').every(({x, y}) => y > x)"));
  EXPECT_EQ(browser.evaluate("[isShaded(563, 533), isShaded(533, 563)]"), json({true, false}));
  EXPECT_THAT(texts_of(".edge.marked text"), UnorderedElementsAre("Plain", "Plain", "Bad"));
  EXPECT_THAT(texts_of(".node.marked text"), UnorderedElementsAre("Kind", "b", "Kind", "Luck", "a", "done"));
  EXPECT_THAT(browser.complaints(), IsEmpty());
}

TEST_F(ConeReportInBrowser, DrawsEachSampleBetweenGaps) {
  write("m.fdl", "FLOW { incr b; switch L { No => pass; Yes => incr a; }; }");
  write("gaps.csv", "a,b\n9,1\n9,\n7,1\n");
  open_report({"m.fdl", "gaps.csv", "--exact"});
  EXPECT_EQ(browser.evaluate("charts()[0].data.datasets[0].data.map(({x, y}) => [x, y])"),
            json::parse("[[1, 8], [2, 8], [2, null], [3, 6], [4, 6]]"));
}

TEST_F(ConeReportInBrowser, HasAMatrixOfModelsAndKeepsNamesAsText) {
  const std::string odd = "<img src=x onerror=alert(1)>&amp;";
  write("sum.fdl", "FLOW { switch K { B => incr b; C => incr c; }; switch L { No => pass; Yes => incr a; }; }");
  write(odd + ".fdl", "FLOW { incr a; switch L { No => pass; Yes => incr b; }; }");
  write_counts("fits.csv", 520, 500, 70);
  write_counts(odd + ".csv", 700, 500, 70);
  open_report({"sum.fdl", odd + ".fdl", "fits.csv", odd + ".csv"});

  EXPECT_THAT(texts_of(".matrix .upright"), ElementsAre("fits", odd));
  EXPECT_THAT(texts_of(".matrix td.text"), ElementsAre("sum", odd));
  EXPECT_EQ(browser.evaluate("all('.sign').map((cell) => cell.classList[1])"), json({"good", "bad", "good", "good"}));
  // With c at its mean, the edge of the cone is a = b + 70.
  EXPECT_THAT(browser.evaluate("Math.max(...pointsOf(`The model's cone`).map(({x, y}) => y - x))").get<double>(),
              DoubleNear(70, 1e-6));
  EXPECT_THAT(texts_of("img"), IsEmpty());
  EXPECT_THAT(browser.complaints(), IsEmpty());
}

}  // namespace
}  // namespace vp
