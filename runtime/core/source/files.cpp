#include "core/source/files.hpp"

#include "os/file.hpp"
#include "support/error.hpp"

#include <algorithm>

namespace kernelbind::source {
namespace {

namespace fs = std::filesystem;

/// Without `.` and `x/..`.
std::string normal_name(const fs::path &name) { return name.lexically_normal().generic_string(); }

std::string without_blanks(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char c) { return c == ' ' || c == '\t'; });
  return kept;
}

} // namespace

Files::Files(const Embedded &embedded, const Replacements &replacements)
    : embedded_(embedded), folders_(replacements.folders) {
  for (const Part &part : embedded.parts)
    if (part.kind == KB_SOURCE_COPY)
      copies_.emplace(part.file, &part);
  for (const auto &[name, bytes] : replacements.supplied)
    supply(name, bytes);
}

void Files::supply(const std::string &given_name, const std::string &bytes) {
  const std::string name = normal_name(os::to_path(given_name));
  std::set<std::string> meant;
  for (const Part &part : embedded_.parts)
    if (part.is_included() && (part.file == name || part.header == name))
      meant.insert(part.file);
  if (meant.empty() || meant.contains(name))
    meant = {name};
  if (meant.size() > 1)
    fail(CL_INVALID_BUILD_OPTIONS, "the supplied file '", given_name,
         "' could be any of these, so give it one of their names: ", joined(meant));

  const File &file = add(*meant.begin(), format::source_text(bytes));
  if (!file.problem.empty())
    fail(CL_INVALID_BUILD_OPTIONS, "cannot use the supplied file '", given_name,
         "': ", file.problem);
  for (const std::string &each : {name, file.name})
    if (const auto entry = supplied_.try_emplace(each, Supplied{given_name, &file}).first;
        entry->second.file != &file)
      fail(CL_INVALID_BUILD_OPTIONS, "the supplied files '", entry->second.given_name, "' and '",
           given_name, "' are the same file");
}

File &Files::add(std::string name, format::SourceText source) {
  File &file =
      files_.emplace_back(File{std::move(name), texts_.emplace_back(std::move(source.text))});
  file.outline = outline_of(file.text);
  file.problem = file.outline.is_balanced ? source.problem : "a comment or #if in it is unmatched";
  return file;
}

const File &Files::whole() {
  return files_.emplace_back(
      File{"", embedded_.text, 0, outline_of(embedded_.text, 0, embedded_.parts), true});
}

const File &Files::copy_in(const Part &part) {
  const File *&file = by_part_[&part];
  if (!file) {
    const auto text = std::string_view(embedded_.text).substr(0, part.end);
    const std::span later(&part + 1, embedded_.parts.data() + embedded_.parts.size());
    file = &files_.emplace_back(
        File{part.file, text, part.begin, outline_of(text, part.begin, later), true});
  }
  return *file;
}

std::string_view Files::text_of(const Part &part) const {
  return std::string_view(embedded_.text).substr(part.begin, part.end - part.begin);
}

const File *Files::supplied(const std::string &name) {
  const auto entry = supplied_.find(name);
  if (entry == supplied_.end())
    return nullptr;
  found_supplied_.insert(entry->second.given_name);
  return entry->second.file;
}

const File *Files::read(const std::string &name, const fs::path &path) {
  if (path.empty())
    return nullptr;
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  const File *&known = by_path_[error ? path : canonical];
  if (!known) {
    File &file = add(name, read_file(path));
    file.path = paths_read_.emplace_back(path);
    known = &file;
  }
  return known;
}

const File *Files::replacement_of(const Part &part) {
  const File *file = part.is_included() ? supplied(part.file) : nullptr;
  return file ? file : read(part.file, folders_.find(part.file));
}

const Part *Files::first_copy(std::string_view name) const {
  const auto entry = copies_.lower_bound(name);
  return entry != copies_.end() && entry->first == name ? entry->second : nullptr;
}

const File *Files::copy_for(const Part &stand_in) {
  // Files in different folders of -I may have one name, and their guards tell them apart.
  for (auto [entry, end] = copies_.equal_range(stand_in.file); entry != end; ++entry)
    if (const File &copy = copy_in(*entry->second);
        text_of(stand_in).starts_with(concat("#ifndef ", copy.outline.guard, '\n')))
      return &copy;
  return nullptr;
}

const File *Files::find(const std::string &header, bool is_angled, const File &includer) {
  const fs::path written = os::to_path(header);
  const bool is_absolute = written.has_root_directory();
  const std::string name = normal_name(is_absolute ? written.filename() : written);
  const auto look_up = [&](const std::string &called, const fs::path &path) -> const File * {
    if (const File *file = supplied(called))
      return file;
    if (const File *file = read(called, path))
      return file;
    const Part *copy = folders_.allow_embedded ? first_copy(called) : nullptr;
    return copy ? &copy_in(*copy) : nullptr;
  };
  if (!is_angled && !is_absolute) {
    const std::string beside = normal_name(os::to_path(includer.name).parent_path() / written);
    fs::path path =
        includer.path.empty() ? folders_.find(beside) : includer.path.parent_path() / written;
    if (!is_file(path))
      path.clear();
    // A later folder comes before the embedded copy, if the name is the same there.
    if (const File *file = path.empty() && beside == name ? nullptr : look_up(beside, path))
      return file;
  }
  if (const File *file = look_up(name, folders_.find(header)))
    return file;
  // A file is called by the first path that led to it, which may have been another.
  const auto same = std::ranges::find(embedded_.parts, name, &Part::header);
  return same == embedded_.parts.end() ? nullptr : look_up(same->file, folders_.find(same->file));
}

const Part *Files::computed_include(std::string_view operand) const {
  const std::string wanted = without_blanks(operand);
  const Part *found = nullptr;
  for (const Part &part : embedded_.parts)
    if (!part.operand.empty() && without_blanks(part.operand) == wanted) {
      if (found && found->file != part.file)
        return nullptr;
      found = &part;
    }
  return found;
}

bool Files::is_left_to_driver(std::string_view header) const {
  return std::ranges::any_of(embedded_.parts, [&](const Part &part) {
    return part.kind == KB_SOURCE_DRIVER_INCLUDE && part.header == header;
  });
}

} // namespace kernelbind::source
