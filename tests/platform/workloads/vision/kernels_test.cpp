#include <cmath>
#include <numeric>

#include "platform/workloads/mser/mser.h"
#include "platform/workloads/sift/sift.h"
#include "platform/workloads/stitch/stitch.h"
#include "tests/platform/workloads/vision/vision_test.h"

namespace vp::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

struct KernelsTest : VisionTest {
  /// What the guest finds in `image`, read from its memory.
  template <typename Item>
  static std::vector<Item> found_in(const Plane& image, const std::string& kernel, const std::string& list) {
    write_pgm("image.pgm", image);
    GuestRun run(plan_of(kernel, {kernel + ".image=image.pgm"}));
    return read_array<Item>(run, kernel + "_" + list, read_array<std::uint32_t>(run, kernel + "_count", 1).front());
  }

  template <typename Item>
  static std::vector<Item> read_array(GuestRun& run, const std::string& symbol, std::size_t count) {
    EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
    std::vector<Item> items(count);
    EXPECT_TRUE(
        run.simulation.soc.core(0).tile.peek(run.plan.images.front().symbols.at(symbol).address,
                                             {reinterpret_cast<std::uint8_t*>(items.data()), count * sizeof(Item)}));
    return items;
  }
};

TEST_F(KernelsTest, DisparityFindsTheShiftBetweenTwoImages) {
  const Plane scene = Plane::of(27, 10, [](int x, int y) { return (x * x * 37 + y * 101 + x * y * 13) % 256; });
  write_pgm("left.pgm", Plane::of(24, 10, [&](int x, int y) { return scene(x, y); }));
  write_pgm("right.pgm", Plane::of(24, 10, [&](int x, int y) { return scene(x + 3, y); }));
  GuestRun run(plan_of("disparity", {"disparity.left=left.pgm", "disparity.right=right.pgm"}));
  const Plane map = {24, 10, read_array<std::int32_t>(run, "disparity_map", 240)};
  for (int y = 0; y < map.height; ++y) {
    for (int x = 3; x < map.width - 2; ++x) EXPECT_EQ(map(x, y), 3) << x << ", " << y;
  }
}

TEST_F(KernelsTest, DisparityInFloatsRoundsAsTheHostDoes) {
  // The integral image of these passes 2^24, beyond which a float has no room for every integer.
  write_pgm("left.pgm", Plane::of(28, 20, [](int x, int y) { return 255 - (x * 5 + y * 3) % 7; }));
  write_pgm("right.pgm", Plane::of(28, 20, [](int x, int y) { return x + y > 42 ? 250 : x * y % 5; }));
  const auto best_errors = [](const std::string& setting) {
    GuestRun run(plan_of("disparity", {"disparity.left=left.pgm", "disparity.right=right.pgm", "disparity.levels=2",
                                       "disparity.floats=true", setting}));
    return read_array<float>(run, "disparity_best", 560);
  };
  const std::vector<float> hardware = best_errors("core0.isa=auto");
  EXPECT_EQ(best_errors("core0.isa=rv64im"), hardware);
  EXPECT_EQ(best_errors(R"(core0.flags=["-O3","-ffast-math"])"), hardware);

  GuestRun exact(plan_of("disparity", {"disparity.left=left.pgm", "disparity.right=right.pgm", "disparity.levels=2"}));
  const std::vector<std::uint32_t> integers = read_array<std::uint32_t>(exact, "disparity_best", 560);
  const std::vector<float> unrounded(integers.begin(), integers.end());
  EXPECT_THAT(hardware, testing::Pointwise(testing::FloatNear(64), unrounded));
  EXPECT_NE(hardware, unrounded);
}

TEST_F(KernelsTest, MserFindsNestedShapesInNoiseAndDropsASpeck) {
  const Plane image = Plane::of(40, 30, [](int x, int y) {
    const auto in_box = [&](int left, int top, int side) {
      return x >= left && x < left + side && y >= top && y < top + side;
    };
    const int grey = in_box(7, 9, 7) ? 20 : in_box(3, 5, 15) || in_box(30, 2, 4) ? 90 : in_box(25, 15, 9) ? 140 : 220;
    return grey + (x * 7 + y * 3) % 4;
  });
  const std::vector<StableRegion> regions = found_in<StableRegion>(image, "mser", "regions");
  std::vector<std::tuple<int, double, double, double>> shapes;
  for (const StableRegion& region : regions) {
    const double x = 1.0 * region.x / region.area;
    shapes.emplace_back(region.area, x, 1.0 * region.y / region.area, 1.0 * region.xx / region.area - x * x);
  }
  // The variance of n neighbouring columns is (n^2 - 1) / 12.
  const auto square = [](int side, double x, double y) {
    return FieldsAre(side * side, x, y, testing::DoubleNear((side * side - 1) / 12.0, 1e-9));
  };
  EXPECT_THAT(shapes, testing::ElementsAre(square(9, 29, 19), square(15, 10, 12), square(7, 10, 12)));
}

TEST_F(KernelsTest, SiftFindsThePlaceAndSizeOfSpotsAndRejectsALine) {
  struct Spot {
    double x, y, sigma, height;
  };
  const std::array<Spot, 2> spots = {{{6.3, 8.6, 1.5, -100}, {19.7, 9.2, 2.5, 100}}};
  const Plane image = Plane::of(36, 18, [&](int x, int y) {
    const auto bell = [](double distance, double sigma) {
      return std::exp(-distance * distance / (2 * sigma * sigma));
    };
    double grey = 128 - 100 * bell(x - 31, 1.2) * bell(y - 9, 12);
    for (const Spot& spot : spots) grey += spot.height * bell(std::hypot(x - spot.x, y - spot.y), spot.sigma);
    return std::lround(grey);
  });
  const std::vector<Keypoint> keypoints = found_in<Keypoint>(image, "sift", "keypoints");
  ASSERT_EQ(keypoints.size(), spots.size());
  for (std::size_t index = 0; index < spots.size(); ++index) {
    const Keypoint& found = keypoints[index];
    EXPECT_NEAR(1.0 * found.x / Keypoint::kOne, spots[index].x, 0.1);
    EXPECT_NEAR(1.0 * found.y / Keypoint::kOne, spots[index].y, 0.1);
    // A difference of two Gaussians is named after the narrower, and answers to the sigma between them.
    EXPECT_NEAR(0.8 * std::exp2((1.0 * found.scale / Keypoint::kOne + 0.5) / 3) / spots[index].sigma, 1, 0.1);
    EXPECT_LT(found.contrast * spots[index].height, 0);
  }
}

TEST_F(KernelsTest, StitchFindsABoxsCornersAndSuppressesAFaintOneBesideThem) {
  const Plane image = Plane::of(44, 30, [](int x, int y) {
    if (x >= 8 && x <= 24 && y >= 7 && y <= 21) return 230;
    return x >= 32 && x <= 38 && y >= 10 && y <= 17 ? 80 : 30;
  });
  const std::vector<CornerFeature> features = found_in<CornerFeature>(image, "stitch", "features");
  std::vector<std::pair<int, int>> places;
  for (const CornerFeature& feature : features) {
    places.emplace_back(feature.x, feature.y);
    const auto& patch = feature.patch;
    EXPECT_NEAR(std::accumulate(patch.begin(), patch.end(), 0.0) / 64, 0, 1);
    EXPECT_NEAR(std::sqrt(std::inner_product(patch.begin(), patch.end(), patch.begin(), 0.0) / 64), CornerFeature::kOne,
                1);
  }
  // The blur moves a corner inwards.
  const auto near = [](int x, int y) {
    return testing::Pair(testing::AllOf(testing::Ge(x - 1), testing::Le(x + 1)),
                         testing::AllOf(testing::Ge(y - 1), testing::Le(y + 1)));
  };
  EXPECT_THAT(places, testing::UnorderedElementsAre(near(8, 7), near(24, 7), near(8, 21), near(24, 21)));
}

TEST_F(KernelsTest, ABlankImageHasNothingToFind) {
  const Plane blank = Plane::of(8, 8, [](int, int) { return kWhite; });
  EXPECT_TRUE(found_in<StableRegion>(blank, "mser", "regions").empty());
  EXPECT_TRUE(found_in<Keypoint>(blank, "sift", "keypoints").empty());
  EXPECT_TRUE(found_in<CornerFeature>(blank, "stitch", "features").empty());
}

struct KernelCase {
  std::string name;
  int width;
  int height;
  /// In the order of their first calls.
  std::vector<std::string> functions;
};

void PrintTo(const KernelCase& kernel, std::ostream* out) { *out << kernel.name; }

struct EachKernelTest : KernelsTest, testing::WithParamInterface<KernelCase> {
  static RunPlan seeded_plan(int seed) {
    const auto& [name, width, height, functions] = GetParam();
    return plan_of(name, {fmt::format("{}.width={}", name, width), fmt::format("{}.height={}", name, height),
                          fmt::format("{}.seed={}", name, seed), "disparity.window=6", "disparity.levels=5"});
  }
};

TEST_P(EachKernelTest, AgreesWithTheHostOnGeneratedImages) {
  for (const int seed : {2, 3}) {
    const GuestRun run(seeded_plan(seed));
    EXPECT_EQ(run.result.status, RunStatus::kFinished) << run.diagnosis();
    EXPECT_FALSE(run.plan.expected[0]().back().words.empty());
    for (const std::string& function : GetParam().functions) EXPECT_TRUE(run.plan.images[0].find(function)) << function;
  }
}

TEST_P(EachKernelTest, AWrongLastWordFailsTheRun) {
  RunPlan plan = seeded_plan(2);
  std::vector<GuestArray> arrays = plan.expected[0]();
  ASSERT_FALSE(arrays.back().words.empty());
  ++arrays.back().words.back();
  plan.expected[0] = [arrays] { return arrays; };
  const GuestRun run(plan);
  EXPECT_EQ(run.result.status, RunStatus::kFailed);
  EXPECT_THAT(run.diagnosis(), HasSubstr(fmt::format("{}[{}]", arrays.back().symbol, arrays.back().words.size() - 1)));
}

TEST_P(EachKernelTest, AGuestThatSkipsItsLastStepFailsTheRun) {
  RunPlan plan = seeded_plan(2);
  constexpr std::array<std::uint8_t, 2> kReturn = {0x82, 0x80};
  ASSERT_TRUE(plan.images[0].set_bytes(plan.images[0].symbols.at(GetParam().functions.back()).address, kReturn));
  const GuestRun run(plan);
  EXPECT_EQ(run.result.status, RunStatus::kFailed);
  EXPECT_THAT(run.diagnosis(), HasSubstr("the guest's result is wrong: " + GetParam().name));
}

INSTANTIATE_TEST_SUITE_P(
    AllFour, EachKernelTest,
    testing::Values(
        KernelCase{"disparity", 17, 9, {"padarray4", "computeSAD", "integralImage2D2D", "finalSAD", "findDisparity"}},
        KernelCase{
            "mser",
            33,
            25,
            {"sort_pixels", "grow_forest", "list_regions", "measure_variation", "select_regions", "sum_moments"}},
        KernelCase{
            "sift",
            18,
            16,
            {"double_image", "blur_rows", "blur_columns", "subtract_images", "find_extrema", "refine_keypoints"}},
        KernelCase{"stitch",
                   31,
                   23,
                   {"scale_image", "blur_rows", "blur_columns", "take_gradients", "multiply_images", "harris_response",
                    "find_corners", "sort_corners", "suppress_corners", "subsample", "cut_patches"}}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace vp::test
