// Pages that need no network and run no script: HTML with plots in SVG. All text is escaped here.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/reports/common.hpp"

namespace jdmix {

struct Point {
  double x;
  double y;
};

struct Axis {
  std::string label;
  bool is_logarithmic = false;
};

/// Takes its ranges from what is drawn. Each `series` has a colour, and an entry in the legend if it is named.
class Plot {
 public:
  Plot(std::string title, Axis x, Axis y) : title_(std::move(title)), x_(std::move(x)), y_(std::move(y)) {}

  void line(std::vector<Point> points, u32 series, std::string name = {});
  void dots(std::vector<Point> points, u32 series, std::string name = {});
  /// Fills the inside of an outline.
  void area(std::vector<Point> outline, u32 series, std::string name = {});
  /// Dashed lines across the whole plot.
  void horizontal_rule(double y, std::string name);
  void vertical_rule(double x, std::string name);

  [[nodiscard]] std::string html() const;

 private:
  enum class Kind : u8 { kLine, kDots, kArea, kRule };
  struct Mark {
    Kind kind;
    std::vector<Point> points;
    u32 series;
    std::string name;
  };

  std::string title_;
  Axis x_;
  Axis y_;
  std::vector<Mark> marks_;
};

class Page {
 public:
  Page(std::string_view title, std::string_view subject);

  void heading(std::string_view text);
  void paragraph(std::string_view text, bool stands_out = false);
  void table(const Table& rows);
  void plots(std::span<const Plot> all);

  /// Ends with the JDM as a heat map, and the command that makes the page again.
  [[nodiscard]] std::string finish(const Jdm& jdm, const Plan& plan, std::string_view command);

 private:
  std::string html_;
};

std::string escaped(std::string_view text);

}  // namespace jdmix
