#include "ui/charts/filter_controls.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <algorithm>

#include "ui/widgets/strings.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {
namespace {

constexpr size_t most_values = 64;  // in one menu

}  // namespace

FilterControls::FilterControls(Filter& filter, std::function<void()> changed)
    : filter_(filter), changed_(std::move(changed)), menu_(new QMenu(this)) {
  connect(menu_, &QMenu::aboutToShow, this, &FilterControls::fill_menu);
  for (const Axis& axis : {op_axis(), type_axis()}) {
    auto* box = new QComboBox;
    box->setObjectName("only-" + shown(axis.id));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* caption = new QLabel(shown(axis.label));
    caption->setProperty("role", "hint");
    caption->setBuddy(box);
    addWidget(caption);
    addWidget(box);
    lists_.emplace_back(axis, box);
    connect(box, &QComboBox::activated, this, [this, axis, box](int row) {
      filter_[axis].assign(row > 0 ? 1 : 0, box->currentText().toStdString());
      changed_();
    });
  }
  hide();
}

QAction* FilterControls::add_button_to(QToolBar& bar) {
  button_ = bar.addAction(themed_icon("filter"), "Filter");
  button_->setToolTip("Show only some kernels or settings");
  button_->setCheckable(true);
  connect(button_, &QAction::triggered, this, [this, widget = bar.widgetForAction(button_)] {
    button_->setChecked(hides_any());
    menu_->popup(widget->mapToGlobal(widget->rect().bottomLeft()));
  });
  return button_;
}

bool FilterControls::hides_any() const {
  return std::ranges::any_of(in_force_, [](const auto& entry) { return !entry.second.empty(); });
}

void FilterControls::present(std::shared_ptr<const AxisValues> axes, const Filter& in_force) {
  axes_ = std::move(axes);
  in_force_ = in_force;
  button_->setChecked(hides_any());
  setVisible(axes_->varies(type_axis()) || axes_->values(op_axis()).size() > 2);
  for (const auto& [axis, box] : lists_) {
    if (box->view()->isVisible()) {
      continue;
    }
    box->clear();
    box->addItem("all");
    for (const std::string& value : axes_->values(axis)) {
      box->addItem(shown(value));
    }
    const std::vector<std::string>& wanted = in_force_[axis];
    box->setPlaceholderText("several");
    box->setCurrentIndex(
        wanted.size() > 1 ? -1 : box->findText(wanted.empty() ? "all" : shown(wanted[0])));
  }
}

void FilterControls::toggle(const Axis& axis, const std::string& value) {
  auto& wanted = filter_.try_emplace(axis, in_force_[axis]).first->second;
  if (std::erase(wanted, value) == 0) {
    wanted.push_back(value);
  }
  changed_();
}

void FilterControls::fill_menu() {
  qDeleteAll(menu_->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  menu_->clear();
  QAction* reset = menu_->addAction("Reset the filter", this, [this] {
    filter_.clear();
    changed_();
  });
  reset->setEnabled(!filter_.empty());
  for (const AxisValues::Entry& entry :
       at_most(axes_->entries(), built_in_axes().size() + most_values)) {
    const Axis& axis = entry.axis;
    if (!entry.varies || axis == size_axis()) {
      continue;
    }
    QMenu* menu = menu_->addMenu(shown(axis.label).replace('&', "&&"));
    for (const std::string& value : at_most(entry.values, most_values)) {
      if (axis == memory_axis() && value == id_of(Memory::host)) {
        continue;  // CPU kernels pass any filter on memory
      }
      QString text = shown(axis == kernel_axis() ? kernel_name(value) : axis.shortened(value));
      QAction* action = menu->addAction(text.replace('&', "&&"), this,
                                        [this, axis, value] { toggle(axis, value); });
      action->setCheckable(true);
      action->setChecked(std::ranges::count(in_force_[axis], value) > 0);
    }
  }
}

}  // namespace wf
