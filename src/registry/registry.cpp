#include "registry/registry.hpp"

#include "os/limits.hpp"
#include "source/files.hpp"
#include "source/limits.hpp"
#include "support/files.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <set>

namespace kernelbind::registry {
namespace {

namespace fs = std::filesystem;
namespace limits = source::limits;
using format::Error;

/// The included files by their paths. Many entries share one, and it is read once.
using Headers = std::map<std::string, source::File>;

class Expander {
public:
  Expander(const std::vector<fs::path> &roots, Headers &headers, File &file)
      : roots_(roots), headers_(headers), file_(file) {}

  /// `name` is the file's path within `root`.
  void append(const fs::path &root, const fs::path &name, const source::File &source) {
    const fs::path path = root / name;
    if (!source.problem.empty())
      throw Error(fmt::format("cannot read {}: {}", path.string(), source.problem));
    if (source.outline.has_pragma_once && !included_once_.insert(fs::canonical(path)).second)
      return;
    if (std::ranges::count(open_, path) != 0 || file_.includes.size() > most_includes)
      throw Error(fmt::format("{} includes itself, or too much", path.string()));
    if ((bytes_ += source.text.size()) > limits::program_bytes)
      throw Error(fmt::format("with its includes in place {} is larger than the limit of {} MiB",
                              file_.path.string(), limits::program_bytes / limits::mebibyte));

    open_.push_back(path);
    mark(1, name);
    const llvm::StringRef text = source.text;
    std::size_t copied = 0;
    std::size_t line = 1;
    for (const source::Directive &directive : source.outline.directives) {
      const auto header = directive.kind == source::Directive::Include
                              ? source::header_name(directive.operand)
                              : std::nullopt;
      if (!header || header->is_angled)
        continue;
      const auto [begin, end] = directive.span;
      file_.text += text.slice(copied, begin);
      line += text.slice(copied, begin).count('\n');
      include(root, name, header->name, line);
      line += text.slice(begin, end).count('\n');
      mark(line, name);
      copied = end;
    }
    file_.text += text.substr(copied);
    open_.pop_back();
  }

private:
  static constexpr std::size_t most_includes = 1000;

  void mark(std::size_t line, const fs::path &name) {
    std::string shown = name;
    std::ranges::replace_if(shown, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
    file_.text += fmt::format("#line {} \"{}\"\n", line, shown);
  }

  void include(const fs::path &root, const fs::path &from, const fs::path &name, std::size_t line) {
    std::vector<std::pair<fs::path, fs::path>> places{{root, from.parent_path() / name}};
    for (const fs::path &each : roots_)
      places.emplace_back(each, name);
    for (const auto &[top, within] : places)
      if (fs::is_regular_file(top / within)) {
        const std::string &path = file_.includes.emplace_back(top / within);
        const auto [header, is_new] = headers_.try_emplace(path);
        if (is_new)
          header->second = source::read_source(path);
        return append(top, within.lexically_normal(), header->second);
      }
    throw Error(fmt::format("{}:{}: there is no file '{}' to include", (root / from).string(), line,
                            name.string()));
  }

  const std::vector<fs::path> &roots_;
  Headers &headers_;
  File &file_;
  std::vector<fs::path> open_;
  std::set<fs::path> included_once_;
  std::size_t bytes_ = 0;
};

std::variant<format::Entry, format::Tuned> read_manifest(File &file, const fs::path &root) {
  try {
    file.directives = format::read_directives(file.text);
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
    : roots_{support::installed_path("the registry", KERNELBIND_DATA_FROM_PROGRAM, "../share",
                                     "registry")} {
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
  Headers headers;
  for (const std::string &name : names) {
    File file{root / name, {}, {}, {}};
    if (!is_lower_case(name) && std::ranges::any_of(headers, [&](const auto &header) {
          return fs::equivalent(header.first, file.path);
        }))
      continue;
    const os::TimeLimit limit({file.path.native(), "reading"}, limits::processor_seconds);
    Expander(roots_, headers, file).append(root, name, source::read_source(file.path));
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
    if (format::is_glob(served)) {
      for (Entry &entry : entries_)
        if (format::matches(entry.manifest.name, served))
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
      if (format::matches(name, wanted) &&
          (name == entry->manifest.name || !format::matches(entry->manifest.name, wanted))) {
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
