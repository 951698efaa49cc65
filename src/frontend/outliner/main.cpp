// The outliner: sycl-outliner VERSION RESULT SOURCE STEM [FLAG...], which only the generator runs.
// It writes a sycl::Outline to RESULT, or else prints the source's errors and writes nothing.
// With --opencl for STEM, SOURCE is C++ for OpenCL, and it writes a sycl::Printed.
//
// The stages, each a folder that includes only those above it:
//
//   parse     Clang's parse for the device, and the kernels in it
//   identity  how the host's compiler knows each kernel, and what it must confirm
//   rewrite   the copy of the source that both compilers read alike
//   device    each kernel as a function of LLVM's IR, for the printer
#include "frontend/outliner/outline_kernels.hpp"
#include "frontend/outliner/print_opencl.hpp"
#include "frontend/outliner/rewrite/copies.hpp"
#include "frontend/outliner/rewrite/sites.hpp"
#include "sycl/transfer.hpp"

#include <clang/Basic/Stack.h>

#include <filesystem>
#include <fstream>

namespace kernelbind::outliner {
namespace {

std::optional<sycl::Outline> outline_source(const std::string &source,
                                            const std::filesystem::path &stem,
                                            const std::vector<std::string> &flags) {
  const std::string name = stem.filename().string();
  sycl::Outline outline;
  bool is_rewritten = false, is_outlined = false;
  const auto finish = [&](Unit &unit) { is_outlined = outline_kernels(unit, name, outline); };
  const bool is_valid = parse_for_device(source, flags, {}, [&](Unit &unit) {
    Edits edits(unit);
    mark_sites(unit, find_kernels(unit), edits);
    is_rewritten = !edits.files().empty();
    outline.sources = copy_files(unit, edits, name);
    outline.dependencies = files_read(unit);
    if (!is_rewritten && !unit.has_errors())
      finish(unit);
  });
  if (is_valid && is_rewritten) {
    std::vector<sycl::File> copies = outline.sources;
    for (sycl::File &copy : copies)
      copy.name = (stem.parent_path() / copy.name).string();
    bool is_parsed = false;
    parse_for_device(copies.front().name, flags, copies, [&](Unit &unit) {
      is_parsed = true;
      finish(unit);
    });
    if (!is_parsed)
      llvm::errs() << "kernelbind: note: these errors are in the copy of " << source
                   << " in which each lambda of a kernel lists its captures\n";
  }
  return is_outlined ? std::optional(std::move(outline)) : std::nullopt;
}

int fail(const llvm::Twine &message) {
  llvm::errs() << "kernelbind: error: " << message << '\n';
  return 1;
}

} // namespace
} // namespace kernelbind::outliner

int main(int argc, char **argv) {
  using namespace kernelbind::outliner;
  clang::noteBottomOfStack();
  const std::vector<std::string> words(argv, argv + argc);
  if (words.size() < 5 || words[1] != KERNELBIND_VERSION)
    return fail("this program serves `kernelbind sycl` of release " KERNELBIND_VERSION " alone");
  if (!std::filesystem::exists(KERNELBIND_CLANG_RESOURCES "/include/stddef.h"))
    return fail("SYCL sources need Clang's own headers in " KERNELBIND_CLANG_RESOURCES
                ". On Debian and Ubuntu, install " KERNELBIND_CLANG_HEADERS_PACKAGE);
  const auto write = [&](auto &&result) {
    std::ofstream out(words[2], std::ios::binary);
    kernelbind::sycl::write_value(out, result);
    return out.flush() ? 0 : fail("cannot write " + words[2]);
  };
  const std::vector<std::string> flags(words.begin() + 5, words.end());
  if (words[4] == "--opencl")
    return write(print_opencl(words[3], flags));
  auto outline = outline_source(words[3], words[4], flags);
  return outline ? write(*outline) : 0;
}
