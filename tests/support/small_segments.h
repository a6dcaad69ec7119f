#pragma once

#include <string>

#include "gen/support/error.h"

namespace hotsort::test {

// Small blocks and tiles, which compile quickly and reach every path with a few thousand keys.
inline std::string small_segments_config(const std::string& base, const std::string& more = "") {
  // Emulated subgroups take the longest to compile.
  const char* shapes =
      base == "generic/portable"
          ? R"("blocks": [{"rows": 2, "slabs": 2}], "tiles": [{"invocations": 64, "rows": 2}])"
          : R"("blocks": [{"up_to": 8, "rows": 2, "slabs": 2}, {"rows": 4, "slabs": 1}],
               "tiles": [{"invocations": 32, "rows": 2}, {"invocations": 32, "rows": 3}])";
  const std::string element =
      concat("{", shapes, R"(, "ways": 4, "rank": {"invocations": 32, "up_to": 6}})");
  return concat(R"({"extends": ")", base, "\", ", more,
                R"("segmented": {"list_invocations": 64, "host_grid_elements": 256)", R"(, "32": )",
                element, R"(, "64": )", element, R"(, "96": )", element, R"(, "128": )", element,
                "}}");
}

}  // namespace hotsort::test
