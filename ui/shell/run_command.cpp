#include "ui/shell/run_command.hpp"

#include <QMessageBox>
#include <QPushButton>

#include "ui/setup/setup_panel.hpp"

namespace wf {

RunCommand::RunCommand(QWidget& window, Session& session, SetupPanel& setup)
    : QObject(&window), window_(window), session_(session), setup_(setup) {
  connect(&session.measurer, &Measurer::engine_known, this, [this] {
    if (std::exchange(waiting_, false)) {
      run();
    }
  });
  const auto give_up = [this] { waiting_ = false; };
  connect(&session.measurer, &Measurer::problem, this, give_up);
  connect(&session.measurer, &Measurer::moving, this, give_up);
}

void RunCommand::run() {
  const auto& engine = session_.measurer.engine();
  if (session_.selection.run()->origin != Origin::recorded || (engine && !engine->gpus.empty())) {
    session_.measure(setup_.plan());
  } else if (engine) {
    ask();
  } else if (!std::exchange(waiting_, true)) {
    emit session_.told("Waiting for the engine…");
    session_.measurer.start_engine();
  }
}

void RunCommand::ask() {
  auto* question =
      new QMessageBox(QMessageBox::Question, "No GPU",
                      "There is no GPU here, so Run can measure only the ticked CPU kernels.",
                      QMessageBox::Cancel, &window_);
  question->setInformativeText(
      "The chart will show their results. The recorded run stays in the list of runs.");
  question->setAttribute(Qt::WA_DeleteOnClose);
  question->addButton("&Measure the CPU", QMessageBox::AcceptRole)->setObjectName("measure-cpu");
  question->setDefaultButton(QMessageBox::Cancel);
  connect(question, &QMessageBox::buttonClicked, this, [this, question](QAbstractButton* button) {
    if (question->buttonRole(button) == QMessageBox::AcceptRole) {
      session_.measure(setup_.plan());
    }
  });
  question->open();
}

}  // namespace wf
