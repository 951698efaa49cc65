#include "frontend/compile_database.hpp"

#include <clang/Tooling/ArgumentsAdjusters.h>
#include <clang/Tooling/JSONCompilationDatabase.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/ScopedPrinter.h>

#include <filesystem>
#include <optional>

namespace kernelbind::frontend {
namespace {

namespace tooling = clang::tooling;
using std::filesystem::path;

bool is_same_file(const path &a, const path &b) {
  std::error_code absent;
  return equivalent(a, b, absent);
}

std::vector<std::string> flags_of(const tooling::CompileCommand &command, const path &folder,
                                  const path &file) {
  const auto strip_outputs = tooling::combineAdjusters(
      tooling::getClangStripOutputAdjuster(), tooling::getClangStripDependencyFileAdjuster());
  std::vector<std::string> flags;
  const std::vector<std::string> words = strip_outputs(command.CommandLine, "");
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string &word = words[i], &option = words[i - 1];
    if (word == "-c" || word == "--" || is_same_file(folder / word, file))
      continue;
    if (option == "-I" || option == "-isystem" || option == "-iquote" ||
        (option.ends_with("-include") && exists(folder / word)))
      flags.push_back(folder / word);
    else if (word.starts_with("-I") && word != "-I")
      flags.insert(flags.end(), {"-I", folder / word.substr(2)});
    else
      flags.push_back(word);
  }
  return flags;
}

/// Clang reads JSON as YAML, which takes a file that is cut short. It also refuses keys that it
/// does not know, and does not split a command at tabs. So it gets a checked and tidied copy.
std::unique_ptr<tooling::CompilationDatabase> load_json(const path &file, std::string &error) {
  const auto bytes = llvm::MemoryBuffer::getFile(file.string());
  auto json =
      bytes ? llvm::json::parse((*bytes)->getBuffer()) : llvm::errorCodeToError(bytes.getError());
  if (!json) {
    error = llvm::toString(json.takeError());
    return nullptr;
  }
  if (llvm::json::Array *entries = json->getAsArray())
    for (llvm::json::Value &entry : *entries)
      if (const llvm::json::Object *given = entry.getAsObject()) {
        std::string command = given->getString("command").value_or("").str();
        std::ranges::replace_if(command, llvm::isSpace, ' ');
        llvm::json::Object tidy{{"directory", given->getString("directory").value_or("").str()},
                                {"file", given->getString("file").value_or("").str()},
                                {"command", std::move(command)}};
        if (const llvm::json::Value *arguments = given->get("arguments"))
          tidy["arguments"] = *arguments;
        entry = std::move(tidy);
      }
  return tooling::JSONCompilationDatabase::loadFromBuffer(
      llvm::to_string(*json), error, tooling::JSONCommandLineSyntax::AutoDetect);
}

/// Clang's own search is not used: it passes over a damaged database in silence, and makes up a
/// command for a file that has none.
std::optional<std::vector<std::string>> search_upwards(path folder, const path &file) {
  for (;; folder = folder.parent_path()) {
    const path json = folder / "compile_commands.json", list = folder / "compile_flags.txt";
    std::error_code unreadable;
    std::string error;
    if (exists(json, unreadable)) {
      const auto database = load_json(json, error);
      if (!database)
        throw std::runtime_error(fmt::format("cannot read '{}': {}", json.string(), error));
      for (const tooling::CompileCommand &command : database->getAllCompileCommands())
        if (is_same_file(folder / command.Directory / command.Filename, file))
          return flags_of(command, folder / command.Directory, file);
      return std::nullopt;
    }
    if (exists(list, unreadable)) {
      const auto database = tooling::FixedCompilationDatabase::loadFromFile(list.string(), error);
      if (!database)
        throw std::runtime_error(fmt::format("cannot read '{}': {}", list.string(), error));
      return flags_of(database->getCompileCommands(absolute(file).string()).at(0), folder, file);
    }
    if (!folder.has_relative_path())
      return std::nullopt;
  }
}

} // namespace

std::vector<std::string> recorded_flags(const std::string &file, const std::string &build_path) {
  const auto flags = search_upwards(
      build_path.empty() ? absolute(path(file)).parent_path() : absolute(path(build_path)), file);
  if (!flags && !build_path.empty())
    throw std::runtime_error(
        fmt::format("no compilation database in '{}' has a command for '{}'", build_path, file));
  return flags.value_or(std::vector<std::string>());
}

} // namespace kernelbind::frontend
