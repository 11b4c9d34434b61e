#include "ui/widgets/glossary.hpp"

#include <QFile>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextCursor>
#include <map>
#include <set>

namespace wf {

namespace {

struct Glossary {
  Glossary() {
    QFile file(":/docs/glossary.md");
    const QString text = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    QStringList terms;
    for (const QString& entry : text.split("\n## ").mid(1)) {
      const QString term = entry.section('\n', 0, 0);
      terms << QRegularExpression::escape(term);
      tips[term.toLower()] = "<p><b>" + term.toHtmlEscaped() + ".</b> " +
                             entry.section('\n', 1).simplified().remove('`').toHtmlEscaped() +
                             "</p>";
    }
    // "Bank conflict" must be tried before "bank".
    std::ranges::sort(terms, std::greater(), [](const QString& term) { return term.size(); });
    pattern = QRegularExpression(R"(\b()" + terms.join('|') + R"()(?:e?s)?\b)",
                                 QRegularExpression::CaseInsensitiveOption);
  }

  const QString& tip_for(const QRegularExpressionMatch& match) const {
    return tips.at(match.captured(1).toCaseFolded());
  }

  std::map<QString, QString> tips;
  QRegularExpression pattern;
};

const Glossary& glossary() {
  static const Glossary read;
  return read;
}

QString definitions_in(const QString& text) {
  constexpr int most_terms = 7;
  QStringList tips;
  for (const QRegularExpressionMatch& match : glossary().pattern.globalMatch(text.left(2000))) {
    tips << glossary().tip_for(match);
  }
  tips.removeDuplicates();
  return tips.mid(0, most_terms).join("");
}

}  // namespace

QString terms_tip(const QString& text) {
  const QString definitions = definitions_in(text);
  return definitions.isEmpty() ? definitions : "<qt>" + definitions + "</qt>";
}

QString explained_tip(const QString& text, const QString& label) {
  return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + definitions_in(label + ' ' + text) +
         "</qt>";
}

void mark_terms(QTextDocument& document) {
  std::set<QString> seen;
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    for (const QRegularExpressionMatch& match : glossary().pattern.globalMatch(block.text())) {
      QTextCharFormat format;
      format.setToolTip(glossary().tip_for(match));
      if (seen.insert(format.toolTip()).second) {
        format.setUnderlineStyle(QTextCharFormat::DotLine);
      }
      QTextCursor cursor(block);
      cursor.setPosition(block.position() + static_cast<int>(match.capturedStart()));
      cursor.setPosition(block.position() + static_cast<int>(match.capturedEnd()),
                         QTextCursor::KeepAnchor);
      cursor.mergeCharFormat(format);
    }
  }
}

}  // namespace wf
