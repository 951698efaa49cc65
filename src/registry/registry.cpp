#include "registry/registry.hpp"

#include "frontend/flatten/flatten.hpp"
#include "os/file.hpp"
#include "os/limits.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <set>

namespace kernelbind::registry {
namespace {

namespace fs = std::filesystem;
using format::Error;

File read_with_includes(frontend::FileSet &files, const fs::path &root, const std::string &name) {
  const fs::path path = root / name;
  frontend::Flattened flattened = frontend::flatten_unparsed(files, path, name);
  if (!flattened.problem.empty())
    throw Error(flattened.problem);
  File file{path, std::move(flattened.text), {}, {}};
  flattened.names.erase(files.open(path));
  for (const auto &[included, shown] : flattened.names)
    file.includes.push_back(included->path);
  return file;
}

std::variant<format::Entry, format::Tuned> read_manifest(File &file, const fs::path &root) {
  try {
    file.directives = format::read_directives(
        llvm::json::isUTF8(file.text) ? file.text : llvm::json::fixUTF8(file.text));
    if (file.directives.empty())
      throw Error(fmt::format("{} has no directive '//@ entry: 1' or '//@ tuned: 1'",
                              file.path.lexically_relative(root).string()));
    return format::read_manifest(file.directives);
  } catch (const Error &error) {
    throw Error(fmt::format("in the registry {}: {}", root.string(), error.what()));
  }
}

} // namespace

Registry::Registry(const std::vector<std::string> &more_folders)
    : roots_{support::installed_path(KERNELBIND_DATA_FROM_PROGRAM, "../share", "registry",
                                     "install kernelbind again")} {
  for (const std::string &folder : more_folders) {
    if (!fs::is_directory(folder))
      throw Error(fmt::format("the registry '{}' is not a folder", folder));
    if (std::ranges::none_of(roots_, [&](const fs::path &r) { return fs::equivalent(r, folder); }))
      roots_.emplace_back(folder);
  }
  for (const fs::path &root : roots_)
    read_folder(root);
  std::ranges::sort(tuned_, [](const Tuned &a, const Tuned &b) {
    return std::tie(b.manifest.priority, a.manifest.name) <
           std::tie(a.manifest.priority, b.manifest.name);
  });
  for (const Tuned &tuned : tuned_)
    link(tuned);
}

void Registry::read_folder(const fs::path &root) {
  std::vector<std::string> names;
  folders_.push_back(root);
  for (auto next = fs::recursive_directory_iterator(root); next != fs::end(next); ++next)
    if (next->path().filename().native().starts_with('.'))
      next.disable_recursion_pending();
    else if (next->is_directory())
      folders_.push_back(next->path());
    else if (llvm::StringRef(next->path().extension().native()).equals_insensitive(".cl"))
      names.push_back(next->path().lexically_relative(root));
  std::ranges::sort(names);

  // A file such as `part.CL` is no entry if another includes it, so these come last.
  const auto is_lower_case = [](const std::string &name) { return name.ends_with(".cl"); };
  std::ranges::stable_partition(names, is_lower_case);
  // Many entries share a header, which the set reads once. The limit on size is for each entry.
  frontend::FileSet files({}, {{roots_.begin(), roots_.end()}, {}}, SIZE_MAX);
  std::set<std::string> included;
  for (const std::string &name : names) {
    const fs::path path = root / name;
    const auto is_this = [&](const std::string &other) { return fs::equivalent(other, path); };
    if (!is_lower_case(name) && std::ranges::any_of(included, is_this))
      continue;
    const os::TimeLimit limit({path.native(), "reading"}, limits::processor_seconds);
    File file = read_with_includes(files, root, name);
    included.insert(file.includes.begin(), file.includes.end());
    auto manifest = read_manifest(file, root);
    if (auto *tuned = std::get_if<format::Tuned>(&manifest))
      tuned_.push_back({std::move(file), std::move(*tuned)});
    else
      add_entry({std::move(file), std::get<format::Entry>(std::move(manifest)), {}});
  }
}

void Registry::add_entry(Entry entry) {
  Entry &added = entries_.emplace_back(std::move(entry));
  std::vector<std::string> names = added.manifest.aliases;
  names.push_back(added.manifest.name);
  for (const std::string &name : names)
    if (const auto [first, fresh] = by_name_.emplace(name, &added); !fresh)
      throw Error(fmt::format("two entries are named '{}': {} and {}", name,
                              first->second->path.string(), added.path.string()));
}

void Registry::link(const Tuned &tuned) {
  const auto serve = [&](Entry &entry) {
    for (const Tuned *other : entry.tuned)
      if (other == &tuned)
        return;
      else if (other->manifest.name == tuned.manifest.name)
        throw Error(fmt::format("two implementations of '{}' are named '{}': {} and {}",
                                entry.manifest.name, tuned.manifest.name, other->path.string(),
                                tuned.path.string()));
    entry.tuned.push_back(&tuned);
  };
  for (const std::string &served : tuned.manifest.serves) {
    if (served.find_first_of("*?[") != served.npos) {
      for (Entry &entry : entries_)
        if (os::matches_glob(entry.manifest.name, served))
          serve(entry);
    } else if (const auto found = by_name_.find(served); found != by_name_.end()) {
      serve(*found->second);
    } else {
      throw Error(fmt::format("{} serves '{}', which is no entry", tuned.path.string(), served));
    }
  }
}

std::vector<Selection> Registry::select(const std::vector<std::string> &names_or_globs) const {
  std::map<std::string, const Entry *> selected;
  for (const std::string &wanted : names_or_globs) {
    bool found = false;
    for (const auto &[name, entry] : by_name_)
      if (os::matches_glob(name, wanted) &&
          (name == entry->manifest.name || !os::matches_glob(entry->manifest.name, wanted))) {
        selected.emplace(name, entry);
        found = true;
      }
    if (found)
      continue;
    const auto distance = [&](const auto &named) {
      return llvm::StringRef(wanted).edit_distance(named.first);
    };
    const auto nearest = std::ranges::min_element(by_name_, {}, distance);
    throw Error(fmt::format("no built-in is named '{}'; {}", wanted,
                            nearest != by_name_.end() && distance(*nearest) <= 5
                                ? fmt::format("did you mean '{}'?", nearest->first)
                                : "see 'kernelbind builtins list'"));
  }
  std::vector<Selection> list;
  for (const auto &[name, entry] : selected)
    list.push_back({entry, name});
  return list;
}

} // namespace kernelbind::registry
