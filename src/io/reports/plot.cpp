#include <algorithm>
#include <array>
#include <limits>

#include "io/reports/page.hpp"

namespace jdmix {
namespace {

// Okabe and Ito's colours, which colour-blind readers can tell apart. The last is for rules.
constexpr std::array kColors{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"};
constexpr u32 kRuleSeries = kColors.size() - 1;
constexpr double kLeft = 80, kRight = 425, kTop = 10, kBottom = 220;
constexpr double kAcross = std::numeric_limits<double>::quiet_NaN();

/// From data to pixels, along one axis.
class Scale {
 public:
  Scale(const Axis& axis, double from, double to) : is_logarithmic_(axis.is_logarithmic), from_(from), to_(to) {}

  void include(double value) {
    if (!std::isfinite(straightened(value))) return;
    low_ = std::min(low_, straightened(value));
    high_ = std::max(high_, straightened(value));
  }

  void pad() {
    if (low_ > high_) low_ = high_ = 0;
    const double margin =
        high_ - low_ > 1e-9 * std::abs(high_) ? (high_ - low_) / 25 : std::max(std::abs(high_) / 10, 0.5);
    low_ -= margin;
    high_ += margin;
  }

  /// NaN stands for the axis's start or its end.
  [[nodiscard]] double pixel(double value, bool is_end = false) const {
    if (std::isnan(value)) return is_end ? to_ : from_;
    return from_ + (to_ - from_) * (std::clamp(straightened(value), low_, high_) - low_) / (high_ - low_);
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    if (is_logarithmic_ && high_ - low_ > 0.5 && high_ - low_ < 2.5) {
      for (int power = static_cast<int>(std::floor(low_)); power <= high_; ++power) {
        for (const double lead : {1, 2, 5}) values.push_back(lead * std::pow(10, power));
      }
      std::erase_if(values, [&](double value) { return std::log10(value) < low_ || std::log10(value) > high_; });
      return values;
    }
    const double rough = (high_ - low_) / 5;
    double step = std::pow(10, std::floor(std::log10(rough)));
    step *= rough > 5 * step ? 10 : rough > 2 * step ? 5 : rough > step ? 2 : 1;
    if (is_logarithmic_ && high_ - low_ >= 1) step = std::ceil(step);
    for (auto count = static_cast<std::int64_t>(std::ceil(low_ / step));
         static_cast<double>(count) * step <= high_; ++count) {
      const double at = static_cast<double>(count) * step;
      values.push_back(is_logarithmic_ ? std::pow(10, at) : at);
    }
    return values;
  }

 private:
  [[nodiscard]] double straightened(double value) const { return is_logarithmic_ ? std::log10(value) : value; }

  bool is_logarithmic_;
  double from_, to_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
};

std::string tick_label(double value) {
  return fmt::format("{:.{}g}", value, std::abs(value) >= 1e4 && std::abs(value) < 1e7 ? 7 : 4);
}

}  // namespace

void Plot::line(std::vector<Point> points, u32 series, std::string name) {
  marks_.push_back({Kind::kLine, std::move(points), series, std::move(name)});
}
void Plot::dots(std::vector<Point> points, u32 series, std::string name) {
  marks_.push_back({Kind::kDots, std::move(points), series, std::move(name)});
}
void Plot::area(std::vector<Point> outline, u32 series, std::string name) {
  marks_.push_back({Kind::kArea, std::move(outline), series, std::move(name)});
}
void Plot::horizontal_rule(double y, std::string name) {
  marks_.push_back({Kind::kRule, {{kAcross, y}, {kAcross, y}}, kRuleSeries, std::move(name)});
}
void Plot::vertical_rule(double x, std::string name) {
  marks_.push_back({Kind::kRule, {{x, kAcross}, {x, kAcross}}, 1, std::move(name)});
}

std::string Plot::html() const {
  Scale x(x_, kLeft, kRight);
  Scale y(y_, kBottom, kTop);
  for (const Mark& mark : marks_) {
    for (const Point& point : mark.points) {
      x.include(point.x);
      y.include(point.y);
    }
  }
  x.pad();
  y.pad();
  std::string svg;
  for (const double tick : x.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}">{4}</text>)",
                       x.pixel(tick), kTop, kBottom, kBottom + 15, tick_label(tick));
  }
  for (const double tick : y.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{1} {0:.1f}H{2}"/><text class="end" x="{3}" y="{0:.1f}" dy="4">{4}</text>)",
        y.pixel(tick), kLeft, kRight, kLeft - 5, tick_label(tick));
  }
  std::string legend;
  for (const Mark& mark : marks_) {
    const char* color = kColors.at(mark.series);
    std::string path;
    for (const Point& point : mark.points) {
      const bool is_later = !path.empty();
      path += fmt::format("{}{:.1f} {:.1f}{}", is_later && mark.kind != Kind::kDots ? 'L' : 'M',
                          x.pixel(point.x, is_later), y.pixel(point.y, is_later),
                          mark.kind == Kind::kDots ? "h0" : "");
    }
    constexpr std::array kStyles{"line", "dots", "area", "rule"};
    svg += fmt::format(R"(<path class="{}" color="{}" d="{}"/>)", kStyles.at(static_cast<usize>(mark.kind)), color,
                       path);
    if (!mark.name.empty())
      legend += fmt::format(R"(<span><i style="background:{}"></i>{}</span> )", color, escaped(mark.name));
  }
  return fmt::format(
      R"svg(<figure><figcaption>{0}</figcaption><svg role="img" aria-label="{0}" viewBox="0 0 450 258">{1})svg"
      R"svg(<text x="252" y="253">{2}</text><text transform="translate(11 115) rotate(-90)">{3}</text></svg>)svg"
      R"(<div class="legend">{4}</div></figure>)",
      escaped(title_), svg, escaped(x_.label), escaped(y_.label), legend);
}

}  // namespace jdmix
