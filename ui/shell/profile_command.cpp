#include "ui/shell/profile_command.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <algorithm>

#include "engine/session/command_words.hpp"
#include "engine/text/errors.hpp"
#include "ui/session/kernel_copy.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {

void copy_ncu_command(Session& session) {
  try {
    const RunPtr run = session.selection.picked_run();
    const auto m = std::ranges::find(run->points, session.selection.point(), &Measurement::point);
    if (m == run->points.end()) {
      throw InputError("select a point in a chart or the table first");
    }
    if (const std::string reason = why_not_profiled(*m); !reason.empty()) {
      throw InputError(reason);
    }
    const std::optional<Remote>& remote = session.measurer.remote();
    const bool elsewhere = remote && !remote->host.empty();
    ProfileTarget target{elsewhere ? "warpfold" : sibling_program("warpfold"), session.device,
                         find_user_kernel(run->user_kernels, m->point.kernel)};
    target.program = remote && !remote->program.empty() ? remote->program : target.program;
    // The file that it came from may have changed since.
    target.user_path = target.user != nullptr ? write_to_cache(*target.user) : "";
    QGuiApplication::clipboard()->setText(QString::fromStdString(ncu_command(*m, target)));
    emit session.told("Copied the ncu command for " + shown(describe(m->point)) +
                      (remote ? ". Run it where the GPU is, with any files that it names" : ""));
  } catch (const InputError& error) {
    emit session.problem("there is no ncu command: " + shown(error.what()));
  }
}

}  // namespace wf
