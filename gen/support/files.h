#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hotsort {

// Refuses a file past `max_bytes` without reading it all.
std::string read_file(const std::string& path, uint64_t max_bytes = UINT64_MAX);

struct OutputFile {
  std::string path;
  std::string_view bytes;
};

// Each goes to a temporary file first. None takes its place until all are written.
void write_files(const std::vector<OutputFile>& files);

// Fails as write_files would, but before the long work that comes first.
void check_writable(const std::string& path);

}  // namespace hotsort
