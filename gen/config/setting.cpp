#include "gen/config/setting.h"

#include "gen/config/document.h"
#include "gen/support/error.h"

namespace hotsort::gen {

Setting::Setting(std::shared_ptr<const Document> document, const Json::Value& value,
                 std::string path)
    : document_(std::move(document)), value_(&value), blamed_(&value), path_(std::move(path)) {}

bool Setting::present() const { return !value_->isNull(); }

Setting Setting::operator[](const std::string& key) const {
  Setting child(document_, (*value_)[key], path_.empty() ? key : path_ + "." + key);
  if (!value_->isMember(key)) child.blamed_ = blamed_;
  return child;
}

std::vector<Setting> Setting::items() const {
  std::vector<Setting> items;
  for (const Json::Value& item : *value_) {
    items.emplace_back(document_, item, concat(path_, "[", items.size(), "]"));
  }
  return items;
}

uint32_t Setting::number(uint32_t fallback) const {
  if (value_->isString()) return std::stoul(value_->asString(), nullptr, 16);
  return present() ? value_->asUInt() : fallback;
}

bool Setting::flag(bool fallback) const { return present() ? value_->asBool() : fallback; }

std::string Setting::text(const std::string& fallback) const {
  return present() ? value_->asString() : fallback;
}

void Setting::borrow(const Setting& lender, const Json::Value& value) const {
  if (!present()) document_->note_loan(path_, lender.path_, value);
}

void Setting::fail(const std::string& why) const {
  const std::string message = concat(document_->locate(*blamed_), ": ",
                                     path_.empty() ? "the config" : path_, ": ", why, ".");
  if (document_->inherits_from_shipped(*blamed_)) throw InheritedMisfit(message, path_);
  throw Error(message);
}

}  // namespace hotsort::gen
