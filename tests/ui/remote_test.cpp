// The GPU menu, against a real sshd.
#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QFile>
#include <QLabel>
#include <QLineEdit>
#include <QTest>

#include <gmock/gmock.h>

#include "engine/system/files.hpp"
#include "tests/support/ssh_server.hpp"
#include "tests/ui/window_test.hpp"

namespace wf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class AnotherMachine : public WindowTest {
 protected:
  void SetUp() override {
    if (!server.ready()) {
      GTEST_SKIP() << test::SshServer::absent;
    }
  }

  /// A dialog may take the keyboard before the window has had it, so this does not wait for that.
  void start_connecting(const Remote& remote) {
    window = std::make_unique<MainWindow>(WindowOptions{.remote = remote});
    window->show();
  }
  static QDialog& dialog() {
    wait_for("a dialog", [] { return QApplication::activeModalWidget() != nullptr; });
    return *qobject_cast<QDialog*>(QApplication::activeModalWidget());
  }
  static void enter(QLineEdit* line, const QString& text) {
    line->selectAll();
    QTest::keyClicks(line, text);
    QTest::keyClick(line, Qt::Key_Return);
  }
  static void enter_host(const QString& host) {
    enter(dialog().findChild<QComboBox*>("host")->lineEdit(), host);
  }
  std::vector<std::string> menu() const {
    const auto& gpus = find<QComboBox>("gpu");
    std::vector<std::string> rows;
    rows.reserve(gpus.count());
    for (int row = 0; row < gpus.count(); ++row) {
      rows.push_back(gpus.itemText(row).toStdString());
    }
    return rows;
  }

  test::SshServer server{path(".").toStdString()};
};

TEST_F(AnotherMachine, IsChosenMeasuredOnLeftRememberedAndForgotten) {
  start();
  pick("gpu", "Another machine…");
  enter_host("a b");
  EXPECT_THAT(dialog().findChild<QLabel*>("problem")->text().toStdString(),
              HasSubstr("not a host"));
  enter_host("server");
  measure("1Ki");
  EXPECT_THAT(label("status").toStdString(), HasSubstr("Measured 1 point on server"));
  EXPECT_THAT(contents_of(path("sshd.log")).toStdString(), HasSubstr("Accepted publickey"));
  EXPECT_THAT(menu(), ElementsAre("server: CPU only", "", "This machine", "Another machine…"));
  pick("gpu", "This machine");
  measure("1Ki");
  EXPECT_THAT(label("status").toStdString(), HasSubstr("Measured 1 point in"));

  ASSERT_TRUE(window->close());
  start();
  wait_for_engine();
  EXPECT_THAT(menu(), ElementsAre("CPU only", "", "server", "Another machine…"));
  pick("gpu", "Another machine…");
  dialog().findChild<QComboBox*>("host")->setEditText("server");
  QTest::mouseClick(dialog().findChild<QAbstractButton*>("forget"), Qt::LeftButton);
  EXPECT_THAT(menu(), ElementsAre("CPU only", "", "Another machine…"));
}

TEST_F(AnotherMachine, ALauncherNeedsNoHost) {
  start();
  pick("gpu", "Another machine…");
  enter(dialog().findChild<QLineEdit*>("launcher"), "env A=1");
  measure("1Ki");
  EXPECT_THAT(label("status").toStdString(), HasSubstr("Measured 1 point on env"));
}

TEST_F(AnotherMachine, APassphraseIsAskedInADialogThatMayBeCancelledOrClosedOn) {
  start_connecting({"locked"});
  dialog().reject();
  wait_for_engine();
  EXPECT_THAT(notice().toStdString(), HasSubstr("cancelled"));
  EXPECT_THAT(menu(), ElementsAre("CPU only", "", "Another machine…"));

  start_connecting({"locked"});
  auto* answer = dialog().findChild<QLineEdit*>("answer");
  EXPECT_EQ(answer->echoMode(), QLineEdit::Password);
  enter(answer, "open sesame");
  wait_for_engine();
  EXPECT_EQ(menu().at(0), "locked: CPU only");

  start_connecting({"locked"});
  dialog();
  window.reset();
  EXPECT_THAT(children_of(QCoreApplication::applicationPid()), testing::SizeIs(1)) << "the server";
}

TEST_F(AnotherMachine, ConnectingCanBeStoppedAndAFailureIsTold) {
  write_file(path("home/mute").toStdString(), "#!/bin/sh\ncat >/dev/null\n");
  QFile::setPermissions(path("home/mute"), QFile::ReadOwner | QFile::ExeOwner);
  start({.remote = Remote{"server", "~/mute"}});
  EXPECT_THAT(label("status").toStdString(), HasSubstr("Connecting to server"));
  EXPECT_FALSE(find<QAbstractButton>("run").isEnabled());
  press("Esc");
  EXPECT_FALSE(window->session().measurer.remote());
  measure("1Ki");
  EXPECT_THAT(label("status").toStdString(), HasSubstr("Measured 1 point in"));

  start({.remote = Remote{"server", "~/none"}});
  wait_for_engine();
  EXPECT_EQ(notice(), "There is no '~/none' on server");
  EXPECT_FALSE(window->session().measurer.remote());
}

}  // namespace
}  // namespace wf
