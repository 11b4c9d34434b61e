// The export dialog, and whether the command that it shows makes its picture.
#include "ui/exporting/export_dialog.hpp"

#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QTest>

#include <gmock/gmock.h>

#include "engine/system/files.hpp"
#include "engine/text/text.hpp"
#include "tests/ui/hostile.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/exporting/plot_line.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

class Exporting : public WindowTest {
 protected:
  static ExportDialog& dialog() {
    auto* found = dynamic_cast<ExportDialog*>(QApplication::activeModalWidget());
    if (found == nullptr) {
      throw std::runtime_error("the export dialog is not open");
    }
    wait_for("the preview", [&] { return found->idle(); });
    return *found;
  }
  template <class Widget>
  static Widget& part(const char* name) {
    return *dialog().findChild<Widget*>(name);
  }
  static std::string command() {
    return part<QPlainTextEdit>("command").toPlainText().toStdString();
  }

  static void key(const char* keys) {
    dialog().activateWindow();
    wait_for("the dialog", [] { return dialog().isActiveWindow(); });
    const QKeyCombination first = QKeySequence(keys)[0];
    QTest::keyClick(dialog().windowHandle(), first.key(), first.keyboardModifiers());
  }
  /// Goes to a field by its key, and types over it.
  static void fill(const char* keys, const QString& text) {
    key(keys);
    key("Ctrl+A");
    QTest::keyClicks(QApplication::focusWidget(), text);
  }
  static void choose_style(const char* style) { part<QPushButton>(style).click(); }

  /// In a folder of its own, with no display.
  QByteArray shell(const std::string& line, const QString& scale = "1") const {
    QDir().mkpath(path("shell"));
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("QT_QPA_PLATFORM");
    environment.remove("DISPLAY");
    environment.insert("QT_SCALE_FACTOR", scale);
    environment.insert("PATH",
                       QCoreApplication::applicationDirPath() + ":" + environment.value("PATH"));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(path("shell"));
    process.start("bash", {"-c", QString::fromStdString(line)});
    EXPECT_TRUE(process.waitForFinished(60'000));
    EXPECT_EQ(process.exitCode(), 0) << line << '\n'
                                     << process.readAllStandardError().toStdString();
    return process.readAllStandardOutput();
  }

  /// Exports from the open dialog, runs its command, and compares the files. Returns the command.
  std::string expect_same_by_command(const char* format, const QString& scale = "1") const {
    part<QComboBox>("format").setCurrentText(QString(format).toUpper());
    part<QPushButton>("copy-command").click();
    std::string line = QApplication::clipboard()->text().toStdString();
    const QString name = QString::fromStdString(line.substr(line.rfind(' ') + 1));
    QFile::remove(path(name));
    QFile::remove(path("shell/" + name));
    part<QPushButton>("export").click();
    answer_file_dialog(path(name));
    shell(line, scale);
    EXPECT_GT(contents_of(path(name)).size(), 1000);
    EXPECT_TRUE(contents_of(path(name)) == contents_of(path("shell/" + name))) << line;
    return line;
  }
};

TEST_F(Exporting, WorksFromTheKeyboardAndRemembersAllButTheTitle) {
  start();
  press("Ctrl+E");
  EXPECT_LE(dialog().frameGeometry().height(), 680);
  EXPECT_LE(dialog().frameGeometry().width(), 1280);
  const QImage wide = part<QLabel>("preview").pixmap().toImage();
  key("Alt+G");
  wait_for("the style", [] { return dialog().choices().settings.style == PictureStyle::grey; });
  fill("Alt+W", "4.5");
  fill("Alt+H", "3.5");
  fill("Alt+Z", "9");
  fill("Alt+T", "Mine");
  const QImage preview = part<QLabel>("preview").pixmap().toImage();
  EXPECT_TRUE(preview.allGray() && !wide.allGray());
  EXPECT_NEAR(1.0 * preview.width() / preview.height(), 4.5 / 3.5, 0.01);
  EXPECT_THAT(command(),
              testing::EndsWith(
                  " --style grey --size 4.5x3.5in --font-size 9 --title Mine -o overview.pdf"));
  key("Return");
  answer_file_dialog(path("mine"));
  EXPECT_TRUE(contents_of(path("mine.pdf")).contains("/MediaBox [0 0 324.000 252.000"));

  start();
  press("Ctrl+E");
  EXPECT_THAT(command(),
              testing::EndsWith(" --style grey --size 4.5x3.5in --font-size 9 -o overview.pdf"));
  key("Esc");
  EXPECT_EQ(QApplication::activeModalWidget(), nullptr);
}

TEST_F(Exporting, AnotherUnitKeepsTheSize) {
  start();
  press("Ctrl+E");
  choose_style("style-paper");
  part<QComboBox>("unit").setCurrentText("mm");
  EXPECT_THAT(command(), HasSubstr("--size 83.8mm "));
  part<QComboBox>("unit").setCurrentText("px");
  EXPECT_EQ(part<QDoubleSpinBox>("width").value(), 1980);
}

TEST_F(Exporting, SettingsThatGiveNoPictureSayWhyAndCannotBeExported) {
  start();
  press("Ctrl+E");
  choose_style("style-paper");
  fill("Alt+Z", "40");
  EXPECT_THAT(part<QLabel>("preview").text().toStdString(), HasSubstr("40 pt is too large"));
  EXPECT_FALSE(part<QPushButton>("export").isEnabled());
  choose_style("style-slide");
  EXPECT_TRUE(part<QPushButton>("export").isEnabled());
}

TEST_F(Exporting, TheCommandMakesTheSamePictureOfEveryViewOnAnyScreen) {
  start({.preset = "memory"});
  const std::array styles = {"style-screen", "style-slide", "style-paper", "style-grey"};
  for (int tab = 0; tab < 5; ++tab) {
    press(tab < 4 ? qPrintable(QString("Alt+%1").arg(tab + 1)) : "Ctrl+2");
    press("Ctrl+E");
    choose_style(styles[tab % styles.size()]);
    expect_same_by_command("png", tab % 2 == 0 ? "2" : "1.5");
    press("Ctrl+E");
    expect_same_by_command("svg");
  }
}

TEST_F(Exporting, TheCommandHoldsFiltersAxesAndZoom) {
  start({.preset = "versus"});
  pick("only-op", "argmin");
  pick("only-type", "all");
  pick("metric", "Speed-up");
  pick("baseline", "over tuned");
  pick("clock", "Call time");
  click("Log y");
  press("Ctrl+1");
  press("+");
  press("Shift+Right");
  press("Ctrl+E");
  part<QComboBox>("font").setCurrentIndex(0);
  part<QLineEdit>("title").setText("-it's \"$HOME\" [a,b] `x` \\ µ!");
  EXPECT_THAT(expect_same_by_command("svg"),
              testing::AllOf(HasSubstr("--only op=argmin --only type=all"), HasSubstr("--x-range"),
                             HasSubstr("--clock call"), HasSubstr("--y-scale")));
}

TEST_F(Exporting, TheCommandHoldsOverlaidFilesWhateverTheirNames) {
  wf::Run faster = hostile_run();
  faster.points[0] = on_device(hostile_kernel, 1024, 3e-6);
  start(
      {.files = {write_run(hostile_run(), "it's $(old)\n.json"), write_run(faster, "new *.json")}});
  press("Ctrl+E");
  EXPECT_THAT(expect_same_by_command("svg"), HasSubstr("/new *.json'"));
  window->workspace().show_view("compare");
  wait_until_idle();
  press("Ctrl+E");
  EXPECT_THAT(expect_same_by_command("svg"), HasSubstr("--metric ratio"));
}

TEST_F(Exporting, TheCommandMakesTheSamePictureOfImportedFiles) {
  for (const std::string name :
       {"nvbench.json", "nvbench.csv", "google_benchmark.json", "own.csv"}) {
    start({.files = {WARPFOLD_SOURCE_DIR "/tests/fixtures/import/" + name}});
    for (const char* tab : {"Alt+1", "Alt+2"}) {
      press(tab);
      press("Ctrl+E");
      expect_same_by_command("svg");
    }
  }
}

TEST_F(Exporting, AFilterOnAHostileNameSurvivesTheShell) {
  const std::string file = write_run(hostile_run());
  const Figure figure = chart_figure(std::make_shared<const Chart>(
      describe_run(hostile_run(), {.only = {{kernel_axis(), {hostile_kernel}}}}).chart));
  shell(plot_line(figure, {file}, {}, "a.svg"));
  prepare_export(figure, path("a.svg").toStdString(), PictureSettings())();
  EXPECT_TRUE(contents_of(path("a.svg")) == contents_of(path("shell/a.svg")));
  for (const std::string word :
       {"", "a b", "'", "~", "a\nb\x1b", "\xff", "{a,b}", "x\u00a0y", "#"}) {
    EXPECT_EQ(shell("printf '<%s>' " + shell_word(word)).toStdString(), "<" + word + ">");
  }
}

TEST_F(Exporting, TheCommandMakesTheStepViewsMoment) {
  start();
  press("Ctrl+2");
  find<QComboBox>("step-beside").setCurrentText("5. Strided, shared");
  emit find<QComboBox>("step-beside").activated(find<QComboBox>("step-beside").currentIndex());
  type("step-numbers", "-5 7 9 11");
  QTest::keyClick(&find<QLineEdit>("step-numbers"), Qt::Key_Return);
  wait_until_idle();
  press("Ctrl+2");
  press("Up");
  press("Ctrl+Right");
  press("Ctrl+E");
  EXPECT_THAT(expect_same_by_command("svg"),
              testing::AllOf(HasSubstr("--values=-5,7,9,11"), HasSubstr("--pick")));

  click("open-kernel");
  ASSERT_TRUE(QFile::copy(WARPFOLD_SOURCE_DIR "/docs/lab/exercise_1.cu", path("exercise_1.cu")));
  answer_file_dialog(path("exercise_1.cu"));
  click("whole-tree");
  press("Ctrl+E");
  EXPECT_THAT(part<QLabel>("command-note").text().toStdString(), HasSubstr("temporary file"));
  EXPECT_THAT(expect_same_by_command("svg"), HasSubstr("exercise_1.cu --kernel strided-shared"));
}

TEST_F(Exporting, ARunInNoFileMustBeSavedFirst) {
  start();
  measure("1Ki,2Ki");
  press("Ctrl+E");
  EXPECT_THAT(part<QLabel>("command-note").text().toStdString(), HasSubstr("save it as run.json"));
  key("Esc");
  press("Ctrl+S");
  answer_file_dialog(path("kept.json"));
  press("Ctrl+E");
  EXPECT_THAT(expect_same_by_command("svg"), HasSubstr("/kept.json"));
}

TEST_F(Exporting, StoredChoicesOutliveDamageAndALaterVersion) {
  const QString file = path("export.ini");
  const ExportChoices first = load_export_choices(WARPFOLD_FIXTURES "/export-v1.ini");
  EXPECT_EQ(first.format, PictureFormat::svg);
  EXPECT_EQ(options_of(first.settings),
            (PlotOptions{{"style", "paper"}, {"size", "88mm"}, {"footer", "off"}}));
  write_file(file.toStdString(), "[picture]\nsize=huge\nfont=Gone\ndpi=200\n");
  EXPECT_EQ(options_of(load_export_choices(file).settings), (PlotOptions{{"dpi", "200"}}));
  write_file(file.toStdString(), "[General]\nversion=2\nformat=pdf\n");
  save_export_choices(first, file);
  EXPECT_EQ(load_export_choices(file), ExportChoices());
  EXPECT_TRUE(contents_of(file).contains("format=pdf"));
}

}  // namespace
}  // namespace wf
