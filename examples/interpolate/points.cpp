#include "points.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "../common/text_file.hpp"

namespace interpolate {
namespace {

using examples::Line;
using Cells = std::vector<std::string_view>;

constexpr auto npos = std::string_view::npos;
constexpr std::string_view axis_letters = "zyx";

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view trim(std::string_view text, std::string_view unwanted = " \t\"'") {
  const std::size_t first = text.find_first_not_of(unwanted);
  return first == npos ? std::string_view() : text.substr(first, text.find_last_not_of(unwanted) - first + 1);
}

// A line's cells, without the empty ones at its end. A space stands for any run of blanks. A comment starts at a `#`
// that has a blank on both sides, or a blank and `width` cells before it.
Cells split(std::string_view line, char separator, std::size_t width = npos) {
  Cells cells;
  bool quoted = false;
  bool ended = false;
  for (std::size_t start = 0, i = 0; !ended; ++i) {
    const std::string_view rest = line.substr(i);
    const bool blank = rest.starts_with(' ') || rest.starts_with('\t');
    quoted ^= rest.starts_with('"');
    ended = rest.empty() || (blank && !quoted && rest.substr(1).starts_with(cells.size() + 1 < width ? "# " : "#"));
    if (!ended && (quoted || !(separator == ' ' ? blank : rest[0] == separator))) continue;
    const std::string_view cell = trim(line.substr(start, i - start));
    if (separator != ' ' || !cell.empty()) cells.push_back(cell);
    start = i + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

// The first of `separators` that a line holds before any comment, or else blanks.
char separator_of(std::string_view line, std::string_view separators) {
  const std::size_t first = separators.find_first_of(line.substr(0, line.find(" # ")));
  return first == npos ? ' ' : separators[first];
}

// In a row of numbers alone, commas are decimal marks if blanks stand between them: "90,25 108,5".
char separator_of_numbers(std::string_view line, std::size_t width) {
  const char separator = separator_of(line, ";|,");
  const auto holds_blank = [](std::string_view cell) { return cell.find_first_of(" \t") != npos; };
  const bool by_blanks = separator == ',' && std::ranges::any_of(split(line, ',', width), holds_blank);
  return by_blanks && split(line, ' ', width).size() == width ? ' ' : separator;
}

// The last point or comma is the decimal mark. Before it, the other mark or a no-break space may group thousands.
std::optional<double> to_number(std::string_view cell) {
  std::string digits(cell.starts_with('+') && !cell.starts_with("+-") ? cell.substr(1) : cell);
  if (digits.starts_with("\u2212")) digits.replace(0, 3, 1, '-');
  if (const std::size_t mark = digits.find_last_of(".,"); mark != npos) {
    for (const std::string_view group : {digits[mark] == '.' ? "," : ".", "\u00A0", "\u202F"}) {
      for (std::size_t end = digits.find_last_of(".,"); end > 3 + group.size(); end -= 3 + group.size()) {
        if (digits.compare(end - 3 - group.size(), group.size(), group) != 0) break;
        digits.erase(end - 3 - group.size(), group.size());
      }
    }
    digits[digits.find_last_of(".,")] = '.';
  }
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
}

// A column's name in small letters, without punctuation, and without a unit in brackets after it.
std::string plain_name(std::string_view cell) {
  std::string name;
  for (const char c : cell.substr(0, cell.find_first_of("([", 1))) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0) name += static_cast<char>(std::tolower(byte));
  }
  return name;
}

// The columns that name an axis: those with its letter alone, or else those such as `PosX`, `x_index` and `column`.
std::vector<std::size_t> columns_of(char axis, const Cells& header) {
  std::vector<std::size_t> alone;
  std::vector<std::size_t> in_words;
  for (std::size_t i = 0; i < header.size(); ++i) {
    const std::string name = plain_name(header[i]);
    const auto is_word = [&](std::size_t from) {
      return is_one_of(name.substr(from, name.size() - 1),
                       {"pos", "position", "coord", "coordinate", "index", "voxel"});
    };
    if (name == std::string(1, axis)) alone.push_back(i);
    if ((name.starts_with(axis) && is_word(1)) || (name.ends_with(axis) && is_word(0)) ||
        name == (axis == 'z'   ? "slice"
                 : axis == 'y' ? "row"
                               : "column")) {
      in_words.push_back(i);
    }
  }
  return alone.empty() ? in_words : alone;
}

struct Layout {
  std::vector<std::size_t> columns;  // Where a row has its coordinates, slowest axis first.
  std::size_t width = 0;             // How many columns there are in all.
  char separator = ' ';              // What parts them, if some are not coordinates.
  std::size_t first_row = 0;
};

// The layout that a line gives as a header, if it names every axis of the array.
std::optional<Layout> read_header(const Line& line, std::string_view text, std::size_t dimensions) {
  Layout layout{.columns = {}, .separator = separator_of(text, ";|\t,")};
  Cells cells = split(text, layout.separator);
  // A unit in brackets belongs to the name before it.
  if (layout.separator == ' ')
    std::erase_if(cells, [](auto cell) { return trim(cell, "()[]").size() + 2 == cell.size(); });
  layout.width = cells.size();
  const std::string_view axes = axis_letters.substr(3 - dimensions);
  if (std::ranges::any_of(axes, [&](char axis) { return columns_of(axis, cells).empty(); })) return std::nullopt;
  for (const char axis : axis_letters) {
    const std::vector<std::size_t> found = columns_of(axis, cells);
    if (found.size() > 1) throw line.error(std::string("two columns name the axis ") + axis + "; rename one");
    if (!found.empty() && axes.find(axis) == npos) {
      throw line.error(std::string("names the axis ") + axis + ", but the array is " + std::to_string(dimensions) +
                       "-D");
    }
    if (!found.empty()) layout.columns.push_back(found.front());
  }
  return layout;
}

// A spreadsheet's bad cell is no comment.
bool is_comment(std::string_view line) {
  return line.starts_with('#') && !is_one_of(line.substr(0, line.find_first_of(";|,\t ")),
                                             {"#N/A", "#VALUE!", "#DIV/0!", "#REF!", "#NUM!", "#NAME?"});
}

// Any text may stand above a header. Without a header, only comments may stand above the points.
Layout find_layout(std::span<const Line> lines, std::size_t dimensions) {
  std::size_t above = 0;
  for (; above < lines.size(); ++above) {
    const std::string_view text = lines[above].text;
    if (is_comment(text)) continue;
    if (std::optional<Layout> layout = read_header(lines[above], text, dimensions)) {
      layout->first_row = above + 1;
      return *layout;
    }
    if (to_number(trim(text.substr(0, text.find_first_of(";|,\t "))))) break;
  }

  Layout layout{.columns = {0, 1, 2}, .width = dimensions, .first_row = above};
  layout.columns.resize(dimensions);
  for (const Line& line : lines.first(above)) {
    if (!is_comment(line.text)) {
      throw line.error("neither a point nor a header that names the axes \"" +
                       std::string(std::string_view("z y x").substr(6 - 2 * dimensions)) +
                       "\"; name the columns so, or make the line a comment with \"# \"");
    }
    // NumPy writes its header as a comment.
    std::string words(line.text.substr(1));
    std::ranges::replace_if(
        words, [](char c) { return std::string_view(";|,\t").find(c) != npos; }, ' ');
    const std::optional<Layout> named = read_header(line, words, dimensions);
    if (named && named->width == dimensions) {
      layout.columns = named->columns;
    } else if (named && !std::ranges::is_sorted(named->columns)) {
      throw line.error("this comment may give the order of the columns; put a header above the points");
    }
  }
  return layout;
}

// Holds a file to one decimal `mark`. Semicolons go with decimal commas; elsewhere "1,234" may be a thousand.
void check_mark(const Line& line, std::string_view number, char separator, char& mark) {
  const std::size_t at = number.find_last_of(".,");
  if (at == npos) return;
  if (mark != 0 && mark != number[at]) throw line.error("the file has both decimal points and decimal commas");
  mark = number[at];
  if (mark == ',' && separator != ';' && number.size() == at + 4) {
    throw line.error("a comma may mark decimals or group thousands; use decimal points, or semicolons between columns");
  }
}

bool is_unit(std::string_view cell) {
  return cell.empty() || cell == "-" ||
         is_one_of(plain_name(cell), {"mm", "px", "pixel", "pixels", "voxel", "voxels", "index"});
}

}  // namespace

std::vector<double> parse_points(std::string_view text, std::size_t dimensions) {
  std::vector<Line> lines;
  examples::for_each_line(text, [&](const Line& line) {
    if (trim(line.text, ";|,\t \"'\x1A").empty() || line.text.starts_with("```")) return;
    const std::string_view bare = trim(line.text, " ");
    lines.push_back({trim(bare, " \t").starts_with("# ") ? trim(bare, " \t") : bare, line.number});
  });
  const auto [columns, width, header_separator, first_row] = find_layout(lines, dimensions);

  std::vector<double> points;
  char mark = 0;
  for (std::size_t row = first_row; row < lines.size(); ++row) {
    const Line& line = lines[row];
    const char separator = width == dimensions ? separator_of_numbers(line.text, width) : header_separator;
    const Cells cells = split(line.text, separator, width);
    // Other separators than blanks show which cells are empty.
    const std::size_t least = separator == ' ' ? width : std::ranges::max(columns) + 1;
    const bool fits = cells.size() >= least && cells.size() <= width;
    if (is_comment(line.text)) {
      if (!fits || line.text.starts_with("# ") || std::ranges::min(columns) == 0) continue;
      throw line.error("may be a comment or a point; put a space after the #, or the label in quotes");
    }
    if (!fits) {
      throw line.error("expected " + std::to_string(width) + (width == 1 ? " column" : " columns") + ", got " +
                       std::to_string(cells.size()));
    }
    if (row == first_row && std::ranges::all_of(cells, is_unit)) continue;
    for (const std::size_t column : columns) {
      const std::optional<double> value = to_number(cells[column]);
      if (!value || !std::isfinite(*value)) {
        throw line.error("column " + std::to_string(column + 1) + " is not a finite number");
      }
      check_mark(line, cells[column], separator, mark);
      points.push_back(*value);
    }
  }
  return points;
}

std::vector<double> read_points(const std::string& path, std::size_t dimensions) {
  return examples::parse_file(path, 1, [&](std::string_view text) { return parse_points(text, dimensions); });
}

std::vector<float> narrow_points(std::span<const double> points, const Grid& grid) {
  const auto axes = std::span(grid.axes).last(static_cast<std::size_t>(grid.dimensions));
  std::vector<float> narrowed(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double near = std::fmod(points[i], axes[i % axes.size()].period);
    const auto rounded = static_cast<float>(near);
    // Rounding up to a half would change which sample is the nearest.
    const bool reached_half = rounded > near && rounded - std::floor(rounded) == 0.5F;
    narrowed[i] = reached_half ? std::nextafter(rounded, std::floor(rounded)) : rounded;
  }
  return narrowed;
}

}  // namespace interpolate
