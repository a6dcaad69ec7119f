#include "tools/harness/measurement.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "gen/support/error.h"
#include "tools/harness/table.h"

namespace hotsort::tools {

std::string measurements_as_csv(const std::vector<Measurement>& measurements,
                                const std::string& device) {
  std::string csv = concat("# peer,case,n,median_us. ", device, ".\n");
  for (const Measurement& row : measurements) {
    csv += concat(row.algorithm, ",", row.case_name, ",", row.count, ",", fixed(row.median_us, 1),
                  "\n");
  }
  return csv;
}

std::vector<Measurement> measurements_from_csv(const std::string& name, const std::string& csv) {
  std::vector<Measurement> rows;
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef text = csv;
  text.consume_front("\xEF\xBB\xBF");  // A spreadsheet's byte order mark.
  text.split(lines, '\n');
  for (size_t index = 0; index < lines.size(); ++index) {
    const llvm::StringRef line = lines[index].trim();
    if (line.empty() || line.front() == '#') continue;
    llvm::SmallVector<llvm::StringRef> cells;
    line.split(cells, ',');
    Measurement row;
    if (cells.size() != 4 || cells[2].trim().getAsInteger(10, row.count) || row.count == 0 ||
        cells[3].trim().getAsDouble(row.median_us) || !(row.median_us > 0)) {
      throw Error(name, ":", index + 1,
                  ": a row must be peer,case,n,median_us, with positive numbers.");
    }
    // Beyond these, a speed may be infinite, and have no place in a plot.
    if (row.median_us < 1e-3 || row.median_us > 1e12) {
      throw Error(name, ":", index + 1, ": median_us must be from 0.001 to 1e12, not ",
                  cells[3].trim().str(), ".");
    }
    row.algorithm = cells[0].trim().str();
    row.case_name = cells[1].trim().str();
    rows.push_back(row);
  }
  return rows;
}

}  // namespace hotsort::tools
