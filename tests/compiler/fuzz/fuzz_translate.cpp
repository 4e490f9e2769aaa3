// A libFuzzer target for everything that reads a user's source. Any input must give text or a BuildError.

#include <gputools/detail/compiler/preprocess/driver_text.hpp>
#include <gputools/detail/compiler/preprocess/nvcc_dialect.hpp>
#include <gputools/detail/compiler/preprocess/scan.hpp>
#include <gputools/detail/compiler/text/flags.hpp>
#include <gputools/detail/compiler/text/text.hpp>
#include <gputools/detail/compiler/translate.hpp>

#include "fuzz_translate.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace {

template <class Step>
bool succeeds(const Step& step) try {
  step();
  return true;
} catch (const gputools::BuildError&) {
  return false;
}

}  // namespace

bool fuzz::translates(std::string_view bytes) {
  namespace detail = gputools::detail;
  gputools::backend::Source source{.name = "fuzz.cl"};
  if (!succeeds([&] { source.text = detail::clean_source(bytes, source.name); })) return false;
  source.options.headers = {{"self.cl", source.text}, {"header.h", "#ifndef WIDTH\n#define WIDTH 4\n#endif\n"}};
  if (bytes.starts_with("// CL3.0")) source.options.flags = {"-cl-std=CL3.0"};
  detail::Includes includes(source, detail::Includes::Reach::memory);
  const detail::IncludeScan scan(includes);
  const detail::NvccDialect dialect(scan.files);
  for (const detail::ScannedFile& file : scan.files) detail::with_scanned_names(file, dialect.adapt(file));
  succeeds([&] { detail::flatten_for_opencl(source, includes, "cl_khr_fp64"); });
  return succeeds([&] { detail::translate_to_cuda(source, includes); });
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::translates({reinterpret_cast<const char*>(data), size});
  return 0;
}
