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

}  // namespace

KernelTree::KernelTree(Selection& selection, std::function<void()> edited)
    : edited_(std::move(edited)) {
  setObjectName("kernels");
  setAccessibleName("Kernels");
  setHeaderHidden(true);
  setIndentation(10);
  setIconSize(kernel_icon_size);
  setItemDelegate(new GreyingDelegate(this));
  const std::map<Family, const char*> headings = {
      {Family::ladder, "The ladder"},    {Family::beyond, "Beyond the ladder"},
      {Family::histogram, "Histograms"}, {Family::library, "Libraries"},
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
  connect(&selection, &Selection::selected, this, [this, &selection] {
    const KernelInfo* kernel = find_kernel(selection.kernel());
    setCurrentItem(kernel != nullptr ? kernels_[kernel - catalogue().data()] : nullptr);
  });
}

std::vector<std::string> KernelTree::ticked() const {
  std::vector<std::string> ids;
  for (size_t i = 0; i < kernels_.size(); ++i) {
    if (kernels_[i]->checkState(0) == Qt::Checked) {
      ids.emplace_back(catalogue()[i].id);
    }
  }
  return ids;
}

void KernelTree::present(const Sweep& sweep, const std::optional<EngineInfo>& engine) {
  const QScopedValueRollback guard(updating_, true);
  for (size_t i = 0; i < kernels_.size(); ++i) {
    const KernelInfo& kernel = catalogue()[i];
    const std::string reason = why_unusable(kernel, sweep, engine);
    QTreeWidgetItem& item = *kernels_[i];
    item.setCheckState(
        0, std::ranges::count(sweep.kernels, kernel.id) > 0 ? Qt::Checked : Qt::Unchecked);
    item.setFlags(item.flags().setFlag(Qt::ItemIsUserCheckable, reason.empty()));
    item.setToolTip(0, plain_tip(shown(kernel.title) + " (" + shown(kernel.id) + ")" +
                                 (reason.empty() ? "" : "\nCannot run: " + shown(reason))));
  }
  update_headings();
}

void KernelTree::fold_unticked() {
  collapseAll();
  for (const QTreeWidgetItem* item : kernels_) {
    if (item->checkState(0) == Qt::Checked || item == currentItem()) {
      item->parent()->setExpanded(true);
    }
  }
}

void KernelTree::take_tick(QTreeWidgetItem* item) {
  if (updating_) {
    return;
  }
  {
    const QScopedValueRollback guard(updating_, true);
    for (int i = 0; i < item->childCount(); ++i) {
      if (usable(item->child(i)) || item->checkState(0) == Qt::Unchecked) {
        item->child(i)->setCheckState(0, item->checkState(0));
      }
    }
    update_headings();
  }
  edited_();
}

void KernelTree::update_headings() {
  for (int row = 0; row < topLevelItemCount(); ++row) {
    QTreeWidgetItem& heading = *topLevelItem(row);
    int offered = 0;
    int ticks = 0;
    for (int i = 0; i < heading.childCount(); ++i) {
      const QTreeWidgetItem* item = heading.child(i);
      offered += usable(item) ? 1 : 0;
      ticks += usable(item) && item->checkState(0) == Qt::Checked ? 1 : 0;
    }
    const Qt::CheckState some = ticks == offered ? Qt::Checked : Qt::PartiallyChecked;
    heading.setCheckState(0, ticks == 0 ? Qt::Unchecked : some);
    heading.setFlags(heading.flags().setFlag(Qt::ItemIsUserCheckable, offered > 0));
    heading.setToolTip(0, offered > 0 ? "" : "None of these can run; each one's tip says why.");
  }
}

}  // namespace wf
