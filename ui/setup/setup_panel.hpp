#pragma once

#include <QScrollArea>
#include <optional>
#include <string>
#include <vector>

#include "engine/session/plan.hpp"
#include "ui/session/background.hpp"
#include "ui/session/selection.hpp"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace wf {

class ChoiceBox;
class KernelTree;

/// What to measure. Its fields are the command line's options, and accept the same text.
class SetupPanel : public QScrollArea {
  Q_OBJECT

 public:
  explicit SetupPanel(Selection& selection);

  void load(Plan plan);
  void set_engine(const EngineInfo& engine);

  /// Has a preset only while the settings are those that were loaded with it.
  Plan plan() const;
  /// Why nothing can be measured as things are set; empty if all is well.
  const QString& obstacle() const { return obstacle_; }
  bool idle() const { return !background_.busy(); }

 signals:
  void changed();

 private:
  /// The editor of one of sweep_options(): a list or a line.
  struct Field {
    const SweepOption* option;
    QString label;
    ChoiceBox* box = nullptr;
    QLineEdit* line = nullptr;
  };

  Sweep& sweep() { return plan_.sweeps[part_]; }
  QWidget* make_more();
  void add_field(QFormLayout& form, const SweepOption& option, const QString& label);
  Field& field(std::string_view option);
  void choose_file();

  void present_sweep();
  void take_fields(const std::string& edited);
  void clear_displaced(const std::string& edited);
  void follow_operation();
  void review();
  void conclude(const QString& obstacle, const QString& summary);

  Plan plan_{.sweeps = {{}}};
  Plan loaded_;
  size_t part_ = 0;
  std::optional<EngineInfo> engine_;
  QString bad_field_;
  QString obstacle_;

  QLabel* no_gpu_;
  QComboBox* parts_;
  KernelTree* kernels_;
  std::vector<Field> fields_;
  QLineEdit* time_limit_ = nullptr;
  QLabel* summary_;
  Background background_;
};

}  // namespace wf
