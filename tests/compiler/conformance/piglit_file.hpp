#ifndef GPUTOOLS_TESTS_CONFORMANCE_PIGLIT_FILE_HPP
#define GPUTOOLS_TESTS_CONFORMANCE_PIGLIT_FILE_HPP

// Reads the test files of piglit's OpenCL program tester. It knows no device.

#include "piglit_values.hpp"

#include <array>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace piglit {

/// One `arg_in` or `arg_out`.
struct Argument {
  enum class Kind { value, buffer, image, sampler };

  Kind kind = Kind::value;
  Values values{};
  bool is_null = false;  ///< A buffer given as `NULL`: a null pointer or local memory.
  Tolerance tolerance{};
  std::map<std::string, std::string> properties{};  ///< An image's or a sampler's, such as `image_width`.
};

/// One launch, with what it must give.
struct Case {
  std::string name{};
  std::string kernel{};  ///< Empty if the file is only built.
  bool expect_failure = false;
  std::size_t dimensions = 1;
  std::array<std::size_t, 3> global_size{1, 1, 1};
  std::array<std::size_t, 3> local_size{};  ///< Zeros leave the choice open.
  std::array<std::size_t, 3> global_offset{};
  std::map<std::size_t, Argument> inputs{};
  std::map<std::size_t, Argument> outputs{};
};

struct File {
  std::filesystem::path source_path{};  ///< Empty if the source is in `source_text`.
  std::string source_text{};
  std::string build_options{};
  std::vector<std::string> extensions{};
  std::string device_pattern{};
  int lowest_version = 10;
  int highest_version = 30;
  bool expect_build_failure = false;
  std::vector<Case> cases{};  ///< Never empty.
};

inline std::string read_text(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(in), {}};
}

inline std::string trim(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\r");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") - first + 1);
}

inline std::vector<std::string> split_words(const std::string& text) {
  std::istringstream in(text);
  return {std::istream_iterator<std::string>(in), {}};
}

/// The header's lines, without comments, and joined where one ends in a backslash.
inline std::vector<std::string> logical_lines(const std::string& header) {
  std::vector<std::string> lines(1);
  std::istringstream in(header);
  for (std::string line; std::getline(in, line);) {
    line = trim(line.substr(0, line.find('#')));
    const bool continues = line.ends_with('\\');
    if (continues) line.back() = ' ';
    lines.back() += line;
    if (!continues && !lines.back().empty()) lines.emplace_back();
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

/// Takes the trailing `tolerance` and `name value` pairs off `words`.
inline void take_properties(std::vector<std::string>& words, Argument& argument) {
  argument.tolerance.in_ulps = words.back() == "ulp";
  if (argument.tolerance.in_ulps) words.pop_back();
  while (words.size() >= 4) {
    const std::string& key = words[words.size() - 2];
    if (key == "tolerance") {
      argument.tolerance.amount = std::stod(words.back());
    } else if (key.starts_with("image_") || argument.kind == Argument::Kind::sampler) {
      argument.properties[key] = words.back();
    } else {
      break;
    }
    words.resize(words.size() - 2);
  }
}

inline void read_argument(const std::string& text, std::map<std::size_t, Argument>& arguments) {
  std::vector<std::string> words = split_words(text);
  if (words.size() < 3) throw std::runtime_error("an argument needs an index, a type and a value");
  Argument& argument = arguments[std::stoul(words[0])];
  if (words[1] == "buffer") argument.kind = Argument::Kind::buffer;
  if (words[1] == "image") argument.kind = Argument::Kind::image;
  if (words[1] == "sampler") argument.kind = Argument::Kind::sampler;
  take_properties(words, argument);
  if (argument.kind == Argument::Kind::sampler) return;

  const std::size_t type_at = argument.kind == Argument::Kind::value ? 1 : 2;
  const std::string type = words.at(type_at);
  std::size_t count = 1;
  if (argument.kind == Argument::Kind::buffer) count = std::stoul(type.substr(type.find('[') + 1));
  if (argument.kind == Argument::Kind::image) {
    count = std::stoul(argument.properties.at("image_width")) * std::stoul(argument.properties.at("image_height"));
  }
  words.erase(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(type_at + 1));
  argument.values = Values(type.substr(0, type.find('[')), count);
  argument.is_null = words.at(0) == "NULL" || words[0] == "null";
  if (!argument.is_null) argument.values.assign(words);
}

inline std::array<std::size_t, 3> read_sizes(const std::string& text) {
  std::array<std::size_t, 3> sizes{};
  const std::vector<std::string> words = split_words(text);
  for (std::size_t i = 0; i < words.size() && text != "NULL"; ++i) sizes.at(i) = std::stoul(words[i], nullptr, 0);
  return sizes;
}

inline bool set_case_key(Case& test, const std::string& key, const std::string& value) {
  if (key == "name") {
    test.name = value;
  } else if (key == "kernel_name") {
    test.kernel = value;
  } else if (key == "expect_test_fail") {
    test.expect_failure = value == "true";
  } else if (key == "dimensions") {
    test.dimensions = std::stoul(value);
  } else if (key == "global_size") {
    test.global_size = read_sizes(value);
  } else if (key == "local_size") {
    test.local_size = read_sizes(value);
  } else if (key == "global_offset") {
    test.global_offset = read_sizes(value);
  } else if (key == "arg_in" || key == "arg_out") {
    read_argument(value, key == "arg_in" ? test.inputs : test.outputs);
  } else {
    return false;
  }
  return true;
}

inline void set_file_key(File& file, const std::filesystem::path& path, const std::string& key,
                         const std::string& value) {
  if (key == "build_options") {
    file.build_options = value;
  } else if (key == "program_source_file") {
    file.source_path = path.parent_path() / value;
  } else if (key == "require_device_extensions" || key == "require_platform_extensions") {
    for (const std::string& name : split_words(value)) file.extensions.push_back(name);
  } else if (key == "device_regex" || key == "platform_regex") {
    file.device_pattern = value;
  } else if (key == "clc_version_min") {
    file.lowest_version = std::stoi(value);
  } else if (key == "clc_version_max") {
    file.highest_version = std::stoi(value);
  } else if (key == "expect_build_fail") {
    file.expect_build_failure = value == "true";
  } else if (key != "need_image_support") {
    throw std::runtime_error("unknown key " + key);
  }
}

/// Reads a `.cl` or `.program_test` file. A `.cl` file with no header has one case, which only builds it.
inline File read_file(const std::filesystem::path& path) {
  File file;
  std::string header = read_text(path);
  if (path.extension() == ".program_test") {
    const std::string marker = "\n[program source]";
    if (const std::size_t at = header.find(marker); at != std::string::npos) {
      file.source_text = header.substr(at + marker.size());
      header.resize(at);
    }
  } else {
    file.source_path = path;
    const std::size_t start = header.find("/*!");
    const std::size_t end = header.find("!*/", start);
    header = end == std::string::npos ? "" : header.substr(start + 3, end - start - 3);
    if (header.find("[config]") == std::string::npos) header.clear();
  }

  Case defaults;
  for (const std::string& line : logical_lines(header)) {
    if (line == "[test]") file.cases.push_back(defaults);
    if (line == "[test]" || line == "[config]") continue;
    try {
      const std::size_t colon = line.find(':');
      if (colon == std::string::npos) throw std::runtime_error("expected key: value");
      const std::string key = trim(line.substr(0, colon));
      const std::string value = trim(line.substr(colon + 1));
      Case& test = file.cases.empty() ? defaults : file.cases.back();
      if (!set_case_key(test, key, value)) set_file_key(file, path, key, value);
    } catch (const std::exception& error) {
      throw std::runtime_error("cannot read \"" + line.substr(0, 60) + "\": " + error.what());
    }
  }
  if (file.cases.empty()) file.cases.push_back({.name = "build"});
  return file;
}

}  // namespace piglit

#endif
