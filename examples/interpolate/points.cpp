#include "points.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace interpolate {
namespace {

using Fields = std::vector<std::string_view>;

constexpr std::string_view separators = ";|,\t ";  // The likeliest first, where a line holds several.
constexpr std::string_view blanks = " \t";
constexpr auto npos = std::string_view::npos;

// Numbers and axis names are ASCII, so other characters need only stay distinct from them.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const unsigned unit = static_cast<unsigned char>(bytes[big_endian ? i : i + 1]) * 256U +
                          static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
    text += unit < 0x80 ? static_cast<char>(unit) : unit == 0x2212 ? '-' : unit == 0xA0 ? ' ' : '?';
  }
  return text;
}

// Undoes what editors and spreadsheets do to plain text.
std::string plain_text(std::string_view bytes) {
  std::string narrowed;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    narrowed = from_utf16(bytes, bytes[0] == '\xFE');
    bytes = narrowed;
  }
  if (bytes.find('\0') != npos) throw std::runtime_error("not a text file; save it as CSV or plain text");
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> spellings{
      {{"\r\n", "\n"}, {"\r", "\n"}, {"\x1A", ""}, {"\xEF\xBB\xBF", ""}, {"\xC2\xA0", " "}, {"\xE2\x88\x92", "-"}}};
  std::string text;
  while (!bytes.empty()) {
    const auto* const found = std::find_if(spellings.begin(), spellings.end(),
                                           [&](const auto& spelling) { return bytes.starts_with(spelling.first); });
    text += found == spellings.end() ? bytes.substr(0, 1) : found->second;
    bytes.remove_prefix(found == spellings.end() ? 1 : found->first.size());
  }
  return text;
}

std::string_view trim(std::string_view text, std::string_view unwanted) {
  const std::size_t first = text.find_first_not_of(unwanted);
  return first == npos ? std::string_view() : text.substr(first, text.find_last_not_of(unwanted) - first + 1);
}

// A space stands for any run of blanks. Empty fields at the end are dropped.
Fields split(std::string_view line, char separator) {
  Fields fields;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size()) {
      quoted ^= line[i] == '"';
      if (quoted || (line[i] != separator && (separator != ' ' || line[i] != '\t'))) continue;
    }
    const std::string_view field = trim(line.substr(start, i - start), " \t\"'");
    if (separator != ' ' || !field.empty()) fields.push_back(field);
    start = i + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

Fields split(std::string_view line) {
  const std::size_t likeliest = separators.find_first_of(trim(line, blanks));
  return split(line, likeliest == npos ? ' ' : separators[likeliest]);
}

std::optional<double> to_number(std::string_view field, bool decimal_comma) {
  std::string digits(field.starts_with('+') && !field.starts_with("+-") ? field.substr(1) : field);
  if (decimal_comma) std::replace(digits.begin(), digits.end(), ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

// Anything that may be a mistyped point must be reported, so a heading has no field that even starts like a number.
bool is_heading(std::string_view line) {
  const Fields fields = split(line);
  return std::none_of(fields.begin(), fields.end(), [](std::string_view field) {
    return field.find_first_of("0123456789+-.([") == 0 || to_number(field, false);
  });
}

// "x", "X", "x (voxels)", "x_index" and "pos.x" all name the x axis.
bool names_axis(std::string_view field, char axis) {
  const auto is_letter = [&](std::size_t i) {
    return i < field.size() && std::isalpha(static_cast<unsigned char>(field[i])) != 0;
  };
  for (std::size_t i = 0; i < field.size(); ++i) {
    const bool alone = (i == 0 || !is_letter(i - 1)) && !is_letter(i + 1);
    if (alone && std::tolower(static_cast<unsigned char>(field[i])) == axis) return true;
  }
  return false;
}

// Which fields of a row are the coordinates.
struct Columns {
  std::vector<std::size_t> wanted;
  std::size_t count = 0;
};

// The columns that a header gives to `axes`, if it gives each its own.
std::optional<Columns> named_columns(std::string_view line, std::string_view axes) {
  if (!is_heading(line)) return std::nullopt;
  const Fields fields = split(line);
  Columns columns{{}, fields.size()};
  for (const char axis : axes) {
    auto found = std::find(fields.begin(), fields.end(), std::string_view(&axis, 1));
    if (found == fields.end()) {
      found = std::find_if(fields.begin(), fields.end(), [&](auto field) { return names_axis(field, axis); });
    }
    const auto column = static_cast<std::size_t>(found - fields.begin());
    if (found == fields.end() || std::count(columns.wanted.begin(), columns.wanted.end(), column) > 0) {
      return std::nullopt;
    }
    columns.wanted.push_back(column);
  }
  return columns;
}

// Appends the row's point, or returns what is wrong with it.
std::optional<std::string> take_point(const Fields& fields, const Columns& columns, std::vector<double>& points) {
  if (fields.size() > columns.count || fields.size() <= *std::ranges::max_element(columns.wanted)) {
    return "expected " + std::to_string(columns.count) + (columns.count == 1 ? " column" : " columns") + ", got " +
           std::to_string(fields.size());
  }
  // Beside a decimal point, a comma could only be grouping digits; in a lone field, it could be parting columns.
  const bool decimal_comma = fields.size() > 1 && std::ranges::none_of(columns.wanted, [&](std::size_t column) {
                               return fields[column].find('.') != npos;
                             });
  std::array<double, 3> point{};
  for (std::size_t i = 0; i < columns.wanted.size(); ++i) {
    const std::optional<double> value = to_number(fields[columns.wanted[i]], decimal_comma);
    if (!value || !std::isfinite(*value)) {
      return "column " + std::to_string(columns.wanted[i] + 1) + " is not a finite number";
    }
    point.at(i) = *value;
  }
  points.insert(points.end(), point.data(), point.data() + columns.wanted.size());
  return std::nullopt;
}

// In "90,25 108,5 60,75" the likeliest separator is the wrong one, so blanks get a try.
void read_row(std::string_view line, std::size_t number, const Columns& columns, std::vector<double>& points) {
  const std::optional<std::string> fault = take_point(split(line), columns, points);
  if (!fault) return;
  const Fields words = split(line, ' ');
  if (words.size() == columns.count && !take_point(words, columns, points)) return;
  constexpr std::size_t shown = 80;
  throw std::runtime_error("line " + std::to_string(number) + ": " + *fault + ": \"" +
                           std::string(line.substr(0, shown)) + (line.size() > shown ? "...\"" : "\""));
}

// A line without its comment, or nothing if only separators are left. "#N/A" is a spreadsheet's bad cell.
std::string_view content(std::string_view line) {
  const std::string_view start = trim(line, blanks);
  for (const std::string_view cell : {"#N/A", "#VALUE!", "#DIV/0!", "#REF!", "#NUM!", "#NAME?"}) {
    if (start.starts_with(cell)) return line;
  }
  line = line.substr(0, start.starts_with('#') ? 0 : std::min(line.find(" #"), line.find("\t# ")));
  return trim(line, ";|,\t \"'").empty() ? std::string_view() : line;
}

struct Layout {
  Columns columns;
  std::size_t first_row = 0;
};

// Whatever stands above a header that names the axes is a title. Without such a header, one heading is let pass.
Layout find_layout(const std::vector<std::string_view>& lines, std::size_t dimensions) {
  const std::string_view axes = std::string_view("zyx").substr(3 - dimensions);
  Layout layout{{{0, 1, 2}, dimensions}};
  layout.columns.wanted.resize(dimensions);
  bool first = true;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = content(lines[i]);
    if (line.empty()) {
      // NumPy writes its header as a comment.
      const auto named = lines[i].starts_with('#') ? named_columns(lines[i].substr(1), axes) : std::nullopt;
      if (first && named && named->count == dimensions) layout.columns = *named;
      continue;
    }
    if (const auto named = named_columns(line, axes)) {
      const std::string_view more = std::string_view("zyx").substr(2 - std::min<std::size_t>(dimensions, 2));
      if (more == axes || !named_columns(line, more)) return {*named, i + 1};
      throw std::runtime_error("line " + std::to_string(i + 1) + " names the axis " + more[0] + ", but the array is " +
                               std::to_string(dimensions) + "-D");
    }
    if (first && is_heading(line)) layout.first_row = i + 1;
    if (to_number(split(line).front(), true) && split(line).size() >= dimensions) break;
    first = false;
  }
  return layout;
}

std::string read_all(std::FILE* file) {
  std::string bytes;
  std::array<char, 4096> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file)) {
    bytes.append(chunk.data(), count);
    if (bytes.size() > max_count) throw std::runtime_error("larger than the limit of 1 GiB");
  }
  if (std::ferror(file) != 0) throw std::runtime_error(std::generic_category().message(errno));
  return bytes;
}

}  // namespace

std::vector<double> parse_points(std::string_view text, std::size_t dimensions) {
  const std::string plain = plain_text(text);
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start < plain.size(); start += lines.back().size() + 1) {
    lines.push_back(std::string_view(plain).substr(start, plain.find('\n', start) - start));
  }

  const auto [columns, first_row] = find_layout(lines, dimensions);
  std::vector<double> points;
  for (std::size_t i = first_row; i < lines.size(); ++i) {
    const std::string_view line = content(lines[i]);
    if (!line.empty()) read_row(line, i + 1, columns, points);
  }
  return points;
}

std::vector<double> read_points(const std::string& path, std::size_t dimensions) {
  try {
    if (path == "-") return parse_points(read_all(stdin), dimensions);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) throw std::runtime_error(std::generic_category().message(errno));
    return parse_points(read_all(file.get()), dimensions);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error((path == "-" ? "standard input" : path) + ": " + error.what());
  }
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
