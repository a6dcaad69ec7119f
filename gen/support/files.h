// Whole files in and out. The path `-` is standard input or output.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace hotsort {

// Refuses a file past `max_bytes` without reading it all. The result has no spare capacity.
std::string read_file(const std::string& path, uint64_t max_bytes = UINT64_MAX);

// `{path, bytes}`, or `{path, {header, data}}`: the parts are written end to end, with no copy.
struct OutputFile {
  OutputFile(std::string path, std::string_view bytes) : path(std::move(path)), parts{bytes} {}
  OutputFile(std::string path, std::vector<std::string_view> parts)
      : path(std::move(path)), parts(std::move(parts)) {}
  // For contents that are made as they are written. It runs once: files in their order, and then
  // streams in theirs.
  using Write = std::function<void(std::string_view)>;
  OutputFile(std::string path, std::function<void(const Write&)> make)
      : path(std::move(path)), make(std::move(make)) {}

  std::string path;
  std::vector<std::string_view> parts;
  std::function<void(const Write&)> make;
};

// All files take their places, or none does. Only what a stream has taken cannot be undone.
void write_files(const std::vector<OutputFile>& files);

// Fails as write_files would, but before the long work that comes first. If `path` is standard
// output, all else that is printed there goes to standard error from now on.
void check_writable(const std::string& path);

// Whether `path` is a descriptor, pipe or device, where a second write adds to the first.
bool is_stream(const std::string& path);

// A new folder for this user alone, among the system's temporary files. Empty if none can be made.
std::string make_temporary_folder();

}  // namespace hotsort
