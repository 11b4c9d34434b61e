#include <QApplication>

#include <gtest/gtest.h>

int main(int count, char** words) {
  testing::InitGoogleTest(&count, words);
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");
  // The same tests then hold on every machine: the engine finds no GPU.
  qputenv("CUDA_VISIBLE_DEVICES", "-1");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  // The offscreen platform remarks on every pop-up.
  static const QtMessageHandler usual = qInstallMessageHandler(
      [](QtMsgType type, const QMessageLogContext& context, const QString& text) {
        if (!text.startsWith("This plugin does not support")) {
          usual(type, context, text);
        }
      });
  const QApplication application(count, words);
  return RUN_ALL_TESTS();
}
