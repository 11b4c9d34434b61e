#pragma once

#include <compare>
#include <memory>

namespace wf {

/// An optional value that costs only a pointer where it is absent, as it is in nearly every point
/// of a large run. Copies share the value, which never changes.
template <class T>
class SharedOptional {
 public:
  SharedOptional() = default;
  explicit SharedOptional(T value) : value_(std::make_shared<const T>(std::move(value))) {}

  explicit operator bool() const { return value_ != nullptr; }
  const T& operator*() const { return *value_; }
  const T* operator->() const { return value_.get(); }
  bool operator==(const SharedOptional& other) const {
    return value_ == other.value_ || (value_ && other.value_ && *value_ == *other.value_);
  }
  std::strong_ordering operator<=>(const SharedOptional& other) const
    requires std::three_way_comparable<T, std::strong_ordering>
  {
    return *this && other ? *value_ <=> *other.value_ : bool{*this} <=> bool{other};
  }

 private:
  std::shared_ptr<const T> value_;
};

}  // namespace wf
