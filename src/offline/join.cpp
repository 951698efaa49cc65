#include "offline/join.hpp"

#include "frontend/parse.hpp"
#include "ir/digests.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <map>

namespace kernelbind::offline {
namespace {

/// Joins sources one after another. A macro renames each name that an earlier one has declared too.
class JoinedSource {
public:
  void add(const ir::Program &member) {
    const std::string digest = ir::source_digest(member);
    if (std::ranges::count(digests, digest) != 0) // An entry under two of its names.
      return;
    digests.push_back(digest);

    std::vector<std::string> macros = member.final_macros;
    for (const std::string &name : member.outer_names) {
      const auto [first, is_new] = owners_.emplace(name, member.file);
      if (is_new)
        continue;
      if (std::ranges::count(member.kernels, name, &ir::Kernel::name) != 0)
        throw std::runtime_error(
            fmt::format("kernel '{}' of {} needs another name to share a bitstream with {}, which "
                        "has that name too",
                        name, member.file, first->second));
      text += fmt::format("#define {0} kb_joined{1}_{0}\n", name, digests.size());
      macros.push_back(name);
    }
    text += fmt::format("#line 1\n{}\n\n#pragma OPENCL FP_CONTRACT DEFAULT\n", member.source);
    for (const std::string &macro : macros)
      text += fmt::format("#undef {}\n", macro);
  }

  std::string text;
  std::vector<std::string> digests;

private:
  std::map<std::string, std::string> owners_; ///< The file that first declared each name.
};

void verify_kernels_of(const ir::Program &member, const ir::Program &joined) {
  const std::vector<ir::Interface> all = ir::interfaces_of(joined);
  for (const ir::Interface &own : ir::interfaces_of(member))
    if (const auto found = std::ranges::find(all, own.name, &ir::Interface::name);
        found == all.end() || found->digest != own.digest)
      throw std::runtime_error(fmt::format("kernel '{}' of {} changes when it is joined into {}",
                                           own.name, member.file, joined.file));
}

} // namespace

ir::Program join_programs(const std::string &file, std::span<ir::Program *const> members) {
  JoinedSource source;
  for (const ir::Program *member : members)
    source.add(*member);

  frontend::Request request;
  request.path = file;
  request.caller = frontend::Caller::Registry;
  request.flags = members.front()->options;
  request.flags.emplace_back("-w");
  request.memory_files[file] = source.text;
  frontend::Result result = frontend::parse(request);
  if (!result.program)
    throw std::runtime_error(fmt::format("the built-ins do not compile as one program:\n{}",
                                         llvm::StringRef(result.messages).rtrim().str()));
  ir::Program joined = std::move(*result.program);
  for (const ir::Program *member : members)
    verify_kernels_of(*member, joined);
  joined.options = members.front()->options;
  joined.member_digests = std::move(source.digests);
  return joined;
}

} // namespace kernelbind::offline
