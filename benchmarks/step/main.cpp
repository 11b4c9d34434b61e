// Times the Trace tab from the moment it is shown until a trace of 1024 elements has been painted:
// starting `warpfold trace`, compiling, simulating, reading the JSON, layout and painting. Exits
// with 1 if the goal is missed.
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QLoggingCategory>
#include <QTemporaryDir>
#include <algorithm>

#include <fmt/core.h>

#include "engine/system/stopwatch.hpp"
#include "ui/views/step/step_page.hpp"
#include "ui/views/step/step_view.hpp"

namespace wf {
namespace {

constexpr double goal_seconds = 0.3;
constexpr int repeats = 7;

double seconds_to_screen(const std::string& kernel, int block) {
  Session session;
  session.selection.select_kernel(kernel);
  StepPage page(session);
  page.resize(1280, 720);
  page.findChild<QLineEdit*>("step-length")->setText("1024");
  QComboBox& blocks = *page.findChild<QComboBox*>("step-block");
  blocks.setCurrentText(QString::number(block));
  emit blocks.activated(blocks.currentIndex());
  const auto& view = *static_cast<StepView*>(page.findChild<QAbstractScrollArea*>("first-picture"));

  const Stopwatch watch;
  page.show();
  while (!page.idle()) {
    QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
  view.viewport()->repaint();
  const double seconds = watch.seconds();
  const stepping::Picture& picture = view.picture();
  if (!picture.tree || picture.timeline->trace.n != 1024 || !picture.timeline->trace.correct) {
    throw std::runtime_error("no trace came: " + picture.message.toStdString());
  }
  return seconds;
}

/// Each sample has a cache of its own, so the first showing compiles and the second does not.
bool report(const std::string& kernel, int block) {
  std::array<double, repeats> first{};
  std::array<double, repeats> again{};
  for (int i = 0; i < repeats; ++i) {
    const QTemporaryDir cache;
    qputenv("XDG_CACHE_HOME", cache.path().toLocal8Bit());
    first.at(i) = seconds_to_screen(kernel, block);
    again.at(i) = seconds_to_screen(kernel, block);
  }
  std::ranges::sort(first);
  std::ranges::sort(again);
  const bool met = first[repeats / 2] <= goal_seconds;
  fmt::print("{:<20}{:>6}{:>10.3f} s{:>10.3f} s{}\n", kernel, block, first[repeats / 2],
             again[repeats / 2], met ? "" : "  MISSED");
  return met;
}

}  // namespace
}  // namespace wf

int main(int count, char** words) try {
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules("default.warning=false");  // of what that platform lacks
  }
  const QApplication application(count, words);
  wf::apply_theme(wf::ThemeChoice::light);
  fmt::print("1024 elements on screen, median of {}; goal {} s\n{:<20}{:>6}{:>12}{:>12}\n",
             wf::repeats, wf::goal_seconds, "kernel", "block", "compiling", "cached");
  bool met = true;
  for (const auto& [kernel, block] : {std::pair{"sequential-shared", 64},
                                      {"sequential-shared", 1024},
                                      {"divergent-global", 256},
                                      {"shuffle", 256}}) {
    met &= wf::report(kernel, block);
  }
  return met ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
