#pragma once

#include <map>
#include <string>

namespace hotsort::gen {

// Text files, by relative path.
using FileSet = std::map<std::string, std::string>;

FileSet make_file_set(const char* const (*paths_and_texts)[2], size_t count);

// The folders templates/ and configs/, as they were when this program was built. The templates
// include the GLSL for apps, as hotsort/NAME.
const FileSet& shipped_templates();
const FileSet& shipped_configs();

}  // namespace hotsort::gen
