#include "tools/harness/plot.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "gen/support/error.h"
#include "tools/harness/table.h"

namespace hotsort::tools {
namespace {

constexpr double kPanelWidth = 440, kPanelHeight = 270, kTitleHeight = 30;
// The plotted area, within a panel.
constexpr double kLeft = 48, kRight = 420, kTop = 30, kBottom = 230;
// Okabe and Ito's palette, which the colour-blind can tell apart.
constexpr const char* kColours[] = {"#0072B2", "#D55E00", "#009E73",
                                    "#CC79A7", "#E69F00", "#56B4E9"};

struct Series {
  std::string name;
  bool dashed;
  std::map<double, double> points;  // From log2 of the count to billions of elements a second.
};

std::string label(double x, double y, const char* style, const std::string& text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(text, stream);
  return concat("<text x='", x, "' y='", y, "' ", style, ">", stream.str(), "</text>\n");
}

void collect(const std::vector<Measurement>& rows, const std::string& case_name, bool dashed,
             std::vector<Series>& all) {
  for (const Measurement& row : rows) {
    if (row.case_name != case_name || row.median_us <= 0) continue;
    auto series = std::find_if(all.begin(), all.end(), [&](const Series& known) {
      return known.name == row.algorithm && known.dashed == dashed;
    });
    if (series == all.end()) series = all.insert(series, {row.algorithm, dashed, {}});
    const auto count = static_cast<double>(row.count);
    series->points[std::log2(count)] = count / row.median_us / 1000;
  }
}

// 1, 2 or 5 times a power of ten, so that there are at most six.
double tick_step(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 6)));
  for (const double factor : {1, 2, 5}) {
    if (range <= 6 * factor * power) return factor * power;
  }
  return 10 * power;
}

std::string draw_panel(const std::string& case_name, const std::vector<Series>& all) {
  double first = 64, last = 0, fastest = 1e-9;
  for (const Series& series : all) {
    for (const auto& [size, speed] : series.points) {
      first = std::min(first, std::floor(size));
      last = std::max({last, std::ceil(size), first + 1});
      fastest = std::max(fastest, speed);
    }
  }
  const double step = tick_step(fastest);
  const int ticks = static_cast<int>(std::ceil(fastest / step));
  const auto x_of = [&](double size) {
    return kLeft + (size - first) / (last - first) * (kRight - kLeft);
  };
  const auto y_of = [&](double speed) {
    return kBottom - speed / (ticks * step) * (kBottom - kTop);
  };

  std::string svg = label(kLeft, kTop - 10, "font-weight='bold'", case_name);
  for (int tick = 0; tick <= ticks; ++tick) {
    svg += concat("<path d='M", kLeft, " ", y_of(tick * step), "H", kRight, "' stroke='#ddd'/>\n");
    svg += label(kLeft - 6, y_of(tick * step) + 4, "text-anchor='end'", concat(tick * step));
  }
  for (auto size = static_cast<int>(first); size <= last; size += last - first > 10 ? 2 : 1) {
    svg += label(x_of(size), kBottom + 18, "text-anchor='middle'", concat("2^", size));
  }
  for (size_t index = 0; index < all.size(); ++index) {
    const char* colour = kColours[index % std::size(kColours)];
    std::string corners;
    for (const auto& [size, speed] : all[index].points) {
      corners += concat(fixed(x_of(size), 1), ",", fixed(y_of(speed), 1), " ");
      svg += concat("<circle cx='", fixed(x_of(size), 1), "' cy='", fixed(y_of(speed), 1),
                    "' r='2.5' fill='", colour, "'/>\n");
    }
    svg += concat("<polyline points='", corners, "' fill='none' stroke-width='2' stroke='", colour,
                  all[index].dashed ? "' stroke-dasharray='5 3'/>\n" : "'/>\n");
    svg += label(kLeft + 8, kTop + 16 + 15 * static_cast<double>(index),
                 concat("fill='", colour, "'").c_str(),
                 (all[index].dashed ? "" : "HotSort ") + all[index].name);
  }
  return svg;
}

}  // namespace

std::string plot_throughput(const std::vector<Measurement>& ours,
                            const std::vector<Measurement>& others, const std::string& device) {
  std::vector<std::string> cases;
  for (const Measurement& row : ours) {
    if (std::count(cases.begin(), cases.end(), row.case_name) == 0) cases.push_back(row.case_name);
  }
  const size_t columns = std::min<size_t>(cases.size(), 2), lines = (cases.size() + 1) / 2;
  std::string svg = concat("<svg xmlns='http://www.w3.org/2000/svg' width='",
                           kPanelWidth * static_cast<double>(columns), "' height='",
                           kTitleHeight + kPanelHeight * static_cast<double>(lines),
                           "' font-family='sans-serif' font-size='12'>\n<rect width='100%' "
                           "height='100%' fill='white'/>\n");
  svg += label(kLeft, 20, "font-size='13'", "Billions of elements a second, by count. " + device);
  for (size_t index = 0; index < cases.size(); ++index) {
    std::vector<Series> all;
    collect(ours, cases[index], false, all);
    collect(others, cases[index], true, all);
    const size_t column = index % 2, line = index / 2;
    svg += concat("<g transform='translate(", kPanelWidth * static_cast<double>(column), " ",
                  kTitleHeight + kPanelHeight * static_cast<double>(line), ")'>\n",
                  draw_panel(cases[index], all), "</g>\n");
  }
  return svg + "</svg>\n";
}

}  // namespace hotsort::tools
