#include "ui/shell/help_pane.hpp"

#include <QDesktopServices>
#include <QDir>
#include <QLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "ui/widgets/controls.hpp"
#include "ui/widgets/theme.hpp"

namespace wf {

namespace {

QString manual_file(const QString& name) {
  QFile file(":/docs/" + name);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// As GitHub makes them, which is how the pages link to each other.
QString anchor_of(const QString& heading) {
  static const QRegularExpression dropped(R"([^\w -])");
  return heading.toLower().remove(dropped).replace(' ', '-');
}

}  // namespace

/// Qt's Markdown has no anchors, shows pictures at full size, and does not wrap code.
class ManualBrowser : public QTextBrowser {
 public:
  ManualBrowser() {
    setObjectName("manual");
    setAccessibleName("Manual");
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setMinimumWidth(360);
    document()->setDocumentMargin(10);
  }

  void show_page(const QString& link) {
    link_ = link.startsWith('#') ? page() + link : link;
    const QString text = manual_file(page());
    setMarkdown(page().endsWith(".md") ? text : "```\n" + text + "```");
    moveCursor(QTextCursor::Start);
    QTextBlock wanted;
    QTextCursor editing(document());
    editing.beginEditBlock();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
      restyle(block);
      if (block.blockFormat().headingLevel() > 0 &&
          anchor_of(block.text()) == link_.section('#', 1)) {
        wanted = block;
      }
    }
    editing.endEditBlock();
    if (wanted.isValid()) {
      // From the end, so that the heading comes to the top.
      moveCursor(QTextCursor::End);
      setTextCursor(QTextCursor(wanted));
    }
  }

  QString page() const { return link_.section('#', 0, 0); }

 protected:
  QVariant loadResource(int /*type*/, const QUrl& name) override {
    const int width = qRound((viewport()->width() - 44) * devicePixelRatio());
    QImage image = QImage(":/docs/" + name.path()).scaledToWidth(width, Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatio());
    return image;
  }

  void changeEvent(QEvent* event) override {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && !link_.isEmpty()) {
      show_page(link_);  // links have their colour in the text
    }
  }

 private:
  static void restyle(const QTextBlock& block) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    format.setNonBreakableLines(false);
    if (format.headingLevel() > 0) {
      format.setTopMargin(12);
      format.setBottomMargin(4);
    } else if (format.hasProperty(QTextFormat::BlockCodeLanguage)) {
      format.setBackground(current_theme().panel);
    }
    cursor.setBlockFormat(format);
    if (QTextTable* table = cursor.currentTable();
        table != nullptr && table->format().cellPadding() < 4) {
      QTextTableFormat ruled = table->format();
      ruled.setBorderCollapse(true);
      ruled.setBorder(1);
      ruled.setBorderBrush(current_theme().rule);
      ruled.setCellSpacing(0);
      ruled.setCellPadding(4);
      table->setFormat(ruled);
    }
  }

  QString link_;
};

HelpPane::HelpPane() : QDockWidget("Manual"), text_(new ManualBrowser) {
  setObjectName("help");
  setFeatures(DockWidgetClosable);
  auto* bar = new QToolBar;
  bar->setIconSize({14, 14});
  pages_ = add_field<QComboBox>(*bar, "help-page", "", "The page of the manual");
  pages_->setMaxVisibleItems(30);
  pages_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  for (const QString& name : QDir(":/docs").entryList({"*.md"})) {
    pages_->addItem(manual_file(name).section('\n', 0, 0).section(':', 0, 0).mid(2).remove('`'),
                    name);
  }
  pages_->model()->sort(0);
  search_ = add_field<QLineEdit>(*bar, "help-search", "",
                                 "Search this page. Enter goes to the next match");
  search_->setPlaceholderText("Find");
  auto* close = new QAction(themed_icon("close"), "Close the manual (F1)", this);
  add_button(*bar, "help-close", close);
  setTitleBarWidget(bar);
  setWidget(text_);
  hide();

  connect(close, &QAction::triggered, this, &QWidget::hide);
  connect(pages_, &QComboBox::activated, this,
          [this] { show_page(pages_->currentData().toString()); });
  connect(search_, &QLineEdit::returnPressed, this, &HelpPane::find_next);
  connect(text_, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
    if (!url.isRelative()) {
      QDesktopServices::openUrl(url);
    } else if (QFile::exists(":/docs/" + url.path())) {
      show_page(url.toString());
    }
  });
}

void HelpPane::show_page(const QString& link) {
  show();
  parentWidget()->layout()->activate();  // pictures and scrolling need the text's real size
  text_->show_page(link);
  pages_->setCurrentIndex(pages_->findData(text_->page()));
  text_->setFocus();
}

void HelpPane::find_next() {
  const QTextCursor before = text_->textCursor();
  if (!text_->find(search_->text())) {
    text_->moveCursor(QTextCursor::Start);
    if (!text_->find(search_->text())) {
      text_->setTextCursor(before);
    }
  }
}

}  // namespace wf
