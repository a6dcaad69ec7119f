// What a path stands for. Paths are strings: UTF-8 on Windows, and any bytes elsewhere.
#pragma once

#include <llvm/Support/FileSystem.h>

#include <filesystem>
#include <string>

namespace hotsort {

// On Windows, std::filesystem would take a plain string to be in the local code page.
std::filesystem::path as_path(const std::string& text);
std::string as_text(const std::filesystem::path& path);

enum class Direction { kRead, kWrite };

struct Place {
  enum class Kind {
    kDescriptor,  // `-`, or a link to one of this process's descriptors.
    kStream,      // A device, a pipe, or a descriptor of another process.
    kFile,        // Anything else. It need not exist.
  };

  // Follows any chain of links, even one that dangles.
  Place(const std::string& name, Direction direction);

  // Whether both are one file, pipe or descriptor, or would be once it was made.
  bool same_as(const Place& other) const;

  Kind kind = Kind::kFile;
  int descriptor = -1;
  std::filesystem::path path;         // For a kFile, where the last link leads.
  llvm::sys::fs::file_status status;  // Of what is there now.
  std::error_code failure;            // Why `status` is not known.
};

}  // namespace hotsort
