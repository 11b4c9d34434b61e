#include <QTemporaryDir>

#include "benchmarks/window/driver.hpp"
#include "engine/system/files.hpp"
#include "engine/system/resources.hpp"

namespace wf {
namespace {

std::string replaced(std::string text, std::string_view piece, std::string_view replacement) {
  return text.replace(text.find(piece), piece.size(), replacement);
}

}  // namespace

bool edit_stage(const QString& screenshot) {
  const QTemporaryDir folder;
  qputenv("XDG_CACHE_HOME", folder.filePath("cache").toLocal8Bit());  // every edit is a new one
  const std::string file = folder.filePath("mine.cu").toStdString();
  write_file(file, "\n");
  Driver driver({.files = {file}});
  MainWindow& window = driver.window;
  driver.wait_until("the engine",
                    [&] { return window.session().measurer.engine() && window.idle(); });
  if (window.session().measurer.engine()->gpus.empty()) {
    fmt::print("  with no GPU, edits are not timed\n");
    return true;
  }

  const auto save = [&](const std::string& source) {
    const double saved_at_s = now_s();
    write_file(file, source);
    driver.wait_until("the edit's first point", [&] {
      const RunPtr& run = driver.on_screen;
      return run && std::ranges::any_of(run->points, [&](const Measurement& m) {
               const UserKernel* kernel = find_user_kernel(run->user_kernels, m.point.kernel);
               return kernel != nullptr && kernel->source == source && m.status == Status::ok;
             });
    });
    return driver.painted_at_s - saved_at_s;
  };
  const std::string tree(find_resource("kernels/templates/shared_tree.cu").value());
  const std::string halving =
      replaced(replaced(tree, "d = 1; d < blockDim.x; d *= 2", "d = blockDim.x / 2; d > 0; d /= 2"),
               "t % (2 * d) == 0", "t < d");
  const std::string striding(find_resource("kernels/templates/grid_stride_atomic.cu").value());

  bool met = report("saving the first edit, to its first point", save(tree), 2, "s");
  driver.wait_until_idle();
  met &= report("saving the next", save(halving), 2, "s");
  driver.wait_until_idle();
  save(striding);
  driver.wait_until_idle();
  driver.take_screenshot(screenshot);
  save(striding + '\n');
  met &= report("saving one while another is measured", save(tree + '\n'), 2, "s");
  driver.wait_until_idle();
  return met;
}

}  // namespace wf
