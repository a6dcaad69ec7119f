#include "gen/support/paths.h"

#include <llvm/ADT/StringRef.h>

namespace hotsort {
namespace {

namespace fs = llvm::sys::fs;

constexpr int kMostLinks = 64;  // More than any system follows, so a loop has failed already.

// With no links in it. Empty if there is no such folder.
std::string real_folder(const std::filesystem::path& folder) {
  std::error_code absent;
  return as_text(std::filesystem::canonical(folder.empty() ? "." : folder, absent));
}

bool lists_own_descriptors(const std::string& folder) {
  for (const char* own : {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"}) {
    if (!folder.empty() && folder == real_folder(own)) return true;
  }
  return false;
}

// A link to a descriptor cannot be followed by its text. That may be "pipe:[7]", or name a file
// that is deleted, or one that is open for appending.
Place::Kind follow_links(std::filesystem::path& path, int& descriptor) {
  for (int links = 0; links < kMostLinks; ++links) {
    if (int number = 0; !llvm::StringRef(as_text(path.filename())).getAsInteger(10, number)) {
      const std::string folder = real_folder(path.parent_path());
      if (lists_own_descriptors(folder)) {
        descriptor = number;
        return Place::Kind::kDescriptor;
      }
      if (folder.starts_with("/proc/") && folder.ends_with("/fd")) return Place::Kind::kStream;
    }
    std::error_code no_link;
    const std::filesystem::path target = std::filesystem::read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / target;
  }
  return Place::Kind::kFile;
}

}  // namespace

std::filesystem::path as_path(const std::string& text) {
  return std::u8string(text.begin(), text.end());
}

std::string as_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

Place::Place(const std::string& name, Direction direction) : path(as_path(name)) {
  if (name == "-") {
    kind = Kind::kDescriptor;
    descriptor = direction == Direction::kRead ? 0 : 1;
  } else {
    kind = follow_links(path, descriptor);
  }
  // By `name`, so that the system's own rules on following links apply.
  failure = kind == Kind::kDescriptor ? fs::status(descriptor, status) : fs::status(name, status);
  if (kind == Kind::kFile && fs::is_other(status)) kind = Kind::kStream;
}

bool Place::same_as(const Place& other) const {
  if (kind == Kind::kDescriptor && descriptor == other.descriptor) return true;
  if (failure && other.failure) {
    return path.filename() == other.path.filename() &&
           fs::equivalent(as_text(path.parent_path() / "."),
                          as_text(other.path.parent_path() / "."));
  }
  // A terminal or /dev/null can serve several at once.
  return !failure && !other.failure && status.type() != fs::file_type::character_file &&
         fs::equivalent(status, other.status);
}

}  // namespace hotsort
