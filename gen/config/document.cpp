#include "gen/config/document.h"

#include <json/reader.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

#include "gen/config/schema.h"
#include "gen/config/setting.h"
#include "gen/support/error.h"
#include "gen/support/file_set.h"
#include "gen/support/files.h"
#include "gen/support/paths.h"
#include "gen/support/utf8.h"

namespace hotsort::gen {
namespace {

constexpr uint64_t kMaxConfigBytes = 1 << 20;
constexpr int kMaxDepth = 32;

size_t line_at(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return 1 + std::count(before.begin(), before.end(), '\n');
}

// JsonCpp refuses a comment before the end of a list, or before a colon. So comments become spaces,
// which keeps every line and offset. One that never ends stays, for the error.
std::string without_comments(std::string text) {
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (in_string || text[at] != '/') {
      if (text[at] == '"') in_string = !in_string;
      if (in_string && text[at] == '\\') ++at;
      continue;
    }
    const bool to_line_end = text.compare(at, 2, "//") == 0;
    const size_t close = to_line_end ? std::min(text.find_first_of("\r\n", at), text.size())
                                     : text.find("*/", at + 2);
    if (!to_line_end && (close == std::string::npos || text[at + 1] != '*')) break;
    for (size_t i = at; i < close + (to_line_end ? 0 : 2); ++i) {
      if (text[i] != '\r' && text[i] != '\n') text[i] = ' ';
    }
  }
  return text;
}

// JsonCpp writes "* Line 3, Column 7\n  Missing ','\n", once for each error.
std::string first_error(const ConfigText& source, llvm::StringRef errors) {
  auto [place, rest] = errors.split('\n');
  place.consume_front("* Line ");
  const std::string line = place.split(',').first.str();
  const llvm::StringRef cause = rest.split('\n').first.trim().rtrim('.');
  // Ids are published in hex, and JsonCpp would only ask for a comma after the 0.
  if (llvm::SmallVector<llvm::StringRef> found;
      llvm::Regex("[:,[][[:space:]]*(0[xX][0-9A-Fa-f]+)").match(source.text, &found) &&
      line == concat(line_at(source.text, found[1].data() - source.text.data()))) {
    return concat(source.name, ":", line, ": JSON has no hex numbers; put ", found[1].str(),
                  " in quotes.");
  }
  return concat(source.name, ":", line, ": ", cause.str(), ".");
}

void shift_offsets(Json::Value& value, ptrdiff_t by) {
  value.setOffsetStart(value.getOffsetStart() + by);
  for (Json::Value& child : value) shift_offsets(child, by);
}

void inherit(Json::Value& value, const Json::Value& base) {
  if (!value.isObject() || !base.isObject()) return;
  for (const std::string& key : base.getMemberNames()) {
    if (value.isMember(key)) {
      inherit(value[key], base[key]);
    } else {
      value[key] = base[key];
    }
  }
}

std::vector<std::string> names_for_any_api() {
  std::vector<std::string> names;
  for (const auto& [path, text] : shipped_configs()) {
    if (!path.starts_with("schema")) names.push_back(path.substr(0, path.rfind(".json")));
  }
  return names;
}

ConfigText find_base(const ConfigText& source, const Setting& extends) {
  const std::filesystem::path beside =
      (as_path(source.name).parent_path() / as_path(extends.text())).lexically_normal();
  std::error_code absent;
  if (source.on_disk && std::filesystem::is_regular_file(beside, absent)) {
    return find_config(beside == "-" ? "./-" : as_text(beside));
  }
  const std::vector<std::string> names = names_for_any_api();
  if (std::count(names.begin(), names.end(), extends.text()) == 0) {
    extends.fail(concat("\"", extends.text(), "\" is neither a file nor a shipped config (",
                        join(names), ")"));
  }
  return {extends.text(), shipped_configs().at(extends.text() + ".json")};
}

bool is_shipped(const ConfigText& source) {
  return !source.on_disk && shipped_configs().contains(source.name + ".json");
}

bool same_source(const ConfigText& a, const ConfigText& b) {
  return a.on_disk && b.on_disk
             ? Place(a.name, Direction::kRead).same_as({b.name, Direction::kRead})
             : a.on_disk == b.on_disk && a.name == b.name;
}

}  // namespace

std::vector<std::string> shipped_config_names() {
  std::vector<std::string> names = names_for_any_api();
  std::erase_if(names, [](const std::string& name) { return name.starts_with("webgpu/"); });
  return names;
}

bool names_a_file(const std::string& path_or_name) {
  const Place place(path_or_name, Direction::kRead);
  return !place.failure && !llvm::sys::fs::is_directory(place.status);
}

ConfigText find_config(const std::string& path_or_name) {
  if (names_a_file(path_or_name))
    return {path_or_name, read_file(path_or_name, kMaxConfigBytes), true};
  const std::vector<std::string> names = names_for_any_api();
  if (std::count(names.begin(), names.end(), path_or_name) == 0) {
    throw Error(path_or_name, " is neither a file nor a shipped config (", join(names), ").");
  }
  return {path_or_name, shipped_configs().at(path_or_name + ".json")};
}

Json::Value parse_json(const ConfigText& source) {
  const std::string& text = source.text;
  if (const size_t bad = std::min(valid_utf8_bytes(text), text.find('\0')); bad < text.size()) {
    throw Error(source.name, ":", line_at(text, bad), ": the text is not UTF-8; save it as UTF-8.");
  }
  const std::string bare = without_comments(text);
  if (llvm::StringRef(text).trim().empty()) throw Error(source.name, ": the file is empty.");
  Json::CharReaderBuilder builder;
  builder["collectComments"] = false;
  builder["rejectDupKeys"] = builder["failIfExtra"] = true;
  builder["stackLimit"] = kMaxDepth;
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
  Json::Value root;
  std::string errors;
  try {
    if (!reader->parse(bare.data(), bare.data() + bare.size(), &root, &errors)) {
      throw Error(first_error({source.name, bare}, errors));
    }
  } catch (const Json::Exception&) {
    throw Error(source.name, ": the JSON is nested deeper than ", kMaxDepth, " levels.");
  }
  // JsonCpp counts offsets from after a byte order mark.
  if (text.starts_with("\xEF\xBB\xBF")) shift_offsets(root, 3);
  return root;
}

std::shared_ptr<const Document> Document::load(const ConfigText& source) {
  const auto document = std::make_shared<Document>();
  ptrdiff_t offset = 0;
  for (ConfigText next = source;;) {
    document->sources_.push_back(next);
    Json::Value layer = parse_json(next);
    shift_offsets(layer, offset);
    offset += static_cast<ptrdiff_t>(next.text.size());
    const Setting top(document, layer, "");
    check_against_schema(top);
    if (document->sources_.size() == 1) document->root_ = layer;
    inherit(document->root_, layer);

    const Setting extends = top["extends"];
    if (!extends.present()) return document;
    next = find_base(next, extends);
    for (const ConfigText& earlier : document->sources_) {
      if (same_source(earlier, next)) extends.fail("a cycle of extends leads back to " + next.name);
    }
  }
}

void Document::note_loan(const std::string& path, const std::string& lender,
                         const Json::Value& value) const {
  const std::lock_guard lock(mutex_);
  if (!loans_.contains(path)) loans_[path] = {lender, value};
}

std::map<std::string, Loan> Document::loans() const {
  const std::lock_guard lock(mutex_);
  return loans_;
}

std::pair<const ConfigText*, size_t> Document::origin_of(const Json::Value& value) const {
  size_t offset = value.getOffsetStart();
  for (const ConfigText& source : sources_) {
    if (offset < source.text.size()) return {&source, offset};
    offset -= source.text.size();
  }
  return {&sources_.front(), 0};
}

std::string Document::locate(const Json::Value& value) const {
  const auto [source, offset] = origin_of(value);
  return concat(source->name, ":", line_at(source->text, offset));
}

bool Document::inherits_from_shipped(const Json::Value& value) const {
  return !is_shipped(sources_.front()) && is_shipped(*origin_of(value).first);
}

std::shared_ptr<const Document> Document::without(const std::string& path) const {
  const auto copy = std::make_shared<Document>();
  copy->root_ = root_;
  copy->sources_ = sources_;
  Json::Value* owner = &copy->root_;
  auto [key, rest] = llvm::StringRef(path).split('[').first.split('.');
  while (!rest.empty() && (*owner)[key.str()].isMember(rest.split('.').first.str())) {
    owner = &(*owner)[key.str()];
    std::tie(key, rest) = rest.split('.');
  }
  owner->removeMember(key.str());
  return copy;
}

}  // namespace hotsort::gen
