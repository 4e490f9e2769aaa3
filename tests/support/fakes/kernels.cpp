#include "kernels.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>

#include "core.hpp"

namespace fakes {
namespace {

constexpr std::string_view prefix = "gputools_kernel_";
constexpr std::array<KnownKernel, 7> kernels{{{"add", "nrrw"},
                                              {"answer", "w"},
                                              {"crash", "w"},
                                              {"heavy", "w", heavy_group_limit},
                                              {"scratch", "ll"},
                                              {"look_up", "cw"},
                                              {"first_pixel", "isw"}}};

/// Whether `symbol` is defined in a source or in PTX, or has a section in a cubin.
bool names(std::string_view text, const std::string& symbol) {
  for (std::size_t at = text.find(symbol); at != std::string_view::npos; at = text.find(symbol, at + 1)) {
    const std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + symbol.size(), 1);
    if (before.ends_with(".nv.info.") ? after[0] == '\0' : before.ends_with(' ') && after == "(") return true;
  }
  return false;
}

std::uint32_t* words(const Region& region, std::size_t count) {
  return static_cast<std::uint32_t*>(static_cast<void*>(region.part(0, count * 4).bytes.data()));
}

}  // namespace

const KnownKernel& known_kernel(std::string_view symbol) {
  if (symbol.starts_with(prefix)) symbol.remove_prefix(prefix.size());
  const auto* found = std::find_if(kernels.begin(), kernels.end(), [&](const auto& one) { return one.name == symbol; });
  demand(found != kernels.end(), "a kernel must be one of kernels.hpp");
  return *found;
}

Code read_code(std::string_view text) {
  Code code;
  for (const KnownKernel& kernel : kernels) {
    for (const std::string& symbol : {std::string(prefix).append(kernel.name), std::string(kernel.name)}) {
      if (!names(text, symbol)) continue;
      code.symbols.push_back(symbol);
      break;
    }
  }
  const std::string start = std::to_string(first_answer / 1000);
  for (std::size_t at = text.find(start); at != std::string_view::npos; at = text.find(start, at + 1)) {
    const std::string_view digits = text.substr(at, text.find_first_not_of("0123456789", at) - at);
    if (digits.size() != start.size() + 3 || (at > 0 && std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0)) {
      continue;
    }
    code.answer = static_cast<std::uint32_t>(std::stoul(std::string(digits)));
    break;
  }
  return code;
}

std::string write_code(const Code& code, std::string_view body) {
  std::string text = "// " + std::to_string(code.answer) + '\n';
  for (const std::string& symbol : code.symbols) text.append(".entry " + symbol + "() { ").append(body).append(" }\n");
  return text;
}

std::string fake_cubin(const Code& code, int architecture) {
  std::string body = ' ' + std::to_string(code.answer) + ' ';
  for (const std::string& symbol : code.symbols) body += ".nv.info." + symbol + '\0';
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG "\2\1", SELFMAG + 2);
  header.e_machine = EM_CUDA;
  header.e_flags = static_cast<Elf64_Word>(architecture);
  header.e_shoff = sizeof header + body.size();
  header.e_shentsize = sizeof(Elf64_Shdr);
  header.e_shnum = 1;
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + body +
         std::string(sizeof(Elf64_Shdr), '\0');
}

void note_compilation() {
  ++machine().compilations;
  if (machine().on_compile) machine().on_compile();
}

Work launch_work(const Launch& launch, std::uint32_t answer, std::uint32_t number, std::vector<Region> memory) {
  return {std::move(memory), [=](const std::vector<Region>& regions) {
            machine().launches.push_back(launch);
            if (launch.kernel == "crash") machine().lost = true;
            if (launch.kernel == "heavy") *words(regions[0], 1) = 1;
            if (launch.kernel == "answer") *words(regions[0], 1) = answer;
            if (launch.kernel == "first_pixel" || launch.kernel == "look_up")
              *words(regions[1], 1) = *words(regions[0], 1);
            if (launch.kernel != "add") return;
            const std::size_t count = std::min<std::size_t>(number, launch.groups[0] * launch.group_size[0]);
            const std::uint32_t* a = words(regions[0], count);
            const std::uint32_t* b = words(regions[1], count);
            std::uint32_t* sum = words(regions[2], count);
            for (std::size_t i = 0; i < count; ++i) sum[i] = a[i] + b[i];
          }};
}

}  // namespace fakes
