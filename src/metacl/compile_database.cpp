#include "metacl/compile_database.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

#include <filesystem>
#include <optional>
#include <stdexcept>

namespace kernelbind::metacl {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

[[noreturn]] void refuse(const fs::path &path, std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot read '{}': {}", path.string(), cause));
}

std::string read(const fs::path &path) {
  const auto file = llvm::MemoryBuffer::getFile(path.string());
  if (!file)
    refuse(path, file.getError().message());
  return (*file)->getBuffer().str();
}

bool is_same_file(const fs::path &a, const fs::path &b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

/// Drops the input and the outputs, and makes paths good in any working folder.
Words parse_flags(const Words &words, const fs::path &folder, const fs::path &file) {
  Words flags;
  for (auto next = words.begin(); next != words.end();) {
    llvm::StringRef word = *next++;
    const bool has_more = next != words.end();
    if ((word == "-o" || word == "-MF" || word == "-MT") && has_more)
      ++next;
    else if ((word == "-I" || word == "-isystem" || word == "-iquote") && has_more)
      flags.insert(flags.end(), {word.str(), folder / *next++});
    else if (word.consume_front("-I"))
      flags.insert(flags.end(), {"-I", folder / word.str()});
    else if (word.starts_with("-") || flags.empty() || !flags.back().ends_with("-include"))
      flags.push_back(word.str());
    else
      flags.push_back(fs::exists(folder / word.str()) ? (folder / word.str()).string()
                                                      : word.str());
  }
  std::erase_if(flags, [&](const std::string &flag) {
    return flag == "-c" || flag == "-MD" || flag == "--" || is_same_file(folder / flag, file);
  });
  return flags;
}

/// Without the compiler's name.
Words words_of(const llvm::json::Object &entry) {
  Words words;
  if (const llvm::json::Array *arguments = entry.getArray("arguments")) {
    for (const llvm::json::Value &argument : *arguments)
      words.push_back(argument.getAsString().value_or("").str());
  } else {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char *> split;
    llvm::cl::TokenizeGNUCommandLine(entry.getString("command").value_or(""), saver, split);
    words.assign(split.begin(), split.end());
  }
  if (!words.empty())
    words.erase(words.begin());
  return words;
}

std::optional<Words> from_commands(const fs::path &path, const fs::path &file) {
  llvm::Expected<llvm::json::Value> json = llvm::json::parse(read(path));
  if (!json)
    refuse(path, llvm::toString(json.takeError()));
  if (!json->getAsArray())
    refuse(path, "it is not a list of commands");
  for (const llvm::json::Value &value : *json->getAsArray()) {
    const llvm::json::Object *entry = value.getAsObject();
    if (!entry)
      refuse(path, "a command is not an object");
    const fs::path folder = path.parent_path() / entry->getString("directory").value_or("").str();
    if (is_same_file(folder / entry->getString("file").value_or("").str(), file))
      return parse_flags(words_of(*entry), folder, file);
  }
  return std::nullopt;
}

Words from_list(const fs::path &path, const fs::path &file) {
  const std::string text = read(path);
  Words words;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (!line.trim().empty())
      words.push_back(line.trim().str());
  return parse_flags(words, path.parent_path(), file);
}

std::optional<Words> search_upwards(fs::path folder, const fs::path &file) {
  for (;; folder = folder.parent_path()) {
    std::error_code unreadable;
    if (const fs::path path = folder / "compile_commands.json"; fs::exists(path, unreadable))
      return from_commands(path, file);
    if (const fs::path path = folder / "compile_flags.txt"; fs::exists(path, unreadable))
      return from_list(path, file);
    if (!folder.has_relative_path())
      return std::nullopt;
  }
}

} // namespace

Words recorded_flags(const std::string &file, const std::string &build_path) {
  if (build_path.empty())
    return search_upwards(fs::absolute(file).parent_path(), file).value_or(Words());
  if (std::optional<Words> flags = search_upwards(fs::absolute(build_path), file))
    return *flags;
  throw std::runtime_error(
      fmt::format("no compilation database in '{}' has a command for '{}'", build_path, file));
}

} // namespace kernelbind::metacl
