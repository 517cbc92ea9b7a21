#include "platform/workloads/disparity/disparity.h"
#include "platform/workloads/mser/mser.h"
#include "platform/workloads/sift/sift.h"
#include "platform/workloads/stitch/stitch.h"
#include "platform/workloads/vision/image_kernel.h"
#include "tests/platform/workloads/vision/vision_test.h"

namespace vp::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct SizesTest : VisionTest {
  static auto disparity_of(const std::string& keys, const std::vector<std::string>& assignments = {}) {
    const DisparityConfig config = experiment_of(keys, assignments).runs.front().config.part<DisparityConfig>();
    return std::tuple(config.width, config.height, config.window, config.levels);
  }
};

TEST_F(SizesTest, ANameReplacesEarlierKeysAndGivesWayToThoseBesideOrAfterIt) {
  EXPECT_THAT(disparity_of(""), FieldsAre(48, 36, 4, 8));
  EXPECT_THAT(disparity_of("disparity.size = 'sim'"), FieldsAre(72, 54, 4, 8));
  EXPECT_THAT(disparity_of("disparity = { levels = 3, size = 'qcif' }"), FieldsAre(176, 154, 8, 3));
  EXPECT_THAT(disparity_of("disparity.size = 'test'", {"disparity.width=20"}), FieldsAre(20, 10, 2, 1));
  EXPECT_THAT(disparity_of("disparity.width = 20", {"disparity.size=VGA"}), FieldsAre(587, 480, 8, 64));
  EXPECT_THAT(disparity_of("disparity.width = 20", {"disparity.size=custom", "mser.size=cif"}),
              FieldsAre(20, 36, 4, 8));
}

TEST_F(SizesTest, AnImageKeepsItsOwnSizeUnlessAnotherIsAskedFor) {
  write_pgm("study/photo.pgm", make_scene(40, 30, 1));
  const Experiment own = experiment_of("mser.image = 'photo.pgm'");
  EXPECT_THAT(own.runs.front().config.part<ImageConfigs>().at("mser"),
              FieldsAre(40, 30, 1, "custom", "study/photo.pgm"));
  EXPECT_THAT(own.notices, IsEmpty());

  const Experiment named = experiment_of("mser.size = 'test'", {"mser.image=study/photo.pgm"});
  EXPECT_THAT(named.runs.front().config.part<ImageConfigs>().at("mser"),
              FieldsAre(16, 12, 1, "test", "study/photo.pgm"));
  EXPECT_THAT(named.notices, ElementsAre(HasSubstr("scaled from 40 x 30 to 16 x 12")));
}

TEST_F(SizesTest, ImagesThatAKernelCannotTakeAreRefusedBeforeAnyRun) {
  write_pgm("a.pgm", make_scene(16, 12, 1));
  write_pgm("b.pgm", make_scene(12, 16, 1));
  write_pgm("wide.pgm", make_scene(1025, 8, 1));
  const auto error = [](const char* kernel, const std::vector<std::string>& assignments) {
    return error_of([&] { plan_of(kernel, assignments); });
  };
  EXPECT_THAT(error("sift", {"sift.image=none.pgm"}), HasSubstr("'none.pgm' does not exist"));
  EXPECT_THAT(error("stitch", {"stitch.image=wide.pgm"}), HasSubstr("set stitch.size"));
  EXPECT_THAT(error("sift", {"sift.width=641", "sift.height=512"}), HasSubstr("327,680 in all"));
  EXPECT_THAT(error("disparity", {"disparity.left=a.pgm"}), HasSubstr("set disparity.right too"));
  EXPECT_THAT(error("disparity", {"disparity.left=a.pgm", "disparity.right=b.pgm"}), HasSubstr("of the same size"));
}

// The linker refuses a program that does not fit.
TEST_F(SizesTest, TheLargestImageOfEachKernelFitsInMemory) {
  for (const KernelSizes& sizes : {kDisparitySizes, kMserSizes, kSiftSizes, kStitchSizes}) {
    const std::string kernel(sizes.kernel);
    for (const auto& named : sizes.named) EXPECT_LE(named.width * named.height, sizes.most_pixels) << kernel;
    EXPECT_NO_THROW(plan_of(kernel, {"disparity.window=16", fmt::format("{}.width={}", kernel, kLongestKernelSide),
                                     fmt::format("{}.height={}", kernel, sizes.most_pixels / kLongestKernelSide)}))
        << kernel;
  }
}

}  // namespace
}  // namespace vp::test
