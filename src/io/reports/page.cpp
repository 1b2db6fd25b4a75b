#include "io/reports/page.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

namespace jdmix {
namespace {

constexpr std::string_view kStyle = R"(
body{font:15px/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:72rem;margin:1.5rem auto;padding:0 1rem}
h1{font-size:1.5rem;overflow-wrap:anywhere} h2{font-size:1.15rem;margin-top:1.8rem}
.scroll{overflow-x:auto} table{border-collapse:collapse;font-variant-numeric:tabular-nums}
th,td{padding:.2rem .8rem;text-align:right;border-bottom:1px solid #ddd} th:first-child,td:first-child{text-align:left}
.notice{padding:.6rem 1rem;background:#f1f4f8;border-left:4px solid #0072b2;font-weight:600}
pre{background:#f5f5f5;padding:.7rem;white-space:pre-wrap;overflow-wrap:anywhere}
.plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(21rem,100%),1fr));gap:1.2rem}
figure{margin:0} figcaption{font-weight:600} .map{max-width:28rem}
svg text{font-size:12px;text-anchor:middle;fill:#444} svg .end{text-anchor:end}
.grid{stroke:#e6e6e6} .area{fill:currentColor;opacity:.3}
.line,.rule,.dots{fill:none;stroke:currentColor;stroke-width:2} .rule{stroke-dasharray:5 4}
.dots{stroke-width:5;stroke-linecap:round}
.legend{font-size:13px} .legend span{white-space:nowrap;margin-right:.5rem}
.legend i{display:inline-block;width:.7rem;height:.7rem;margin-right:.3rem}
)";

/// Classes in the order of their degrees, pooled if there are too many to see.
std::string heat_map(const Jdm& jdm) {
  constexpr usize kMostBins = 64;
  constexpr double kMargin = 50, kSide = 320;
  const usize classes = jdm.classes().size();
  const usize bins = std::min(classes, kMostBins);
  std::vector<double> edges(bins * bins);
  for (const Block& block : jdm.blocks()) {
    const usize a = block.a * bins / classes;
    const usize b = block.b * bins / classes;
    edges[b * bins + a] = edges[a * bins + b] += block.edges;
  }
  const double most = edges.empty() ? 0 : std::ranges::max(edges);
  const double size = kSide / static_cast<double>(std::max<usize>(bins, 1));
  const auto left_of = [&](usize bin) { return kMargin + size * static_cast<double>(bin); };
  const auto top_of = [&](usize bin) { return 5 + kSide - size * static_cast<double>(bin + 1); };
  std::string svg =
      fmt::format(R"(<rect x="{0}" y="5" width="{1}" height="{1}" fill="none" stroke="#ccc"/>)", kMargin, kSide);
  for (usize at = 0; at < edges.size(); ++at) {
    if (edges[at] == 0) continue;
    svg += fmt::format(
        R"(<rect x="{0:.1f}" y="{1:.1f}" width="{2:.1f}" height="{2:.1f}" fill="#08306b" opacity="{3:.2f}"/>)",
        left_of(at % bins), top_of(at / bins), size, std::log1p(edges[at]) / std::log1p(most));
  }
  for (usize bin = 0; bin < bins; bin += ceil_div<usize>(bins, 8)) {
    svg += fmt::format(
        R"(<text x="{1:.1f}" y="340">{0}</text><text class="end" x="45" y="{2:.1f}" dy="4">{0}</text>)",
        jdm.classes()[ceil_div(bin * classes, bins)].degree, left_of(bin) + size / 2, top_of(bin) + size / 2);
  }
  return fmt::format(
      R"svg(<figure class="map"><svg role="img" aria-label="heat map of the JDM" viewBox="0 0 385 362">{})svg"
      R"svg(<text x="210" y="357">degree</text><text transform="translate(11 165) rotate(-90)">degree</text></svg>)svg"
      R"(<div class="legend">White is no edge and the darkest is {:.0f}, on a logarithmic scale.{}</div></figure>)",
      svg, most, bins < classes ? " Neighbouring classes are pooled." : "");
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  // A file's name need not be UTF-8; the conversion drops what is not.
  for (const char letter : boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size())) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    safe += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return safe;
}

Page::Page(std::string_view title, std::string_view subject)
    : html_(fmt::format(
          R"(<!doctype html><html lang="en"><head><meta charset="utf-8">)"
          R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">)"
          R"(<meta name="viewport" content="width=device-width,initial-scale=1">)"
          "<title>{0} {1}</title><style>{2}</style></head><body><h1>{0} {1}</h1>\n",
          escaped(title), escaped(subject), kStyle)) {}

void Page::heading(std::string_view text) { html_ += fmt::format("<h2>{}</h2>\n", escaped(text)); }

void Page::paragraph(std::string_view text, bool stands_out) {
  html_ += fmt::format("<p{}>{}</p>\n", stands_out ? R"( class="notice")" : "", escaped(text));
}

void Page::table(const Table& rows) {
  html_ += R"(<div class="scroll"><table>)";
  for (const auto& row : rows) {
    html_ += "<tr>";
    for (const std::string& text : row)
      html_ += fmt::format("<{0}>{1}</{0}>", &row == &rows.front() ? "th" : "td", escaped(text));
    html_ += "</tr>";
  }
  html_ += "</table></div>\n";
}

void Page::plots(std::span<const Plot> all) {
  html_ += R"(<div class="plots">)";
  for (const Plot& plot : all) html_ += plot.html() + "\n";
  html_ += "</div>\n";
}

std::string Page::finish(const Jdm& jdm, const Plan& plan, std::string_view command) {
  if (plan.model == Model::kJdm && !jdm.is_directed()) {
    heading("Joint degree matrix");
    html_ += heat_map(jdm);
  }
  heading("To make this page again");
  return html_ + fmt::format("<pre>{}</pre><p>jdmix {}</p></body></html>\n", escaped(command), version());
}

}  // namespace jdmix
