#include "gen/support/file_set.h"

namespace hotsort::gen {

FileSet make_file_set(const char* const (*paths_and_texts)[2], size_t count) {
  FileSet files;
  for (size_t i = 0; i < count; ++i) files.emplace(paths_and_texts[i][0], paths_and_texts[i][1]);
  return files;
}

}  // namespace hotsort::gen
