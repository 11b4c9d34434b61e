#pragma once

#include <map>

#include "ui/views/edit/attempt_pane.hpp"

class QComboBox;
class QLabel;

namespace wf {

class CodeEditor;

/// The listing of `warpfold sass`.
class SassPane : public AttemptPane {
 public:
  SassPane();

  /// Tints the instructions of a line of the source; 0 for none.
  void light(int line);
  void set_scale(double scale);

 private:
  Tracer::Job job_for(const Attempt& attempt) override;
  void show_text(const QString& text) override;
  void show_listing(const QString& listing);

  QComboBox* architecture_ = nullptr;
  QLabel* message_;
  CodeEditor* listing_;
  std::map<int, std::vector<int>> rows_;  // of the listing, for each line of the source
  int lit_ = 0;
};

}  // namespace wf
