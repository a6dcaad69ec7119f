#pragma once

#include <cstdint>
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

  std::string path;
  std::vector<std::string_view> parts;
};

// Each goes to a temporary file first. None takes its place until all are written.
void write_files(const std::vector<OutputFile>& files);

// Fails as write_files would, but before the long work that comes first.
void check_writable(const std::string& path);

}  // namespace hotsort
