#include "engine/json/json_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

using nlohmann::json;

/// Builds the tree as nlohmann's own parser would, but within limits, and hands the items of one
/// long array over as they end, so that a large file needs little more memory than its text.
class Builder {
 public:
  Builder(json& root, std::string_view text, std::string_view streamed,
          const std::function<void(Json)>& take)
      : slot_(&root), text_(text), streamed_(streamed), take_(take) {}

  bool null() { return leaf(nullptr); }
  bool boolean(bool value) { return leaf(value); }
  bool number_integer(int64_t value) { return leaf(value); }
  bool number_unsigned(uint64_t value) { return leaf(value); }
  bool number_float(double value, const std::string& /*spelling*/) { return leaf(value); }
  bool string(std::string& value) { return leaf(std::move(value)); }
  bool binary(json::binary_t& /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return open(json::value_t::object); }
  bool start_array(size_t /*size*/) { return open(json::value_t::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    if (open_.size() == 1) {
      streaming_ = take_ && name == streamed_;
      kept_values_ = values_;
    }
    slot_ = &(*open_.back())[std::move(name)];
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const json::exception& /*error*/) {
    if (trim(text_).empty()) {
      throw InputError("it is empty");
    }
    const std::string_view before = text_.substr(0, position - 1);
    const auto line = std::ranges::count(before, '\n') + 1;
    if (position > text_.size()) {
      throw InputError(fmt::format("the JSON is cut short at line {}", line));
    }
    const std::string_view rest = text_.substr(before.size(), 24);
    throw InputError(fmt::format("line {} is not valid JSON, just before {}", line,
                                 quote(rest.substr(0, rest.find('\n', 1)))));
  }

 private:
  template <class T>
  json& place(T&& value) {
    if (++values_ > max_json_values) {
      throw InputError(fmt::format("one entry has more than {} JSON values", max_json_values));
    }
    if (!open_.empty() && open_.back()->is_array()) {
      return open_.back()->get_ref<json::array_t&>().emplace_back(std::forward<T>(value));
    }
    return *slot_ = json(std::forward<T>(value));
  }

  template <class T>
  bool leaf(T&& value) {
    place(std::forward<T>(value));
    return hand_over();
  }

  bool open(json::value_t kind) {
    if (open_.size() == max_json_depth) {
      throw InputError(fmt::format("the JSON is nested more than {} deep", max_json_depth));
    }
    open_.push_back(&place(kind));
    return true;
  }

  bool close() {
    open_.pop_back();
    return hand_over();
  }

  bool hand_over() {
    if (streaming_ && open_.size() == 2 && open_.back()->is_array()) {
      take_(Json(open_.back()->back(), streamed_));
      open_.back()->clear();
      values_ = kept_values_;
    }
    return true;
  }

  std::vector<json*> open_;
  json* slot_;
  std::string_view text_;
  std::string_view streamed_;
  const std::function<void(Json)>& take_;
  bool streaming_ = false;
  size_t values_ = 0;
  size_t kept_values_ = 0;
};

/// Takes the items out of the member `key`, if they are positive integers with no space between.
json::array_t cut_counts(std::string& text, std::string_view key) {
  const std::string opening = fmt::format(R"(,"{}":[)", key);
  const size_t found = text.find(opening);
  if (found == std::string::npos) {
    return {};
  }
  const size_t start = found + opening.size();
  json::array_t counts;
  for (const char* at = text.data() + start; *at != '0' && counts.size() < max_json_values;) {
    uint64_t count = 0;
    const auto [end, error] = std::from_chars(at, text.c_str() + text.size(), count);
    if (error != std::errc() || (*end != ',' && *end != ']')) {
      break;
    }
    counts.emplace_back(count);
    if (*end == ']') {
      text.erase(start, end - text.data() - start);
      return counts;
    }
    at = end + 1;
  }
  return {};
}

std::optional<double> non_finite(const json& value) {
  const auto* text = value.get_ptr<const std::string*>();
  const bool is_one = text != nullptr && (*text == "nan" || *text == "inf" || *text == "-inf");
  return is_one ? whole_text_as<double>(*text) : std::nullopt;
}

}  // namespace

JsonDocument::JsonDocument(std::string_view text, std::string_view streamed,
                           const std::function<void(Json)>& take)
    : root_(std::make_unique<json>()) {
  Builder builder(*root_, text, streamed, take);
  json::sax_parse(text.data(), text.data() + text.size(), &builder);
}

JsonDocument::JsonDocument(std::string text, std::span<const std::string_view> count_lists) {
  std::vector<json::array_t> lists;
  lists.reserve(count_lists.size());
  for (const std::string_view key : count_lists) {
    lists.push_back(cut_counts(text, key));
  }
  root_ = std::move(JsonDocument(text).root_);
  for (size_t i = 0; i < lists.size(); ++i) {
    if (lists[i].empty()) {
      continue;
    }
    const auto member = root_->find(count_lists[i]);
    if (member == root_->end() || *member != json::array()) {
      throw InputError(quote(count_lists[i]) + " is also the name of another member");
    }
    *member = std::move(lists[i]);
  }
}

JsonDocument::~JsonDocument() = default;

bool Json::is_object() const {
  return value_->is_object();
}

bool Json::is_text() const {
  return value_->is_string();
}

std::optional<Json> Json::find(std::string_view key) const {
  if (!is_object()) {
    must_be("an object");
  }
  const auto& object = value_->get_ref<const json::object_t&>();
  const auto member = object.find(key);
  if (member == object.end() || member->second.is_null()) {
    return std::nullopt;
  }
  return Json(member->second, member->first);
}

Json Json::operator[](std::string_view key) const {
  if (const auto member = find(key)) {
    return *member;
  }
  throw InputError(fmt::format("'{}' is missing", key));
}

std::vector<Json> Json::members() const {
  if (!is_object()) {
    must_be("an object");
  }
  std::vector<Json> list;
  for (const auto& [key, member] : value_->get_ref<const json::object_t&>()) {
    list.emplace_back(member, key);
  }
  return list;
}

std::vector<Json> Json::items() const {
  if (!value_->is_array()) {
    must_be("a list");
  }
  std::vector<Json> list;
  list.reserve(value_->size());
  for (const json& item : value_->get_ref<const json::array_t&>()) {
    list.emplace_back(item, name_);
  }
  return list;
}

const std::string& Json::text() const {
  if (!is_text()) {
    must_be("text");
  }
  return value_->get_ref<const std::string&>();
}

bool Json::flag() const {
  if (!value_->is_boolean()) {
    must_be("true or false");
  }
  return value_->get<bool>();
}

double Json::number() const {
  if (value_->is_number()) {
    return value_->get<double>();
  }
  if (const auto special = non_finite(*value_)) {
    return *special;
  }
  must_be("a number");
}

uint64_t Json::count(uint64_t most) const {
  if (value_->is_number_unsigned() && value_->get<uint64_t>() <= most) {
    return value_->get<uint64_t>();
  }
  // Tools that hold every number as a double write 1024.0 or 1e+08.
  if (value_->is_number_float()) {
    const auto real = value_->get<double>();
    if (real >= 0 && real == std::floor(real) && real < 0x1p63 && uint64_t(real) <= most) {
      return static_cast<uint64_t>(real);
    }
  }
  must_be(fmt::format("a whole number from 0 to {}", most));
}

Value Json::value() const {
  if (is_text() && !non_finite(*value_)) {
    return text();
  }
  if (value_->is_number_unsigned()) {
    return value_->get<uint64_t>();
  }
  return value_->is_number_integer() ? Value(value_->get<int64_t>()) : Value(number());
}

void Json::read_amount(std::string_view key, double& field) const {
  if (const auto member = find(key)) {
    field = member->number();
    if (!std::isfinite(field) || field < 0) {
      member->must_be("a finite number from 0 up");
    }
  }
}

void Json::must_be(std::string_view what) const {
  std::string found = value_->is_array() ? "a list" : "an object";
  if (value_->is_primitive()) {
    found = is_text() ? quote(text()) : value_->dump();
  }
  throw InputError(fmt::format("{} must be {}, not {}", quote(name_), what, found));
}

}  // namespace wf
