#include "ui/setup/kernel_tree.hpp"

#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <algorithm>
#include <map>

#include "engine/session/plan.hpp"
#include "ui/charts/canvas.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

bool usable(const QTreeWidgetItem* item) {
  return item->flags().testFlag(Qt::ItemIsUserCheckable);
}

/// Draws a row that cannot be ticked as disabled, though it can be selected.
class GreyingDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    option->state.setFlag(QStyle::State_Enabled, index.flags().testFlag(Qt::ItemIsUserCheckable));
  }
};

QString kernel_tip(const KernelInfo& kernel, Qt::CheckState state, bool only_drawn,
                   const std::string& reason) {
  QString tip = shown(kernel.title) + " (" + shown(kernel.id) + ")";
  if (only_drawn) {
    tip += "\nThe tick shows or hides its results.";
  } else if (state == Qt::PartiallyChecked) {
    tip += "\nIts results are shown, but this sweep does not measure it.";
  }
  return plain_tip(tip + (reason.empty() ? "" : "\nCannot run: " + shown(reason)));
}

}  // namespace

KernelTree::KernelTree(Selection& selection, std::function<void()> edited)
    : selection_(selection), edited_(std::move(edited)) {
  setObjectName("kernels");
  setAccessibleName("Kernels");
  setHeaderHidden(true);
  setIndentation(9);
  setIconSize(kernel_icon_size);
  setItemDelegate(new GreyingDelegate(this));
  const std::map<Family, const char*> headings = {
      {Family::ladder, "The ladder"},    {Family::beyond, "Beyond the ladder"},
      {Family::histogram, "Histograms"}, {Family::shapes, "Rows, columns, segments"},
      {Family::library, "Libraries"},    {Family::python, "Python"},
      {Family::tuned, "Tuned"},          {Family::cpu, "CPU"}};
  for (const Family family : every<Family>()) {
    addTopLevelItem(new QTreeWidgetItem({headings.at(family)}));
  }
  for (const KernelInfo& kernel : catalogue()) {
    auto* item = new QTreeWidgetItem(topLevelItem(static_cast<int>(rank_of(kernel.family))),
                                     {shown(kernel_name(kernel.id))});
    item->setIcon(0, kernel_icon(kernel.id));
    item->setData(0, Qt::UserRole, shown(kernel.id));
    kernels_.push_back(item);
  }

  connect(this, &QTreeWidget::itemChanged, this, &KernelTree::take_tick);
  connect(this, &QTreeWidget::currentItemChanged, this, [&selection](QTreeWidgetItem* item) {
    if (item != nullptr && item->parent() != nullptr) {
      selection.select_kernel(item->data(0, Qt::UserRole).toString().toStdString());
    }
  });
  const auto follow_runs = [this] {
    std::set<std::string> kernels;
    const Overlay overlay = selection_.overlay();
    for (const RunPtr& run : overlay.runs) {
      for (const Measurement& m : run->points) {
        kernels.insert(m.point.kernel);
      }
    }
    if (std::exchange(in_run_, kernels) != kernels) {
      update_rows();
      unfold_ticked();
    }
  };
  connect(&selection, &Selection::run_changed, this, follow_runs);
  connect(&selection, &Selection::overlay_changed, this, follow_runs);
  connect(&selection, &Selection::hidden_changed, this, &KernelTree::update_rows);
  connect(&selection, &Selection::selected, this, [this, &selection] {
    const KernelInfo* kernel = find_kernel(selection.kernel());
    setCurrentItem(kernel != nullptr ? kernels_[kernel - catalogue().data()] : nullptr);
  });
}

std::vector<std::string> KernelTree::ticked() const {
  std::vector<std::string> ids;
  for (size_t i = 0; i < kernels_.size(); ++i) {
    // The tick of a kernel that cannot run here says only whether it is drawn.
    const KernelInfo& kernel = catalogue()[i];
    const bool only_drawn =
        in_run_.contains(std::string(kernel.id)) && !why_unusable(kernel, sweep_, engine_).empty();
    if (only_drawn ? std::ranges::count(sweep_.kernels, kernel.id) > 0
                   : kernels_[i]->checkState(0) == Qt::Checked) {
      ids.emplace_back(kernel.id);
    }
  }
  return ids;
}

void KernelTree::present(const Sweep& sweep, const std::optional<EngineInfo>& engine) {
  sweep_ = sweep;
  engine_ = engine;
  update_rows();
}

void KernelTree::update_rows() {
  const QScopedValueRollback guard(updating_, true);
  for (size_t i = 0; i < kernels_.size(); ++i) {
    const KernelInfo& kernel = catalogue()[i];
    const std::string id(kernel.id);
    const std::string reason = why_unusable(kernel, sweep_, engine_);
    const bool only_drawn = in_run_.contains(id) && !reason.empty();
    const bool wanted = only_drawn || std::ranges::count(sweep_.kernels, id) > 0;
    QTreeWidgetItem& item = *kernels_[i];
    const Qt::CheckState unwanted = in_run_.contains(id) ? Qt::PartiallyChecked : Qt::Unchecked;
    const Qt::CheckState state = wanted ? Qt::Checked : unwanted;
    item.setCheckState(0, selection_.hidden().contains(id) ? Qt::Unchecked : state);
    item.setFlags(item.flags().setFlag(Qt::ItemIsUserCheckable, reason.empty() || only_drawn));
    item.setHidden(engine_ && engine_->gpus.empty() && kernel.on_gpu() && !only_drawn);
    item.setToolTip(0, kernel_tip(kernel, item.checkState(0), only_drawn, reason));
  }
  update_headings();
}

void KernelTree::fold_unticked() {
  collapseAll();
  unfold_ticked();
}

void KernelTree::unfold_ticked() {
  for (const QTreeWidgetItem* item : kernels_) {
    if (item->checkState(0) != Qt::Unchecked || item == currentItem()) {
      item->parent()->setExpanded(true);
    }
  }
}

void KernelTree::take_tick(QTreeWidgetItem* item) {
  if (updating_) {
    return;
  }
  std::set<std::string> hidden = selection_.hidden();
  const Qt::CheckState state = item->checkState(0);
  for (QTreeWidgetItem* row : kernels_) {
    if ((row == item || row->parent() == item) &&
        (usable(row) || (state == Qt::Unchecked && !row->isHidden()))) {
      const QScopedValueRollback guard(updating_, true);
      const std::string id = row->data(0, Qt::UserRole).toString().toStdString();
      row->setCheckState(0, state);
      hidden.erase(id);
      if (state == Qt::Unchecked && in_run_.contains(id)) {
        hidden.insert(id);
      }
    }
  }
  edited_();
  selection_.hide(std::move(hidden));
}

void KernelTree::update_headings() {
  for (int row = 0; row < topLevelItemCount(); ++row) {
    QTreeWidgetItem& heading = *topLevelItem(row);
    int offered = 0;
    int ticks = 0;
    bool any_listed = false;
    for (int i = 0; i < heading.childCount(); ++i) {
      const QTreeWidgetItem* item = heading.child(i);
      any_listed = any_listed || !item->isHidden();
      offered += usable(item) ? 1 : 0;
      ticks += usable(item) && item->checkState(0) == Qt::Checked ? 1 : 0;
    }
    const Qt::CheckState some = ticks == offered ? Qt::Checked : Qt::PartiallyChecked;
    heading.setHidden(!any_listed);
    heading.setCheckState(0, ticks == 0 ? Qt::Unchecked : some);
    heading.setFlags(heading.flags().setFlag(Qt::ItemIsUserCheckable, offered > 0));
    heading.setToolTip(0, offered > 0 ? "" : "None of these can run. Hover over one to see why.");
  }
}

}  // namespace wf
