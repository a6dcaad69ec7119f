// A config's JSON, with the file and line of every value kept for error messages.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "gen/support/error.h"

namespace Json {
class Value;
}

namespace hotsort::gen {

class Document;

// A setting does not fit, but the config has only inherited it from a shipped one.
struct InheritedMisfit : Error {
  InheritedMisfit(const std::string& message, std::string path)
      : Error(message), path(std::move(path)) {}
  std::string path;
};

// A place in a config, which may be empty. The schema has already checked what is there, so the
// getters need no errors of their own.
class Setting {
 public:
  Setting(std::shared_ptr<const Document> document, const Json::Value& value, std::string path);

  bool present() const;
  Setting operator[](const std::string& key) const;
  std::vector<Setting> items() const;

  // A JSON number, or a string of hex digits after 0x.
  uint32_t number(uint32_t fallback = 0) const;
  bool flag(bool fallback = false) const;
  std::string text(const std::string& fallback = "") const;
  const Json::Value& json() const { return *value_; }

  // Marks the default of this place, if it is empty, as `value`, taken from `lender`. The tuner
  // then states it before it changes the lender.
  void borrow(const Setting& lender, const Json::Value& value) const;
  const Document& document() const { return *document_; }

  // Throws "file:line: key: why". An empty place blames the line of its parent.
  [[noreturn]] void fail(const std::string& why) const;

 private:
  std::shared_ptr<const Document> document_;
  const Json::Value* value_;
  const Json::Value* blamed_;
  std::string path_;
};

}  // namespace hotsort::gen
