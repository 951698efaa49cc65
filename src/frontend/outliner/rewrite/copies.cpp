#include "frontend/outliner/rewrite/copies.hpp"

#include "frontend/outliner/parse/declarations.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <fmt/format.h>

#include <filesystem>

namespace kernelbind::outliner {
namespace {

namespace fs = std::filesystem;

fs::path path_of(const Unit &unit, clang::FileID file) {
  return unit.sources().getFileEntryRefForID(file)->getName().str();
}

class Copier {
public:
  Copier(const Unit &unit, Edits &edits, const std::string &name)
      : unit_(unit), sources_(unit.sources()), edits_(edits), name_(name) {}

  std::vector<sycl::File> copy() {
    names_[sources_.getMainFileID()] = name_ + ".sycl.cpp";
    for (const clang::FileID file : edits_.files())
      need_copy(file);
    if (unit_.has_errors())
      return {};
    std::vector<sycl::File> copies;
    for (const auto &[file, name] : names_) {
      keep_quoted_lookups(file);
      const std::string text = edits_.text_of(file);
      llvm::StringRef body = text;
      body.consume_front("\xEF\xBB\xBF");
      copies.push_back({name, preamble(file) + body.str() + '\n'});
    }
    return copies;
  }

private:
  void replace_name(const Inclusion &inclusion, const std::string &path) {
    const llvm::StringRef written =
        clang::Lexer::getSourceText(inclusion.name, sources_, unit_.context().getLangOpts());
    include_instead(inclusion.name.getBegin(), written.size(), path);
  }

  void include_instead(clang::SourceLocation name, unsigned length, const std::string &path) {
    if (path.find_first_of("\"\n\r") != std::string::npos)
      unit_.error(name, "the path of this header's folder has a quotation mark or a line break, "
                        "so no #include in a copy of this file can name it");
    edits_.replace_bytes(name, length, '"' + path + '"');
  }

  /// Under `#pragma once` the copy counts as another file, so no directive may name the original.
  void need_copy(clang::FileID file) {
    if (names_.count(file) != 0)
      return;
    const std::string name = fmt::format("{}.sycl.{}.hpp", name_, names_.size());
    names_[file] = name;
    const clang::FileEntry *entry = sources_.getFileEntryForID(file);
    for (const Inclusion &inclusion : unit_.inclusions) {
      if (inclusion.entered != file && (!inclusion.is_once || inclusion.file != entry))
        continue;
      const clang::FileID includer = sources_.getFileID(inclusion.name.getBegin());
      if (!sources_.getFileEntryForID(includer))
        return unit_.error(sources_.getLocForStartOfFile(file),
                           "this header has a kernel, or leads to one, so it cannot be given with "
                           "-include; #include it in the source");
      if (inclusion.is_once)
        once_[entry] = name;
      replace_name(inclusion, name);
      need_copy(includer);
    }
  }

  /// What `#include "name"` finds beside `file`, as the copy must write it. Empty if nothing.
  std::string beside(clang::FileID file, llvm::StringRef name) const {
    std::error_code ignored;
    const std::string path =
        fs::absolute(path_of(unit_, file).parent_path() / name.str(), ignored).string();
    const auto found = sources_.getFileManager().getOptionalFileRef(path);
    if (!found)
      return "";
    const auto copied = once_.find(&found->getFileEntry());
    return copied == once_.end() ? path : copied->second;
  }

  /// It reads the text itself, as the host's compiler may take branches that Clang did not.
  void keep_quoted_lookups(clang::FileID file) {
    clang::Lexer lexer(file, sources_.getBufferOrFake(file), sources_,
                       unit_.context().getLangOpts());
    llvm::StringRef first, second;
    clang::Token token;
    for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
      const llvm::StringRef third(sources_.getCharacterData(token.getLocation()),
                                  token.getLength());
      if (token.is(clang::tok::string_literal) &&
          ((first == "#" && second == "include") || (first == "__has_include" && second == "(")))
        if (const std::string path = beside(file, third.drop_front().drop_back()); !path.empty())
          include_instead(token.getLocation(), token.getLength(), path);
      first = std::exchange(second, third);
    }
    for (const Inclusion &inclusion : unit_.inclusions)
      if (inclusion.is_computed && sources_.getFileID(inclusion.name.getBegin()) == file)
        if (const std::string path = beside(file, inclusion.quoted_name); !path.empty())
          replace_name(inclusion, path);
  }

  std::string preamble(clang::FileID file) const {
    const clang::SourceLocation start = sources_.getLocForStartOfFile(file);
    std::string text;
    if (file == sources_.getMainFileID() && find_in_detail(unit_, "outline"))
      text = "#include <sycl/detail/sites.hpp>\n"
             "#ifdef __clang__\n"
             "#pragma clang diagnostic ignored \"-Wunused-lambda-capture\"\n"
             "#endif\n" +
             edits_.macro_definitions();
    else if (sources_.isInSystemHeader(start))
      text = "#pragma GCC system_header\n";
    return text + unit_.line_directive(start);
  }

  const Unit &unit_;
  const clang::SourceManager &sources_;
  Edits &edits_;
  const std::string &name_;
  std::map<clang::FileID, std::string> names_; ///< The source sorts first.
  std::map<const clang::FileEntry *, std::string> once_;
};

} // namespace

std::vector<sycl::File> copy_files(const Unit &unit, Edits &edits, const std::string &name) {
  return Copier(unit, edits, name).copy();
}

std::vector<std::string> files_read(const Unit &unit) {
  std::vector<std::string> paths{path_of(unit, unit.sources().getMainFileID()).string()};
  for (const Inclusion &inclusion : unit.inclusions)
    if (inclusion.entered.isValid()) {
      // Build tools drop `x/..` from a path, which is wrong where x is a link.
      const fs::path path = path_of(unit, inclusion.entered);
      std::error_code ignored;
      const bool goes_up = llvm::StringRef(path.generic_string()).contains("/../");
      paths.push_back((goes_up ? fs::canonical(path, ignored) : path).string());
    }
  return paths;
}

} // namespace kernelbind::outliner
