#include "ui/charts/filter_controls.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <algorithm>
#include <span>

#include "engine/plot/wording.hpp"
#include "ui/widgets/strings.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {
namespace {

constexpr size_t most_values = 64;  // in one menu

}  // namespace

FilterControls::FilterControls(Filter& filter, AxisFilter& axis_filter,
                               std::function<void()> changed)
    : filter_(filter),
      axis_filter_(axis_filter),
      changed_(std::move(changed)),
      menu_(new QMenu(this)) {
  connect(menu_, &QMenu::aboutToShow, this, &FilterControls::fill_menu);
  for (const Setting setting : {Setting::op, Setting::type}) {
    auto* box = new QComboBox;
    box->setObjectName("only-" + shown(id_of(setting)));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* caption = new QLabel(shown(title_of(setting)));
    caption->setProperty("role", "hint");
    caption->setBuddy(box);
    addWidget(caption);
    addWidget(box);
    lists_.emplace_back(setting, box);
    connect(box, &QComboBox::activated, this, [this, setting, box](int row) {
      filter_[setting].assign(row > 0 ? 1 : 0, box->currentText().toStdString());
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
  const auto hides = [](const auto& entry) { return !entry.second.empty(); };
  return std::ranges::any_of(in_force_, hides) || std::ranges::any_of(axes_in_force_, hides);
}

void FilterControls::present(std::shared_ptr<const AxisValues> axes, const Filter& in_force,
                             const AxisFilter& axes_in_force) {
  axes_ = std::move(axes);
  in_force_ = in_force;
  axes_in_force_ = axes_in_force;
  button_->setChecked(hides_any());
  setVisible(axes_->varies(Setting::type) || axes_->values(Setting::op).size() > 2);
  for (const auto& [setting, box] : lists_) {
    if (box->view()->isVisible()) {
      continue;
    }
    box->clear();
    box->addItem("all");
    for (const std::string& value : axes_->values(setting)) {
      box->addItem(shown(value));
    }
    const std::vector<std::string>& wanted = in_force_[setting];
    box->setPlaceholderText("several");
    box->setCurrentIndex(
        wanted.size() > 1 ? -1 : box->findText(wanted.empty() ? "all" : shown(wanted[0])));
  }
}

void FilterControls::toggle(Setting setting, const std::string& value) {
  auto& wanted = filter_.try_emplace(setting, in_force_[setting]).first->second;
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
    axis_filter_.clear();
    changed_();
  });
  reset->setEnabled(!filter_.empty() || !axis_filter_.empty());
  for (const Setting setting : every<Setting>()) {
    if (!axes_->varies(setting) || setting == Setting::n) {
      continue;
    }
    QMenu* menu = menu_->addMenu(shown(title_of(setting)));
    const auto& values = axes_->values(setting);
    for (const std::string& value : std::span(values).first(std::min(values.size(), most_values))) {
      if (setting == Setting::memory && value == id_of(Memory::host)) {
        continue;  // CPU kernels pass any filter on memory
      }
      QString text = shown(setting == Setting::kernel ? kernel_name(value) : value);
      QAction* action = menu->addAction(text.replace('&', "&&"), this,
                                        [this, setting, value] { toggle(setting, value); });
      action->setCheckable(true);
      action->setChecked(std::ranges::count(in_force_[setting], value) > 0);
    }
  }
  add_axis_menus();
}

void FilterControls::add_axis_menus() {
  const auto& axes = axes_->axes();
  for (const NamedAxis& axis : std::span(axes).first(std::min(axes.size(), most_values))) {
    if (axis.values.size() < 2) {
      continue;
    }
    QMenu* menu = menu_->addMenu(shown(axis.name).replace('&', "&&"));
    for (const std::string& value :
         std::span(axis.values).first(std::min(axis.values.size(), most_values))) {
      QAction* action = menu->addAction(
          shown(short_value(value)).replace('&', "&&"), this, [this, name = axis.name, value] {
            auto& wanted = axis_filter_.try_emplace(name, axes_in_force_[name]).first->second;
            if (std::erase(wanted, value) == 0) {
              wanted.push_back(value);
            }
            changed_();
          });
      action->setCheckable(true);
      action->setChecked(std::ranges::count(axes_in_force_[axis.name], value) > 0);
    }
  }
}

}  // namespace wf
