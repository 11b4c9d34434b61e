#pragma once

class QWidget;

namespace wf {

class RunStore;

/// From now on, a table that does not open by itself brings up a dialog that asks for its unit and
/// its columns.
void ask_about_unclear_tables(QWidget& window, RunStore& runs);

}  // namespace wf
