#include "frontend/flatten/flatten.hpp"

#include "frontend/input/lexer.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace kernelbind::frontend {
namespace {

/// A string literal of any bytes.
std::string quoted(std::string_view text) {
  const bool is_utf8 = llvm::json::isUTF8(text);
  std::string out = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || (byte >= 0x7f && !is_utf8))
      out += fmt::format("\\{:03o}", byte);
    else if (c == '"' || c == '\\' || c == '?')
      out += {'\\', c};
    else
      out += c;
  }
  return out + '"';
}

template <class Map>
auto within(const Map &map, Span span) {
  const auto entry = map.lower_bound(span.begin);
  return entry != map.end() && entry->first < span.end ? &entry->second : nullptr;
}

/// A copy of a file that is being written out.
struct Frame {
  const File &file;
  std::string path;
  std::string name;
  const Visit *visit; ///< Null in a branch that was off.

  std::size_t copied = 0;
  /// What a compiler would call the line at `copied` and its file, after the user's own #line.
  std::size_t line = 1;
  std::string line_file = quoted(name);
};

/// A conditional that is open.
struct Conditional {
  std::size_t guards_before;
  /// An include guard, which is off only if its text has been read already.
  bool is_guard;
  std::size_t markers_before;
};

class Flattener {
public:
  Flattener(FileSet &files, const Trace &trace, const std::vector<std::string_view> &driver_headers)
      : files_(files), trace_(trace), driver_headers_(driver_headers) {}

  Flattened run(const std::vector<std::string> &names) {
    for (std::size_t left = trace_.roots.size(); const Visit::Include &root : trace_.roots) {
      const bool is_own = left <= names.size();
      const std::string name = is_own ? names[names.size() - left] : file_name(root.path);
      add_part(name_for_runtime(root.path, name), is_own ? "" : name, "",
               [&] { return embed(root, name); });
      --left;
    }
    return std::move(result_);
  }

  Flattened run_unparsed(const std::string &path, const std::string &name) {
    subject_ = path;
    embed_unparsed(path, name);
    return std::move(result_);
  }

private:
  void fail(std::string problem) {
    if (result_.problem.empty())
      result_.problem = std::move(problem);
  }

  void write(std::string_view text) {
    if (result_.text.size() + text.size() > limits::program_bytes)
      return fail(fmt::format("with its includes in place {} is larger than the limit of {} MiB",
                              subject_, limits::program_bytes / limits::mebibyte));
    result_.text += text;
  }

  void write_error(std::string_view message) { write("#error " + quoted(message) + '\n'); }

  void write_marker(const Frame &frame) {
    write(fmt::format("#line {} {}\n", frame.line, frame.line_file));
    ++markers_;
  }

  /// Returns the text up to `end`, and moves the frame past it.
  std::string_view pass(Frame &frame, std::size_t end) {
    const auto text = std::string_view(frame.file.text).substr(frame.copied, end - frame.copied);
    frame.line += llvm::StringRef(text).count('\n');
    frame.copied = end;
    return text;
  }

  /// The macro that is defined once `file` has been included, if that empties later includes.
  std::string once_macro(const File &file) {
    const auto entry = once_numbers_.try_emplace(&file, once_numbers_.size()).first;
    return fmt::format("KB_ONCE_{}", entry->second);
  }

  std::string guard_of(const File &file) {
    return file.outline.has_pragma_once ? once_macro(file) : file.outline.guard;
  }

  /// Notes that the guard is defined from here to the end of the branch, whatever the options.
  void note_guard(const std::string &guard) {
    if (defined_guards_.insert(guard).second)
      guard_order_.push_back(guard);
  }

  void drop_guards_since(std::size_t count) {
    for (; guard_order_.size() > count; guard_order_.pop_back())
      defined_guards_.erase(guard_order_.back());
  }

  /// Notes where the text is that `write_part` writes. That returns its kind.
  void add_part(std::string file, std::string header, std::string operand, auto write_part) {
    const std::size_t index = result_.parts.size(), begin = result_.text.size();
    result_.parts.emplace_back();
    const ir::SourcePart::Kind kind = write_part();
    result_.parts[index] = {
        kind, begin, result_.text.size(), std::move(file), std::move(header), std::move(operand)};
  }

  /// A file keeps its first name, whichever path leads to it later.
  std::string name_for_runtime(const std::string &path, const std::string &name) {
    const auto known = result_.names.find(files_.open(path));
    return known == result_.names.end() ? name : known->second;
  }

  /// The output must not depend on where the files are.
  static std::string header_for_runtime(const HeaderName &header) {
    return header.name.starts_with('/') ? file_name(header.name) : normal_path(header.name);
  }

  ir::SourcePart::Kind embed(const Visit::Include &include, const std::string &name) {
    const File &file = *files_.open(include.path);
    const bool is_repeat = !result_.names.try_emplace(&file, name).second;
    if (!include.visit && !may_embed_unvisited(file, name, is_repeat))
      return ir::SourcePart::StandIn;
    if (++inclusions_ > limits::inclusions)
      fail(fmt::format("files are included more than the limit of {} times", limits::inclusions));
    if (!result_.problem.empty())
      return ir::SourcePart::StandIn;

    Frame frame{file, include.path, name, include.visit ? &trace_.visits[*include.visit] : nullptr};
    if (file.outline.has_pragma_once)
      write(fmt::format("#ifndef {}\n", once_macro(file)));
    write_marker(frame);
    open_files_.push_back(&file);
    copy(frame);
    open_files_.pop_back();
    if (file.outline.has_pragma_once)
      write("#endif\n");
    return ir::SourcePart::Copy;
  }

  void embed_unparsed(const std::string &path, const std::string &name) {
    const File *file = files_.open(path);
    if (!file || !file->problem.empty())
      return fail(
          fmt::format("cannot read {}: {}", path, file ? file->problem : "there is no such file"));
    if (!result_.names.try_emplace(file, name).second && file->outline.has_pragma_once)
      return;
    if (llvm::is_contained(open_files_, file) || inclusions_++ > limits::registry_inclusions)
      return fail(path + " includes itself, or too much");

    Frame frame{*file, path, name, nullptr};
    write_marker(frame);
    open_files_.push_back(file);
    for (const Directive &directive : file->outline.directives) {
      const auto header = directive.header();
      if (!header || header->is_angled || !result_.problem.empty())
        continue;
      write(pass(frame, directive.span.begin));
      if (const std::string found = files_.find(*header, path); !found.empty())
        embed_unparsed(found, name_of(frame, *header, found));
      else
        fail(
            fmt::format("{}:{}: there is no file '{}' to include", path, frame.line, header->name));
      pass(frame, directive.span.end);
      write_marker(frame);
    }
    write(pass(frame, file->text.size()));
    open_files_.pop_back();
  }

  /// For a file that the parse did not enter here. If it is not to be embedded, writes an #error
  /// that stops a compiler which would need it.
  bool may_embed_unvisited(const File &file, const std::string &name, bool is_repeat) {
    const std::string guard = guard_of(file);
    const bool is_open = llvm::is_contained(open_files_, &file);
    const bool is_costly = is_repeat && (result_.text.size() > limits::repeated_bytes ||
                                         inclusions_ > limits::inclusions / 2);
    if (!file.problem.empty()) {
      write_error(fmt::format("cannot include '{}': {}", name, file.problem));
    } else if (!file.outline.is_balanced) {
      write_error(fmt::format("cannot include '{}': a comment or #if in it is unmatched", name));
    } else if (defined_guards_.contains(guard) || is_open || is_costly ||
               open_files_.size() >= limits::include_depth) {
      const std::string message = fmt::format("'{}' was not embedded here; generate the wrappers "
                                              "with the options that include it",
                                              name);
      if (guard.empty())
        write_error(message);
      else
        write(fmt::format("#ifndef {}\n#error {}\n#endif\n", guard, quoted(message)));
    } else {
      return true;
    }
    return false;
  }

  void copy(Frame &frame) {
    std::vector<Conditional> conditionals;
    for (const Directive &directive : frame.file.outline.directives) {
      write(pass(frame, directive.span.begin));
      const std::string_view text = pass(frame, directive.span.end);
      switch (directive.kind) {
      case Directive::If:
        conditionals.push_back({guard_order_.size(),
                                conditionals.empty() && !frame.file.outline.guard.empty(),
                                markers_});
        write_condition(frame, directive, text);
        break;
      case Directive::Elif:
      case Directive::Else:
      case Directive::Endif:
        write_condition(frame, directive, text);
        if (!conditionals.empty())
          end_branch(frame, conditionals, directive.kind == Directive::Endif);
        break;
      case Directive::Include:
        write_include(frame, directive, text);
        break;
      case Directive::Define:
        write(text);
        note_definition(frame, directive);
        break;
      case Directive::Undef:
        write(text);
        defined_guards_.erase(std::string(directive.macro()));
        break;
      case Directive::PragmaOnce:
        write(fmt::format("#define {}\n", once_macro(frame.file)));
        note_guard(once_macro(frame.file));
        write_marker(frame);
        break;
      case Directive::Line:
        write(text);
        follow_line_directive(frame, directive);
        break;
      case Directive::Other:
        write(text);
        break;
      }
    }
    write(pass(frame, frame.file.text.size()));
  }

  void end_branch(const Frame &frame, std::vector<Conditional> &conditionals, bool is_last) {
    const Conditional &conditional = conditionals.back();
    if (!conditional.is_guard)
      drop_guards_since(conditional.guards_before);
    // A compiler that skipped the branch counted its lines but did not obey its #line.
    if (markers_ != conditional.markers_before)
      write_marker(frame);
    if (is_last)
      conditionals.pop_back();
  }

  /// A macro that chose an included file must not get another value from a branch that was off.
  void note_definition(const Frame &frame, const Directive &directive) {
    const std::string_view macro = directive.macro();
    if (!macro.empty() && macro == frame.file.outline.guard)
      note_guard(frame.file.outline.guard);
    if (!trace_.fixed_macros.contains(macro))
      return;
    if (const auto done = trace_.definitions.find(&frame.file); done != trace_.definitions.end())
      if (const auto offset = done->second.lower_bound(directive.span.begin);
          offset != done->second.end() && *offset < directive.span.end)
        return;
    write_error(fmt::format("{} chose an included file when the wrappers were generated, and "
                            "cannot have another value now",
                            macro));
    write_marker(frame);
  }

  static void follow_line_directive(Frame &frame, const Directive &directive) {
    if (frame.visit && std::ranges::any_of(frame.visit->skipped, [&](Span span) {
          return span.begin < directive.span.begin && directive.span.begin < span.end;
        }))
      return;
    Lexer lexer(directive.operand);
    const auto number = lexer.next();
    if (!number || llvm::StringRef(number->text).getAsInteger(10, frame.line))
      return;
    if (const auto name = lexer.next();
        name && name->text.size() > 1 && name->text.starts_with('"') && name->text.ends_with('"'))
      frame.line_file = name->text;
  }

  /// The driver has no files to look for, so __has_include is answered here.
  void write_condition(const Frame &frame, const Directive &directive, std::string_view text) {
    const bool *value = frame.visit ? within(frame.visit->conditions, directive.span) : nullptr;
    const std::string operand =
        value ? std::to_string(*value) : answer_has_include(frame, directive);
    if (operand == directive.operand)
      return write(text);
    write(fmt::format("#{} {}", directive.keyword, operand));
    write(std::string(llvm::StringRef(text).count('\n'), '\n'));
  }

  std::string answer_has_include(const Frame &frame, const Directive &directive) {
    const std::string &operand = directive.operand;
    const std::size_t start = result_.text.size() + directive.keyword.size() + sizeof "# " - 1;
    std::string out;
    std::size_t done = 0;
    Lexer lexer(operand);
    while (const auto token = lexer.next()) {
      if (token->text != "__has_include")
        continue;
      Lexer ahead = lexer;
      const auto open = ahead.next();
      const auto name = ahead.next(/*expects_header=*/true);
      const auto close = ahead.next();
      const auto header = close ? header_name(name->text) : std::nullopt;
      if (!header || open->text != "(" || close->text != ")")
        continue;
      const std::string path = files_.find(*header, frame.path);
      if (path.empty() && is_driver_header(*header))
        continue;
      if (!path.empty())
        result_.names.try_emplace(files_.open(path), name_of(frame, *header, path));
      out.append(operand.substr(done, token->begin - done));
      const std::size_t begin = start + out.size();
      out.append(path.empty() ? "(0)" : "(1)");
      const std::string written = header_for_runtime(*header);
      result_.parts.push_back({ir::SourcePart::HasInclude, begin, start + out.size(),
                               path.empty() ? written : name_for_runtime(path, ""), written, ""});
      done = close->end();
      lexer.seek(done);
    }
    return out.append(operand.substr(done));
  }

  bool is_driver_header(const HeaderName &header) const {
    return llvm::is_contained(driver_headers_, header.name);
  }

  /// Relative to the main file or to a folder of -I, so that it is the same wherever they are.
  std::string name_of(const Frame &includer, const HeaderName &header, const std::string &path) {
    if (header.name.starts_with('/') || header.name == includer.path)
      return file_name(header.name);
    const bool is_beside =
        !header.is_angled && files_.open(beside(includer.path, header.name)) == files_.open(path);
    return normal_path(is_beside ? beside(includer.name, header.name) : header.name);
  }

  void write_include(const Frame &frame, const Directive &directive, std::string_view text) {
    const auto header = directive.header();
    const auto *seen = frame.visit ? within(frame.visit->includes, directive.span) : nullptr;
    if (seen) {
      // Without a guard that shows in the text, _Pragma("once") or #import made Clang pass over it.
      const bool is_needed = seen->visit || !guard_of(*files_.open(seen->path)).empty();
      write_found(frame, *seen, header ? "" : directive.operand, is_needed);
    } else if (!header || directive.keyword != "include") {
      write_error(fmt::format("the file of '#{} {}' was not embedded; generate the wrappers with "
                              "the options that include it",
                              directive.keyword, directive.operand));
    } else if (const std::string path = files_.find(*header, frame.path); !path.empty()) {
      write_found(frame, {*header, path, std::nullopt}, "", true);
    } else if (is_driver_header(*header)) {
      return add_part(header->name, header->name, "", [&] {
        write(text);
        return ir::SourcePart::DriverInclude;
      });
    } else {
      add_part(header_for_runtime(*header), header_for_runtime(*header), "", [&] {
        write_error(
            fmt::format("'{}' was not found when the wrappers were generated", header->name));
        return ir::SourcePart::StandIn;
      });
    }
    write_marker(frame);
  }

  void write_found(const Frame &frame, const Visit::Include &include, const std::string &operand,
                   bool is_needed) {
    const std::string name = name_of(frame, include.header, include.path);
    add_part(name_for_runtime(include.path, name), header_for_runtime(include.header), operand,
             [&] { return is_needed ? embed(include, name) : ir::SourcePart::StandIn; });
  }

  FileSet &files_;
  const Trace &trace_;
  const std::vector<std::string_view> &driver_headers_;
  std::string subject_ = "the source";
  Flattened result_;
  std::vector<const File *> open_files_;
  std::set<std::string> defined_guards_;
  std::vector<std::string> guard_order_;
  std::map<const File *, std::size_t> once_numbers_;
  std::size_t markers_ = 0;
  std::size_t inclusions_ = 0;
};

} // namespace

Flattened flatten(FileSet &files, const Trace &trace,
                  const std::vector<std::string_view> &driver_headers,
                  const std::vector<std::string> &names) {
  return Flattener(files, trace, driver_headers).run(names);
}

Flattened flatten_unparsed(FileSet &files, const std::string &path, const std::string &name) {
  return Flattener(files, {}, {}).run_unparsed(path, name);
}

} // namespace kernelbind::frontend
