#pragma once

class QWidget;

namespace wf {

class Presenter;

/// Lists the sequence's views, to show, reorder or remove them.
void open_sequence_dialog(QWidget& window, Presenter& presenter);

}  // namespace wf
