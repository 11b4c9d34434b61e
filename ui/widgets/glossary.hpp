// The terms of docs/glossary.md, explained wherever a text uses them.
#pragma once

#include <QString>

class QTextDocument;

namespace wf {

/// A tool tip that defines the terms in a plain text; empty if it has none.
QString terms_tip(const QString& text);
/// A tool tip with `text` as it is, and below it the terms in that and in `label`.
QString explained_tip(const QString& text, const QString& label);
/// Underlines the first use of each term, and gives every use its definition as a tool tip.
void mark_terms(QTextDocument& document);

}  // namespace wf
