#include "ui/picture/svg.hpp"

#include <QFontDatabase>
#include <QXmlStreamReader>
#include <QXmlStreamWriter>
#include <optional>

#include "engine/text/errors.hpp"

namespace wf {
namespace {

/// A reader who lacks the font would otherwise get the browser's Times.
QString with_fallback(QString family) {
  const bool fixed = QFontDatabase::isFixedPitch(family);
  return "'" + family.replace('\\', "\\\\").replace('\'', "\\'") +
         (fixed ? "', monospace" : "', Helvetica, Arial, sans-serif");
}

class Tidier {
 public:
  Tidier(const QByteArray& generated, const SvgHead& head)
      : in_(generated), out_(&result_), head_(head) {
    in_.setNamespaceProcessing(false);
  }

  QByteArray run() {
    while (!in_.atEnd()) {
      in_.readNext();
      if (in_.isStartElement()) {
        start_element();
      } else if (in_.isEndElement()) {
        end_element();
      }
    }
    if (in_.hasError()) {
      throw InputError("cannot encode the picture as SVG: " + in_.errorString().toStdString());
    }
    return result_;
  }

 private:
  void start_element() {
    const QString name = in_.qualifiedName().toString();
    if (name == "title" || name == "desc") {
      in_.skipCurrentElement();
      return;
    }
    if (waiting_group_) {
      write_start("g", *waiting_group_);
      waiting_group_.reset();
    }
    if (name == "g") {
      waiting_group_ = in_.attributes();
      return;
    }
    write_start(name, in_.attributes());
    if (name == "svg") {
      out_.writeAttribute("width", head_.width);
      out_.writeAttribute("height", head_.height);
      out_.writeAttribute("role", "img");
      out_.writeTextElement("title", head_.title);
      out_.writeTextElement("desc", "Made by Warpfold");
    } else if (name == "text") {
      out_.writeCharacters(in_.readElementText());
      out_.writeEndElement();
    }
  }

  void end_element() {
    if (waiting_group_) {
      waiting_group_.reset();
      return;
    }
    out_.writeEndElement();
    if (in_.qualifiedName() == u"g") {
      out_.writeCharacters("\n");
    }
  }

  void write_start(const QString& element, const QXmlStreamAttributes& attributes) {
    out_.writeStartElement(element);
    for (const QXmlStreamAttribute& attribute : attributes) {
      const QString name = attribute.qualifiedName().toString();
      const QString value = attribute.value().toString();
      // Each text names its own font.
      const bool idle = (element == "g" && name.startsWith("font-")) ||
                        (name == "vector-effect" && value == "none") ||
                        (element == "svg" && (name == "width" || name == "height"));
      if (!idle) {
        out_.writeAttribute(name, name == "font-family" ? with_fallback(value) : value);
      }
    }
  }

  QByteArray result_;
  QXmlStreamReader in_;
  QXmlStreamWriter out_;
  const SvgHead& head_;
  std::optional<QXmlStreamAttributes> waiting_group_;  // written once it turns out not to be empty
};

}  // namespace

QByteArray tidy_svg(const QByteArray& generated, const SvgHead& head) {
  return Tidier(generated, head).run();
}

}  // namespace wf
