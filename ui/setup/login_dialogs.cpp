#include "ui/setup/login_dialogs.hpp"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QPushButton>
#include <QSemaphore>
#include <algorithm>
#include <memory>

#include "engine/text/errors.hpp"
#include "ui/widgets/strings.hpp"

namespace wf {
namespace {

/// A text, rows of fields, and Cancel beside one other button.
class FormDialog : public QDialog {
 public:
  FormDialog(QWidget& parent, const QString& title, const QString& text, const QString& action)
      : QDialog(&parent),
        form(new QFormLayout),
        buttons(new QDialogButtonBox(QDialogButtonBox::Cancel)),
        go(buttons->addButton(action, QDialogButtonBox::AcceptRole)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    QLabel* label = plain_label(text);
    label->setMinimumWidth(520);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* layout = new QVBoxLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->setSpacing(10);
    layout->addWidget(label);
    layout->addLayout(form);
    layout->addWidget(buttons);
    go->setDefault(true);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  }

  QFormLayout* form;
  QDialogButtonBox* buttons;
  QPushButton* go;
};

class MachineDialog : public FormDialog {
 public:
  MachineDialog(QWidget& parent, const Remote& first, std::vector<Remote> known,
                const std::function<void(const Remote&)>& chosen,
                const std::function<void(const std::string&)>& forget)
      : FormDialog(parent, "Measure on another machine",
                   "Warpfold starts its engine there with your own ssh, keys and ~/.ssh/config. "
                   "The warpfold program must be installed on that machine. A launcher starts it "
                   "in a job or a container, on that host or, with no host, from here.",
                   "Connect"),
        known_(std::move(known)),
        host_(new QComboBox),
        program_(new QLineEdit),
        launcher_(new QLineEdit),
        problem_(plain_label()),
        forget_(buttons->addButton("&Forget", QDialogButtonBox::ResetRole)) {
    host_->setObjectName("host");
    host_->setEditable(true);
    host_->setInsertPolicy(QComboBox::NoInsert);
    host_->setCompleter(nullptr);  // it would turn gpu1 into a known gpu10
    for (const Remote& machine : known_) {
      host_->addItem(shown(machine.host));
    }
    host_->lineEdit()->setPlaceholderText("user@server, or a name from ~/.ssh/config");
    program_->setObjectName("program");
    program_->setPlaceholderText("warpfold, if it is on the PATH or in ~/.local/bin");
    launcher_->setObjectName("launcher");
    launcher_->setPlaceholderText("none, or a command such as srun --gres=gpu:1");
    problem_->setObjectName("problem");
    problem_->setProperty("role", "problem");
    forget_->setObjectName("forget");
    forget_->setToolTip("Remove this host from the list");
    form->addRow("&Host", host_);
    form->addRow("&Program", program_);
    form->addRow("&Launcher", launcher_);
    form->addRow(problem_);

    host_->setEditText(shown(first.host));
    follow_host();
    program_->setText(shown(first.program));
    launcher_->setText(shown(first.launcher));
    allow_connecting();
    connect(launcher_, &QLineEdit::textChanged, this, &MachineDialog::allow_connecting);
    connect(host_, &QComboBox::editTextChanged, this, &MachineDialog::follow_host);
    connect(go, &QPushButton::clicked, this, [this, chosen] { submit(chosen); });
    connect(forget_, &QPushButton::clicked, this, [this, forget] {
      forget(host());
      const auto place = find_known() - known_.cbegin();
      known_.erase(known_.begin() + place);
      host_->removeItem(static_cast<int>(place));
      host_->clearEditText();
      program_->clear();
      launcher_->clear();
      host_->setFocus();
    });
    host_->lineEdit()->selectAll();
    host_->setFocus();
  }

 private:
  std::string host() const { return host_->currentText().trimmed().toStdString(); }

  std::vector<Remote>::const_iterator find_known() const {
    return std::ranges::find(known_, host(), &Remote::host);
  }

  void follow_host() {
    const auto found = find_known();
    forget_->setEnabled(found != known_.end());
    problem_->hide();
    if (!program_->isModified()) {
      program_->setText(found != known_.end() ? shown(found->program) : "");
    }
    if (!launcher_->isModified()) {
      launcher_->setText(found != known_.end() ? shown(found->launcher) : "");
    }
    allow_connecting();
  }

  void allow_connecting() {
    go->setEnabled(!host().empty() || !launcher_->text().trimmed().isEmpty());
  }

  void submit(const std::function<void(const Remote&)>& chosen) {
    try {
      const Remote remote{host().empty() ? "" : parse_host(host()),
                          parse_remote_program(program_->text().trimmed().toStdString()),
                          parse_launcher(launcher_->text().toStdString())};
      accept();
      chosen(remote);
    } catch (const InputError& error) {
      problem_->setText(shown(error.what()));
      problem_->show();
    }
  }

  std::vector<Remote> known_;
  QComboBox* host_;
  QLineEdit* program_;
  QLineEdit* launcher_;
  QLabel* problem_;
  QPushButton* forget_;
};

/// Shared by the thread that waits and the one that asks.
struct Question {
  QSemaphore idle;
  std::optional<std::string> answer;
  QPointer<QDialog> dialog;  // the UI thread's alone
};

void open_prompt(QWidget& parent, const std::string& host, const Prompt& prompt,
                 const std::shared_ptr<Question>& question) {
  const bool consent = prompt.kind == Prompt::Kind::consent;
  auto* dialog = new FormDialog(parent, "Logging in to " + shown(host),
                                QString::fromStdString(prompt.text), consent ? "Yes" : "Continue");
  auto* line = new QLineEdit(consent ? "yes" : "");
  line->setObjectName("answer");
  line->setAccessibleName("Answer");
  line->setEchoMode(prompt.kind == Prompt::Kind::secret ? QLineEdit::Password : QLineEdit::Normal);
  dialog->form->addRow(line);
  line->setVisible(!consent);
  line->setFocus();
  QObject::connect(dialog->go, &QPushButton::clicked, dialog, &QDialog::accept);
  QObject::connect(dialog, &QDialog::finished, dialog, [question, line](int result) {
    if (result == QDialog::Accepted) {
      question->answer = line->text().toStdString();
    }
    question->idle.release();
  });
  question->dialog = dialog;
  dialog->open();
}

}  // namespace

void open_machine_dialog(QWidget& parent, const Remote& first, std::vector<Remote> known,
                         const std::function<void(const Remote&)>& chosen,
                         const std::function<void(const std::string&)>& forget) {
  (new MachineDialog(parent, first, std::move(known), chosen, forget))->open();
}

decltype(LoginPrompter::ask) ask_in_dialogs(QWidget& parent, const std::string& host) {
  return [&parent, host](const Prompt& prompt,
                         const std::atomic<bool>& stop) -> std::optional<std::string> {
    const auto question = std::make_shared<Question>();
    QMetaObject::invokeMethod(&parent, [&parent, host, prompt, question] {
      open_prompt(parent, host, prompt, question);
    });
    while (!stop) {
      if (question->idle.tryAcquire(1, 20)) {
        return question->answer;
      }
    }
    QMetaObject::invokeMethod(&parent, [question] {
      if (question->dialog) {
        question->dialog->reject();
      }
    });
    return std::nullopt;
  };
}

}  // namespace wf
