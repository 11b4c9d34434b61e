#pragma once

#include <QThreadPool>
#include <memory>
#include <utility>

namespace wf {

/// Shares a value that may be large. Its last owner is often the UI thread, which freeing it
/// would stall, so that is left to another thread.
template <class Value>
std::shared_ptr<const Value> share_large(Value value) {
  return {new Value(std::move(value)), [](const Value* unused) {
            if (QThreadPool* pool = QThreadPool::globalInstance()) {
              pool->start([unused] { delete unused; });
            } else {
              delete unused;  // the program is ending
            }
          }};
}

}  // namespace wf
