#include <QAction>
#include <QComboBox>
#include <QTextBrowser>

#include <gmock/gmock.h>

#include "tests/support/counters.hpp"
#include "tests/ui/made_up.hpp"
#include "tests/ui/window_test.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

class Why : public WindowTest {
 protected:
  std::string explanation() const {
    return find<QTextBrowser>("explanation").toPlainText().toStdString();
  }
  Selection& selection() const { return window->session().selection; }
};

TEST_F(Why, ExplainsTheSelectedKernelAgainstTheStepThatItBuildsOn) {
  start_on(test::counted_ladder());
  selection().select_kernel("strided-shared");
  wait_until_idle();
  EXPECT_THAT(label("kernel-facts").toStdString(), HasSubstr("step 3, limited by shared memory"));
  press("Ctrl+5");
  EXPECT_EQ(chart().title, "5. Strided, shared is limited by shared memory");
  EXPECT_THAT(explanation(), HasSubstr("1.33× as fast as divergent-shared"));
  EXPECT_THAT(clipped_controls(), testing::IsEmpty());

  pick("why-baseline", "no other");
  EXPECT_EQ(qobject_cast<QComboBox*>(window->focusWidget()), nullptr) << "arrows would change it";
  EXPECT_EQ(chart().key.size(), 1);
  click("why-lesson");
  wait_until_idle();
  EXPECT_EQ(label("lesson-title"), "7. Sequential, shared");
  EXPECT_THAT(explanation(), HasSubstr("1.50× as fast as strided-shared"));
  EXPECT_THAT(clipped_controls(), testing::IsEmpty());
}

TEST_F(Why, KeepsTheInputWhenTheKernelChanges) {
  start_on(test::counted_ladder());
  press("Ctrl+5");
  pick("why-point", "1Ki");
  pick("why-kernel", "14. Shuffle");
  EXPECT_EQ(selection().point(), test::counted_ladder().points[3].point);
  EXPECT_THAT(explanation(), HasSubstr("shuffle is limited by launch overhead"));

  Page& page = window->workspace().current_page();
  const QJsonObject saved = page.state();
  const std::string before = explanation();
  selection().select_kernel("cub");
  EXPECT_EQ(explanation(), "This run has no counters of cub.");
  EXPECT_FALSE(page.figure());
  page.restore(saved);
  EXPECT_EQ(explanation(), before);
}

TEST_F(Why, SaysHowToGetCountersAndHasTheSwitch) {
  wf::Run refused = run_of({on_device("cub", 8, 1e-6)});
  note_no_counters(refused.points[0], no_counter_rights);
  start_on(refused);
  press("Ctrl+5");
  EXPECT_THAT(explanation(), HasSubstr("CAP_PERFMON"));
  EXPECT_FALSE(window->session().preferences.counters);
  click("counters-switch");
  EXPECT_TRUE(window->session().preferences.counters);
}

TEST(Counters, AreChartedLikeOtherMetricsAndOfferedOnlyWhereThereAreSome) {
  const Described described =
      describe_run(test::counted_ladder(), {.view = View::ladder, .metric = Metric::l1_load});
  EXPECT_EQ(described.chart.groups.at(0).bars.at(1).segments.at(0).length, 76);
  EXPECT_THAT(described.metrics, testing::Contains(Metric::barrier));
  EXPECT_THAT(describe_run(made_up_run("ladder")).metrics,
              testing::Not(testing::Contains(Metric::barrier)));
}

}  // namespace
}  // namespace wf
