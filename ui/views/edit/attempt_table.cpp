#include "ui/views/edit/attempt_table.hpp"

#include <QHeaderView>

#include "engine/text/units.hpp"
#include "engine/trace/inspection.hpp"
#include "ui/charts/canvas.hpp"
#include "ui/source/syntax.hpp"
#include "ui/widgets/glossary.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

enum Column { name_column, speed_column, baseline_column, first_count_column };

struct CountColumn {
  const char* heading;
  const char* tip;
  uint64_t Counts::* member;
};

constexpr auto count_columns = std::to_array<CountColumn>(
    {{"Instr.", "PTX instructions", &Counts::instructions},
     {"Diverg.", "Divergent branches", &Counts::divergent_branches},
     {"Conflicts", "Bank conflicts", &Counts::bank_conflicts},
     {"Sectors", "Sectors loaded from global memory", &Counts::global_load_sectors}});

/// The longest that is right and timed, or else the first of any kind.
const Measurement* telling_point(const Run& run, const std::string& id) {
  const Measurement* best = nullptr;
  const auto rank = [](const Measurement& m) {
    return m.status == Status::ok && m.call_time ? m.point.n : 0;
  };
  for (const Measurement& m : run.points) {
    best = m.point.kernel == id && (best == nullptr || rank(m) > rank(*best)) ? &m : best;
  }
  return best;
}

void show_speed(QTreeWidgetItem& row, const Run& run, const Measurement& m) {
  const double seconds = m.timing(m.best_clock())->median_s();
  row.setText(speed_column, QString::number(bandwidth_gb_s(m.point, seconds), 'f', 0));
  row.setToolTip(speed_column, plain_tip(shown(describe(m.point))));
  const Measurement* baseline = nullptr;  // the newest
  for (const Measurement& other : run.points) {
    const bool built_in = find_user_kernel(run.user_kernels, other.point.kernel) == nullptr;
    baseline = built_in && other.point.input() == m.point.input() ? &other : baseline;
  }
  if (const auto ratio = baseline != nullptr ? speedup(m, *baseline) : std::nullopt) {
    row.setText(baseline_column, QString::number(ratio->ratio, 'f', 2) + "×");
    row.setToolTip(baseline_column,
                   plain_tip("Speed-up over " + shown(kernel_name(baseline->point.kernel)) +
                             " at " + shown(format_count(m.point.n))));
  }
}

}  // namespace

AttemptTable::AttemptTable(Selection& selection, Chosen chosen) : selection_(selection) {
  setObjectName("attempts");
  setAccessibleName("Attempts");
  setFrameShape(QFrame::NoFrame);
  setRootIsDecorated(false);
  setIconSize(kernel_icon_size);
  setHeaderLabels({"Attempt", "GB/s", "Speed-up"});
  headerItem()->setToolTip(name_column,
                           "Press Enter or double-click to load an attempt into the editor");
  headerItem()->setToolTip(speed_column, "Measured at its largest size");
  headerItem()->setToolTip(baseline_column,
                           "Relative to the built-in kernel that it was measured with");
  for (size_t i = 0; i < count_columns.size(); ++i) {
    const int column = first_count_column + static_cast<int>(i);
    headerItem()->setText(column, count_columns[i].heading);
    headerItem()->setToolTip(
        column,
        explained_tip(
            QString("%1, simulated on %2 elements").arg(count_columns[i].tip).arg(counted_length),
            {}));
  }
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setSectionResizeMode(name_column, QHeaderView::Stretch);

  connect(&selection, &Selection::run_changed, this, &AttemptTable::fill);
  const auto kernel_of = [this](QTreeWidgetItem* row) -> const UserKernel& {
    return shown_->user_kernels.at(topLevelItemCount() - 1 - indexOfTopLevelItem(row));
  };
  connect(this, &QTreeWidget::itemClicked, this,
          [this, kernel_of](QTreeWidgetItem* row) { selection_.select_kernel(kernel_of(row).id); });
  connect(this, &QTreeWidget::itemActivated, this,
          [this, kernel_of, use = std::move(chosen)](QTreeWidgetItem* row) {
            const Measurement* m = telling_point(*shown_, kernel_of(row).id);
            use(kernel_of(row), m != nullptr ? std::optional(m->point) : std::nullopt);
          });
}

void AttemptTable::remember(const UserKernel& kernel, const Counts& counts) {
  counts_[{kernel.id, kernel.source}] = counts;
}

void AttemptTable::showEvent(QShowEvent* event) {
  QTreeWidget::showEvent(event);
  fill();
}

void AttemptTable::fill() {
  if (!isVisible()) {
    return;
  }
  shown_ = selection_.run();
  clear();
  for (const UserKernel& kernel : shown_->user_kernels) {
    auto* row = new QTreeWidgetItem(
        {shown(kernel.id) + (kernel.warning.empty() ? "" : ": " + shown(kernel.warning))});
    row->setIcon(name_column, kernel_icon(kernel.id));
    row->setToolTip(name_column, plain_tip(row->text(name_column) + ". " + shown(kernel.launched)));
    if (const Measurement* m = telling_point(*shown_, kernel.id);
        m != nullptr && m->status == Status::ok && m->call_time) {
      show_speed(*row, *shown_, *m);
    }
    const auto counts = counts_.find({kernel.id, kernel.source});
    for (size_t i = 0; counts != counts_.end() && i < count_columns.size(); ++i) {
      row->setText(first_count_column + static_cast<int>(i),
                   QString::number(counts->second.*count_columns[i].member));
    }
    for (int column = speed_column; column < columnCount(); ++column) {
      row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
      row->setForeground(column, column < first_count_column ? current_theme().ink
                                                             : current_theme()(simulated_colour));
    }
    insertTopLevelItem(0, row);
  }
}

}  // namespace wf
