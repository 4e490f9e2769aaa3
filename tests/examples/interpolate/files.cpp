#include <png.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "interpolate/nifti.hpp"
#include "interpolate/picture.hpp"
#include "interpolate/points.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace {

using namespace interpolate;
using namespace std::string_literals;
using Floats = std::vector<float>;
using Doubles = std::vector<double>;

std::string gzipped(const std::string& bytes) {
  const support::Shell shell;
  shell.write("plain", bytes);
  return shell.run("gzip <plain").out;
}

// A NIfTI-1 file of 2 x 1 x 3 samples, from 1 to 6, to be changed field by field.
struct Nifti {
  template <typename T = std::uint8_t>
  explicit Nifti(int datatype = 2, T first = 1, bool other_order = false) : swapped(other_order) {
    set<std::int32_t>(0, 348).dims({3, 1, 2}).set(70, static_cast<std::int16_t>(datatype)).set<float>(108, 352);
    set(344, 'n').set(345, '+').set(346, '1');
    for (std::size_t i = 0; i < 6; ++i) set(352 + i * sizeof(T), static_cast<T>(first + static_cast<T>(i)));
  }

  template <typename T>
  Nifti& set(std::size_t offset, T value) {
    auto field = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (swapped) std::ranges::reverse(field);
    bytes.resize(std::max(bytes.size(), offset + field.size()));
    std::ranges::copy(field, &bytes[offset]);
    return *this;
  }

  Nifti& dims(const std::vector<std::int16_t>& lengths) {
    for (std::size_t i = 0; i < lengths.size(); ++i) set(42 + 2 * i, lengths[i]);
    return set(40, static_cast<std::int16_t>(lengths.size()));
  }

  std::string bytes = std::string(352, '\0');
  bool swapped;
};

Volume read(const std::string& bytes) {
  const support::Shell shell;
  shell.write("volume.nii", bytes);
  return read_nifti(shell.folder() / "volume.nii");
}

template <typename T>
void check_type(int datatype, T first) {
  for (const bool swapped : {false, true}) {
    CAPTURE(datatype, swapped);
    const Volume volume = read(Nifti(datatype, first, swapped).bytes);
    CHECK(volume.shape == Shape{2, 1, 3});
    CHECK(volume.samples.front() == static_cast<float>(first));
    CHECK(volume.samples.back() == static_cast<float>(first + 5));
  }
}

}  // namespace

TEST_CASE("NIfTI files of every integer and real type are read in both byte orders") {
  check_type<std::uint8_t>(2, 200);
  check_type<std::int16_t>(4, -300);
  check_type<std::int32_t>(8, -70'000);
  check_type<float>(16, -0.5);
  check_type<double>(64, 0.25);
  check_type<std::int8_t>(256, -100);
  check_type<std::uint16_t>(512, 60'000);
  check_type<std::uint32_t>(768, 4'000'000'000);
  check_type<std::int64_t>(1024, -5'000'000'000);
  check_type<std::uint64_t>(1280, 10'000'000'000'000'000'000U);
}

TEST_CASE("A NIfTI file's scaling, offset, spacing, dimensions and compression are honoured") {
  const Floats plain{1, 2, 3, 4, 5, 6};
  CHECK(read(gzipped(Nifti().bytes)).samples == plain);
  CHECK(read(Nifti().set(112, 2.0F).set(116, -1.0F).bytes).samples == Floats{1, 3, 5, 7, 9, 11});
  CHECK(read(Nifti().set(112, 0.0F).set(116, 7.0F).bytes).samples == plain);
  CHECK(read(Nifti().set(112, NAN).set(116, NAN).bytes).samples == plain);
  CHECK(std::isnan(read(Nifti(16, NAN).bytes).samples.front()));
  CHECK(read(Nifti().set(108, 0.0F).bytes).samples == plain);
  CHECK(read(Nifti().set(108, 384.0F).bytes.substr(0, 352).append(32, 'x').append("\1\2\3\4\5\6")).samples == plain);
  CHECK(read(Nifti().set(80, 0.5F).set(88, -3.0F).bytes).spacing == Doubles{3, 1, 0.5});
  CHECK(read(Nifti().dims({6}).bytes).shape == Shape{6});
  CHECK(read(Nifti().dims({3, 2}).bytes).shape == Shape{2, 3});
  CHECK(read(Nifti().dims({3, 1, 2, 1, 1}).bytes).shape == Shape{2, 1, 3});
}

TEST_CASE("A bad NIfTI file is refused with its name and the cause") {
  const std::string packed = gzipped(Nifti().bytes);
  std::string flipped = packed;
  flipped[flipped.size() - 6] ^= 1;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not a NIfTI file: a header takes 348 bytes, and it has 0"},
      {std::string(400, 'a'), "not a NIfTI file"},
      {Nifti().set(0, 540).bytes, "NIfTI-2 is not supported"},
      {Nifti().set(345, 'i').bytes, "a .hdr and .img pair is not supported"},
      {Nifti().set(344, 0).bytes, "no NIfTI magic: Analyze 7.5"},
      {Nifti(32).bytes, "data type COMPLEX64 is not supported"},
      {Nifti(128).bytes, "data type RGB24 is not supported"},
      {Nifti(99).bytes, "data type 99 is not supported"},
      {Nifti().dims({}).bytes, "dim[0] is 0"},
      {Nifti().dims({3, -1}).bytes, "dim[2] is -1"},
      {Nifti().dims({3, 1, 1, 2}).bytes, "dim[4] is 2, and only 1 to 3 dimensions"},
      {Nifti().dims({30000, 30000, 30000}).bytes, "more than the limit of 2^30 samples"},
      {Nifti().dims({1000, 1000, 1000}).bytes, "it ends after 6 of its 1000000000 samples"},
      {Nifti().set(108, NAN).bytes, "vox_offset is not a position"},
      {Nifti().set(108, 4096.0F).bytes, "it ends before its vox_offset of 4096"},
      {packed.substr(0, packed.size() - 12), "its gzip data is cut short"},
      {flipped, "its gzip data is damaged"}};
  for (const auto& [bytes, cause] : cases) CHECK_THROWS_WITH(read(bytes), ContainsSubstring("volume.nii: " + cause));
  CHECK_THROWS_WITH(read_nifti("none.nii"), ContainsSubstring("none.nii: No such file"));
  CHECK_THROWS_WITH(read_nifti("."), ContainsSubstring("Is a directory"));
}

TEST_CASE("Points are read as people save them") {
  for (const char* text :
       {"1.5 -2 30\n4 5 6\n", "  1.5   -2\t3e1  \n\n\n+4 5. 6", "z\ty\tx\r\n1.5\t-2\t30\r\n\r\n4\t5\t6\r\n",
        "1.5, -2, 30,\r4, 5, 6,\r,,,\r", "\uFEFF\"z\",\"y\",\"x\"\n\"1.5\",\"\u22122\",\"30\"\n4,5,6\n",
        "slice;row;column\n1,5;-2;30\n4;5;6\n", "1,5 -2 30,0\n4\t5,0\t6\n", "1,500;-2;30\n4;5;6\n",
        "# landmarks, as z y x\n1.5 -2 30 # first, best\n#7 8 9\n\t# more\n4 5 6 #second\n",
        "```csv\nX,Y,Z\n30,-2,1.5\n6,5,4\n```\n", "# x y z\n30 -2 1.5\n6 5 4\n", "# x,y,z\n30 -2 1.5\n6 5 4\n",
        "x (mm) y (mm) z (mm)\n30 -2 1.5\n6 5 4\n", "x,y,z\n[px],[px],-\n30,-2,1.5\n6,5,4\n",
        "PosX,PosY,PosZ\n30,-2,1.5\n6,5,4\n", "z-score,X,Y,Z\n7,30,-2,1.5\n8,6,5,4\n",
        "\tx_index\ty_index\tz_index\n\t30\t-2\t1.5\nPoint #2\t6\t5\t4\n",
        "id,x,y,z\n\"#1\",30,-2,1.5\n# 2,7,8,9\n#N/A,6,5,4\n",
        "Landmarks 2024\n\n,z (voxels),y (voxels),x (voxels),name\n0,1.5,-2,30,\"a, b\"\n1,4,5,6,\n"}) {
    CAPTURE(text);
    CHECK(parse_points(text, 3) == Doubles{1.5, -2, 30, 4, 5, 6});
  }
  CHECK(parse_points("\"1,234,567.5\",1\n", 2) == Doubles{1'234'567.5, 1});
  CHECK(parse_points("1.234,5;1\u00A0234,5\n", 2) == Doubles{1234.5, 1234.5});
  CHECK(parse_points("x\n1\n2.5\n", 1) == Doubles{1, 2.5});
  CHECK(parse_points("z y x\n\n", 3).empty());
}

TEST_CASE("A bad or ambiguous line of points is refused with its cause") {
  struct Case {
    const char* text;
    const char* cause;
  };
  for (const Case& bad : {Case{"z y x\r\n1 2 3\r\n\r\n4 5\r\n", "line 4: expected 3 columns, got 2: \"4 5\""},
                          {"1 2 3 4\n", "line 1: expected 3 columns, got 4"},
                          {"1,,2,3\n", "line 1: expected 3 columns, got 4"},
                          {"z y x value\n1 3 4\n", "line 2: expected 4 columns, got 3"},
                          {"1,,3\n", "line 1: column 2 is not a finite number"},
                          {"nan nan nan\n", "line 1: column 1 is not"},
                          {"1 2 3\n1 2 1e999\n", "line 2: column 3 is not"},
                          {"1 2 3\na b c\n", "line 2: column 1 is not"},
                          {"z,y,x\nNA,NA,NA\n", "line 2: column 1 is not"},
                          {"1 2 oops\nz y x\n", "line 1: column 3 is not"},
                          {"1,2,3\n#N/A,2,3\n", "line 2: column 1 is not"},
                          {"1.2,5;2;3\n", "line 1: column 1 is not"},
                          {"one 2 3\n1 2 3\n", "line 1: neither a point nor a header"},
                          {"1mm 2mm 3mm\n", "line 1: neither a point nor a header"},
                          {"some\nprose\n", "line 1: neither a point nor a header"},
                          {"i,j,k\n1,2,3\n", "line 1: neither a point nor a header that names the axes \"z y x\""},
                          {"x,y,value\n1,2,3\n", "line 1: neither a point nor a header"},
                          {"x (mm),x (px),y,z\n1,2,3,4\n", "line 1: two columns name the axis x"},
                          {"# columns: x, y, z\n1 2 3\n", "line 1: this comment may give the order"},
                          {"id,x,y,z\n#1,10,20,30\n", "line 2: may be a comment or a point"},
                          {"1,234;2;3\n1;2.5;3\n", "line 2: the file has both decimal points and decimal commas"},
                          {"1,2,3\n\"1,234\",2,3\n", "line 2: a comma may mark decimals or group thousands"}}) {
    CHECK_THROWS_WITH(parse_points(bad.text, 3), ContainsSubstring(bad.cause));
  }
  CHECK_THROWS_WITH(parse_points("1,5\n", 1), ContainsSubstring("line 1: expected 1 column"));
  CHECK_THROWS_WITH(parse_points("z,y,x\n1,2,3\n", 2), ContainsSubstring("names the axis z"));
  CHECK_THROWS_WITH(read_points("none.csv", 3), ContainsSubstring("none.csv: No such file"));
  CHECK_THROWS_WITH(read_points(".", 3), ContainsSubstring("Is a directory"));
  CHECK_THROWS_WITH(read_points("/dev/zero", 3), ContainsSubstring("not a text file in UTF-8"));
}

TEST_CASE("Narrowing keeps a far-away point's fraction, and its nearest sample") {
  const Floats narrowed =
      narrow_points(Doubles{1e12 + 0.25, -1e12 - 1.75, 2.499999999}, Grid({10}, Boundary::periodic));
  CHECK(narrowed == Floats{0.25, -1.75, std::nextafter(2.5F, 0.0F)});
}

TEST_CASE("The oblique slice passes through the centre, rising in z along y") {
  const Floats points = oblique_slice({{11, 21, 31}, {1, 1, 1}, {}}, 5);
  const auto at = [&](std::size_t row, std::size_t column) { return &points.at(3 * (5 * row + column)); };
  CHECK(Floats(at(2, 2), at(2, 3)) == Floats{5, 10, 15});
  CHECK(at(1, 2)[0] > 5);
  CHECK(at(1, 2)[1] > 10);
  CHECK(std::isnan(at(0, 2)[1]));
  CHECK_THROWS_WITH(oblique_slice({{5}, {1}, {}}, 5), ContainsSubstring("needs 2 or 3 dimensions"));
}

TEST_CASE("A PNG file holds the values from black to white") {
  const std::vector<std::uint8_t> file = encode_png(Floats{-1, 4, 0, NAN, 1, 4}, 3);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  REQUIRE(png_image_begin_read_from_memory(&image, file.data(), file.size()) != 0);
  REQUIRE((image.width == 3 && image.height == 2 && image.format == PNG_FORMAT_GRAY));
  std::vector<std::uint8_t> pixels(6);
  REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
  CHECK(pixels == std::vector<std::uint8_t>{0, 255, 51, 0, 102, 255});
}

TEST_CASE("The example prints one value a line, and a failed run leaves the picture alone") {
  const support::Shell shell;
  shell.write("small.nii.gz", gzipped(Nifti().bytes));
  shell.write("good.csv", "z,y,x\r\n0,0,0.5\r\n1,0,2.25\r\n"s);
  shell.write("bad.csv", "0,0,0\n0,0\n"s);
  shell.write("picture.png", "old"s);
  const auto failed = shell.run("interpolate small.nii.gz --points bad.csv --image picture.png");
  CHECK(failed.status == 1);
  CHECK(failed.out.empty());
  CHECK_THAT(failed.err, ContainsSubstring("bad.csv: line 2: expected 3 columns, got 2"));
  CHECK(shell.read("picture.png") == "old");

  const auto worked =
      shell.run("interpolate small.nii.gz --method 1 --boundary periodic --points - --image picture.png <good.csv");
  INFO(worked.err);
  CHECK(worked.status == 0);
  CHECK(worked.out == "1.5\n5.5\n");
  CHECK(shell.read("picture.png").starts_with("\x89PNG"));
}
