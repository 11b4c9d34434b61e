#include "ui/widgets/tables.hpp"

#include <QHeaderView>
#include <QTableView>

namespace wf {

void set_up_rows(QTableView& table) {
  table.setFrameShape(QFrame::NoFrame);
  table.setSelectionBehavior(QTableView::SelectRows);
  table.setSelectionMode(QTableView::SingleSelection);
  table.setHorizontalScrollMode(QTableView::ScrollPerPixel);
  table.setTabKeyNavigation(false);
  table.setAlternatingRowColors(true);
  table.setShowGrid(false);
  table.setWordWrap(false);
  table.verticalHeader()->hide();
  table.verticalHeader()->setMinimumSectionSize(0);
  table.verticalHeader()->setDefaultSectionSize(table.fontMetrics().height() + 3);
  QHeaderView& header = *table.horizontalHeader();
  header.setHighlightSections(false);
  header.setStretchLastSection(true);
  header.setSortIndicator(-1, Qt::AscendingOrder);
  header.setSortIndicatorShown(true);
}

}  // namespace wf
