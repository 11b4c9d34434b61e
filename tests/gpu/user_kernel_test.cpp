// Users' kernels on a GPU. None that never ends is launched here.
#include "engine/client/engine_client.hpp"
#include "engine/import/open.hpp"
#include "engine/user/inspect.hpp"
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/kernel_files.hpp"
#include "tests/support/kernel_shapes.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

Job job_for(const UserKernel& kernel, const RequestedCase& requested, const std::string& options) {
  const Case point = user::inspect(kernel, requested)->inspection.point;
  Sweep sweep = sweep_of(options);
  sweep.ops = {point.op};
  sweep.types = {point.type};
  sweep.accumulates = {point.accumulate};
  sweep.blocks = {point.block};
  return {.sampling = {.point_s = 0.002},
          .cases = expand({&sweep, 1}, Unsupported::keep, kernel.id),
          .user_kernels = {kernel}};
}

TEST_F(OnGpu, EveryShapeOfAUsersKernelIsRightBesideCub) {
  for (const KernelShape& shape : kernel_shapes()) {
    Points points;
    ASSERT_TRUE(
        engine().run(job_for(shape.kernel, shape.requested,
                             "kernel=cub sizes=1,1000,4096,3000017 memory=device,mapped,pinned"),
                     points.sink()));
    ASSERT_EQ(points.list.size(), 24);
    for (const Measurement& point : points.list) {
      SCOPED_TRACE(shape.name + ", " + describe(point.point) + ": " + point.note);
      const bool too_long =
          shape.name == "AShortLength" && point.point.kernel != "cub" && point.point.n > INT16_MAX;
      EXPECT_EQ(point.status, too_long ? Status::skipped : Status::ok);
      EXPECT_EQ(point.device_time.has_value(), !too_long);
      const bool padded =
          user::inspect(shape.kernel, shape.requested)->launchable.plan(1, 1).padded_tile != 0;
      EXPECT_EQ(point.note.find("padded") != std::string::npos,
                padded && point.point.kernel != "cub");
    }
  }
}

TEST_F(OnGpu, EveryKernelFileThatIsRightInTheSimulatorIsRightHere) {
  const std::string program = program_on_gpu();
  for (const KernelFile& file : kernel_files()) {
    if (file.status == 0 || file.verdict.starts_with("is right for ")) {
      const auto printed = Folder().run(program + (file.status == 0 ? "check --quick " : "run ") +
                                        file.source_options());
      EXPECT_EQ(printed.status, 0) << file.name << ": " << printed.err << printed.out;
      if (file.status == 0) {
        EXPECT_THAT(printed.err, testing::HasSubstr(" 0 wrong, 0 failed, 0 skipped")) << file.name;
      }
    }
  }
}

TEST_F(OnGpu, ACopyOfEachLessonIsRight) {
  for (const KernelInfo& lesson : catalogue()) {
    if (lesson.provider == Provider::lesson) {
      const UserKernel kernel{
          .file_name = "k.cu", .source = std::string(lesson.source()), .id = "k.cu"};
      const Op op = lesson.family == Family::histogram ? Op::histogram : Op::sum;
      Points points;
      const auto takes = [&](ShapeKind shape) { return lesson.support.shapes(shape, op); };
      const std::string shape = takes(ShapeKind::whole)      ? ""
                                : takes(ShapeKind::segments) ? " segments=pareto:32"
                                : takes(ShapeKind::rows)     ? " width=100"
                                                             : " width=100 axis=0";
      ASSERT_TRUE(engine().run(job_for(kernel, {.op = op}, "sizes=300007" + shape), points.sink()));
      EXPECT_EQ(points.list.at(0).status, Status::ok) << lesson.id << ": " << points.list[0].note;
    }
  }
}

TEST_F(OnGpu, TuningFindsARightWinnerAndRecordsItsLaunch) {
  const Folder folder;
  const auto printed =
      folder.run(program_on_gpu() + "tune --param ITEMS=1,4 --block 128,256,1024 --sizes 2^22 " +
                 KernelFile{"tunable"}.source_options() + " -o r.json");
  ASSERT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, testing::HasSubstr("times the speed of cub"));
  const wf::Run run = open_run(folder / "r.json");
  EXPECT_EQ(run.points.size(), 7);
  EXPECT_EQ(std::ranges::count(run.points, Status::skipped, &Measurement::status), 2);
  for (const Measurement& m : run.points) {
    if (m.status == Status::ok && m.point.kernel != "cub") {
      EXPECT_EQ(m.usage.value().block, m.point.block);
      EXPECT_EQ(m.usage.value().grid % run.gpu.value().multiprocessors, 0);
    }
  }
}

TEST_F(OnGpu, WhatAKernelPrintsDoesNotReachThePipe) {
  const UserKernel kernel =
      plain_kernel("  for (", "  if (i == 0) printf(\"no line end\");\n  for (");
  std::vector<Status> statuses;
  const StopFlag stop = false;
  const JobListener listener{[&](const Measurement& point) { statuses.push_back(point.status); }};
  EXPECT_TRUE(EngineClient().run(job_for(kernel, {}, "sizes=100,200"), listener, stop));
  EXPECT_THAT(statuses, testing::ElementsAre(Status::ok, Status::ok));
}

TEST_F(OnGpu, AFailedAssertOfAUsersKernelCostsThatPointAlone) {
  const UserKernel kernel = plain_kernel("  for (", "  assert(n != 70001);\n  for (");
  std::vector<std::string> outcomes;
  const StopFlag stop = false;
  const JobListener listener{[&](const Measurement& point) {
    outcomes.push_back(point.point.kernel + ' ' + std::to_string(point.point.n) + ' ' +
                       std::string(id_of(point.status)));
  }};
  EXPECT_TRUE(
      EngineClient().run(job_for(kernel, {}, "kernel=cub sizes=70001,80001"), listener, stop));
  EXPECT_THAT(outcomes, testing::UnorderedElementsAre("cub 70001 ok", "mine.cu 70001 failed",
                                                      "cub 80001 ok", "mine.cu 80001 ok"));
}

}  // namespace
}  // namespace wf::test
