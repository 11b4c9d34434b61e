#include "ui/picture/fonts.hpp"

#include <QFontDatabase>
#include <QFontInfo>
#include <QGuiApplication>
#include <utility>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "ui/picture/picture_settings.hpp"

namespace wf {
namespace {

QString& family_in_use() {
  static QString family = QFontInfo(QGuiApplication::font()).family();
  return family;
}

/// As the family spells itself; empty if it is not installed.
QString installed(const QString& name) {
  for (const QString& family : font_families()) {
    if (family.compare(name, Qt::CaseInsensitive) == 0) {
      return family;
    }
  }
  return {};
}

}  // namespace

const QString& figure_family() {
  return family_in_use();
}

QStringList font_families() {
  static const QStringList families = [] {
    QStringList names;
    for (const QString& name : QFontDatabase::families(QFontDatabase::Latin)) {
      // Qt's SVG writer does not escape a family's name.
      if (!name.contains('&') && !name.contains('"') && !name.contains('<')) {
        names << name.section(" [", 0, 0);  // without its foundry
      }
    }
    names.removeDuplicates();
    return names;
  }();
  return families;
}

QString family_of(const PictureSettings& settings) {
  if (!settings.font.empty()) {
    QString family = installed(QString::fromStdString(settings.font));
    if (family.isEmpty()) {
      throw InputError("the font " + quote(settings.font) +
                       " is not installed; 'fc-list : family' lists those that are");
    }
    return family;
  }
  if (settings.style == PictureStyle::paper || settings.style == PictureStyle::grey) {
    // Journals ask for Helvetica or its like, and it is narrow enough for a column.
    for (const char* name : {"Helvetica", "Arial", "Liberation Sans", "Nimbus Sans", "Arimo"}) {
      if (QString family = installed(name); !family.isEmpty()) {
        return family;
      }
    }
  }
  static const QString usual = QFontInfo(QFont("sans-serif")).family();
  return usual;
}

ExportFont::ExportFont(const PictureSettings& settings)
    : before_(std::exchange(family_in_use(), family_of(settings))) {}

ExportFont::~ExportFont() {
  family_in_use() = before_;
}

}  // namespace wf
