// Text from the engine or from a file, made fit to show. It never takes effect as markup.
#pragma once

#include <QString>
#include <string_view>

class QLabel;

namespace wf {

/// One line, with control characters replaced.
QString shown(std::string_view text);

/// A tool tip that shows the text as it is, wrapped. Qt would read a bare string as HTML.
QString plain_tip(const QString& text);

/// A wrapping label that never reads its text as HTML.
QLabel* plain_label(const QString& text = {});

}  // namespace wf
