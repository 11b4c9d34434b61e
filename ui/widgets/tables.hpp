#pragma once

class QTableView;

namespace wf {

/// The look and the manners of the window's tables: dense rows, chosen whole and one at a time,
/// under a header that shows the sorting.
void set_up_rows(QTableView& table);

}  // namespace wf
