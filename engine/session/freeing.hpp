#pragma once

#include <memory>
#include <system_error>
#include <thread>
#include <utility>

namespace wf {

/// Shares a value that may be large. Its last owner is often the UI thread, which freeing it
/// would stall, so that is left to another thread.
template <class Value>
std::shared_ptr<const Value> share_large(Value value) {
  return {new Value(std::move(value)), [](const Value* unused) {
            try {
              std::thread([unused] { delete unused; }).detach();
            } catch (const std::system_error&) {
              delete unused;
            }
          }};
}

}  // namespace wf
