#pragma once

#include <QTreeWidget>
#include <functional>
#include <map>

#include "engine/trace/trace.hpp"
#include "ui/session/selection.hpp"

namespace wf {

/// The users' kernels of the selected run, newest first, with their speed and their counts.
class AttemptTable : public QTreeWidget {
 public:
  /// Is given a kernel whose row is activated, and one of its cases if it has any.
  using Chosen = std::function<void(const UserKernel&, const std::optional<Case>&)>;

  AttemptTable(Selection& selection, Chosen chosen);

  /// A run holds no counts, so they are known only for what was tried in this window.
  void remember(const UserKernel& kernel, const Counts& counts);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void fill();

  Selection& selection_;
  RunPtr shown_;
  std::map<std::pair<std::string, std::string>, Counts> counts_;  // by id and source
};

}  // namespace wf
