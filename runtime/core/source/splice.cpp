#include "core/source/splice.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

namespace kernelbind::source {
namespace {

// The generator has the same limits.
constexpr size_t most_text_mebibytes = 64, most_depth = 200, most_inclusions = 100'000;
/// Conditional includes can double the text at each level. Once it has grown by this much, a header
/// with a guard is not repeated.
constexpr size_t most_repeated_bytes = 4 << 20;

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ')
      literal += concat("\\0", c / 8, c % 8);
    else
      literal += concat(c == '"' || c == '\\' || c == '?' ? "\\" : "", c);
  }
  return literal + '"';
}

struct Header {
  std::string name;
  bool is_angled;
};

/// Takes `"name"` or `<name>` off the start of `text`.
std::optional<Header> take_header(std::string_view &text) {
  const bool is_angled = text.starts_with('<');
  const size_t close = text.find(is_angled ? '>' : '"', 1);
  if ((!is_angled && !text.starts_with('"')) || close == text.npos)
    return std::nullopt;
  Header header{std::string(text.substr(1, close - 1)), is_angled};
  text.remove_prefix(close + 1);
  return header;
}

/// A file that is being written out.
struct Frame {
  const File &file;
  std::string guard;
  size_t copied = file.begin;
  /// What a compiler would call the line at `copied` and its file, after the user's own #line.
  size_t line = 1;
  std::string line_file = string_literal(file.name);

  /// Returns the text up to `end`, and moves past it.
  std::string_view pass(size_t end) {
    const std::string_view text = file.text.substr(copied, end - copied);
    line += file.is_embedded ? 0 : std::ranges::count(text, '\n');
    copied = end;
    return text;
  }

  void follow_line_directive(std::string_view operand) {
    const auto [end, error] =
        std::from_chars(operand.data(), operand.data() + operand.size(), line);
    const size_t open = operand.find('"'), close = operand.rfind('"');
    if (error == std::errc() && open < close)
      line_file = operand.substr(open, close - open + 1);
  }
};

class Splicer {
public:
  Splicer(Embedded embedded, const Replacements &replacements,
          std::span<const std::string> fixed_macros)
      : embedded_(std::move(embedded)), folders_(replacements.folders), fixed_macros_(fixed_macros),
        files_(embedded_, replacements) {}

  Spliced run() {
    if (folders_.allow_embedded)
      for (const Part &part : embedded_.parts)
        if (part.kind == KB_SOURCE_HAS_INCLUDE && files_.replacement_of(part))
          embedded_.text.replace(part.begin, 3, "(1)");
    Frame frame{files_.whole(), ""};
    copy(frame);
    return {std::move(text_), files_.found_supplied(), files_.paths_read()};
  }

private:
  struct Conditional {
    size_t guards_before, markers_before;
    bool is_guard;
  };

  void write(std::string_view text) {
    if (text_.size() + text.size() > most_text_mebibytes << 20)
      fail(CL_INVALID_VALUE, "with its includes in place the source is larger than the limit of ",
           most_text_mebibytes, " MiB");
    text_ += text;
  }

  void write_error(const auto &...parts) {
    write(concat("#error ", string_literal(concat(parts...)), '\n'));
  }

  /// An embedded file has its own, after each part and each branch that holds one.
  void write_marker(const Frame &frame) {
    if (!frame.file.is_embedded)
      write(concat("#line ", frame.line, ' ', frame.line_file, '\n'));
    ++markers_;
  }

  /// The macro that is defined once `file` has been included, if that empties later includes.
  std::string guard_of(const File &file) {
    if (!file.outline.has_pragma_once)
      return file.outline.guard;
    return concat("KB_ONCE_AT_RUN_TIME_",
                  once_numbers_.try_emplace(&file, once_numbers_.size()).first->second);
  }

  /// Notes that the guard is defined from here to the end of the branch, whatever the options.
  void note_guard(const std::string &guard) {
    if (defined_guards_.insert(guard).second)
      guard_order_.push_back(guard);
  }

  void embed(const File &file) {
    if (++inclusions_ > most_inclusions)
      fail(CL_INVALID_VALUE, "files are included more than the limit of ", most_inclusions,
           " times");
    Frame frame{file, guard_of(file)};
    if (file.outline.has_pragma_once)
      write(concat("#ifndef ", frame.guard, '\n'));
    write_marker(frame);
    written_guards_.insert(frame.guard);
    open_files_.push_back(&frame);
    copy(frame);
    open_files_.pop_back();
    if (file.outline.has_pragma_once)
      write("#endif\n");
  }

  /// Embeds a file, or else writes an #error that stops a compiler which would need it.
  void include(const File &file) {
    if (!file.problem.empty())
      return write_error("cannot include '", file.path.string(), "': ", file.problem);
    const std::string guard = guard_of(file);
    const bool is_open = std::ranges::any_of(open_files_, [&](const Frame *open) {
      return &open->file == &file || (!guard.empty() && open->guard == guard);
    });
    const bool is_costly = !guard.empty() && written_guards_.contains(guard) &&
                           text_.size() > embedded_.text.size() + most_repeated_bytes;
    if (!defined_guards_.contains(guard) && !is_open && !is_costly &&
        open_files_.size() < most_depth)
      return embed(file);
    write(guard.empty() ? "" : concat("#ifndef ", guard, '\n'));
    write_error('\'', file.name, "' includes itself, or is included too deeply or too often");
    write(guard.empty() ? "" : "#endif\n");
  }

  void copy(Frame &frame) {
    std::vector<Conditional> conditionals;
    for (const Directive &directive : frame.file.outline.directives) {
      write(frame.pass(directive.begin));
      if (frame.file.is_embedded)
        write_embedded(frame, directive);
      else
        write_new(frame, directive);

      if (directive.opens_conditional()) {
        conditionals.push_back({guard_order_.size(), markers_,
                                conditionals.empty() && !frame.file.outline.guard.empty()});
      } else if (directive.keyword == "endif" || directive.starts_other_branch()) {
        if (!conditionals.empty())
          end_branch(frame, conditionals, directive.keyword == "endif");
      } else if (directive.is_pragma_once() ||
                 (directive.keyword == "define" && !frame.guard.empty() &&
                  directive.macro() == frame.guard)) {
        note_guard(frame.guard);
      } else if (directive.keyword == "undef") {
        defined_guards_.erase(std::string(directive.macro()));
      }
    }
    write(frame.pass(frame.file.text.size()));
  }

  void end_branch(const Frame &frame, std::vector<Conditional> &conditionals, bool is_last) {
    const Conditional &conditional = conditionals.back();
    for (; !conditional.is_guard && guard_order_.size() > conditional.guards_before;
         guard_order_.pop_back())
      defined_guards_.erase(guard_order_.back());
    // A compiler that skipped the branch counted its lines but did not obey its #line.
    if (markers_ != conditional.markers_before)
      write_marker(frame);
    if (is_last)
      conditionals.pop_back();
  }

  void write_embedded(Frame &frame, const Directive &directive) {
    const std::string_view text = frame.pass(directive.end);
    if (!directive.part)
      return write(text);
    const Part &part = *directive.part;
    const bool is_outermost = open_files_.empty();
    if (const File *file = files_.replacement_of(part)) {
      if (is_outermost && !file->problem.empty())
        fail(CL_INVALID_VALUE, "cannot read '", file->path.string(), "': ", file->problem);
      include(*file);
    } else if (!folders_.allow_embedded) {
      fail(CL_INVALID_VALUE, folders_.describe_absence(part.file));
    } else if (part.kind == KB_SOURCE_COPY) {
      embed(files_.copy_in(part));
    } else if (const File *copy = files_.copy_for(part);
               copy && !defined_guards_.contains(copy->outline.guard)) {
      include(*copy); // The copy that made this one needless may have been replaced.
    } else {
      write(text);
    }
  }

  /// For a file that the generator has not seen.
  void write_new(Frame &frame, const Directive &directive) {
    const size_t line = frame.line;
    const std::string_view text = frame.pass(directive.end);
    if (directive.is_include()) {
      write_include(frame, directive, text, line);
    } else if (directive.is_pragma_once()) {
      write(concat("#define ", frame.guard, '\n'));
    } else if (directive.keyword == "define" && changes_fixed_macro(directive, text)) {
      write_error(directive.macro(), " chose an included file when the wrappers were generated, "
                                     "and cannot have another value now");
    } else if (contains(directive.operand, "__has_include")) {
      write(concat('#', directive.keyword, ' ', with_answers(frame, directive.operand)));
      return write(std::string(std::ranges::count(text, '\n'), '\n'));
    } else {
      if (directive.keyword == "line")
        frame.follow_line_directive(directive.operand);
      return write(text);
    }
    write_marker(frame);
  }

  void write_include(const Frame &frame, const Directive &directive, std::string_view text,
                     size_t line) {
    std::string_view operand = directive.operand;
    std::optional<Header> header = take_header(operand);
    if (const Part *known = header ? nullptr : files_.computed_include(operand))
      header = {known->header, false};
    if (!header || directive.keyword != "include")
      return write_error("only the generator can tell the file of '#", directive.keyword, ' ',
                         directive.operand, "': generate the wrappers again, or name the file");
    if (const File *file = files_.find(header->name, header->is_angled, frame.file))
      return include(*file);
    if (files_.is_left_to_driver(header->name))
      return write(text);
    write(concat("#line ", line, ' ', frame.line_file, '\n'));
    write_error(folders_.empty()
                    ? concat('\'', header->name, "' is neither supplied nor in the module")
                    : folders_.describe_absence(header->name));
  }

  /// Whether it defines a macro that chose a file, other than as one that took effect then.
  bool changes_fixed_macro(const Directive &directive, std::string_view text) const {
    if (std::ranges::find(fixed_macros_, directive.macro()) == fixed_macros_.end())
      return false;
    const std::string_view old = embedded_.text;
    for (size_t at = old.find(text); at != old.npos; at = old.find(text, at + 1))
      if (!old.substr(at + text.size()).starts_with("#error "))
        return false;
    return true;
  }

  /// The driver has no files to look for, so __has_include is answered here.
  std::string with_answers(const Frame &frame, std::string_view rest) {
    constexpr std::string_view name = "__has_include";
    std::string answered;
    for (size_t at = rest.find(name); at != rest.npos; at = rest.find(name)) {
      answered += rest.substr(0, at);
      std::string_view after = trimmed(rest.substr(at + name.size()));
      const bool is_asked = after.starts_with('(');
      after = trimmed(after.substr(is_asked ? 1 : 0));
      const std::optional<Header> header = is_asked ? take_header(after) : std::nullopt;
      if (header && trimmed(after).starts_with(')') && !files_.is_left_to_driver(header->name)) {
        answered += files_.find(header->name, header->is_angled, frame.file) ? "(1)" : "(0)";
        rest = trimmed(after).substr(1);
        continue;
      }
      // A compiler that evaluates the condition stops at the unknown name, and shows it.
      answered +=
          is_asked && !header ? "only_the_generator_can_answer_has_include_of_a_macro" : name;
      rest.remove_prefix(at + name.size());
    }
    return answered.append(rest);
  }

  Embedded embedded_;
  const Folders &folders_;
  std::span<const std::string> fixed_macros_;
  Files files_;
  std::string text_;
  std::vector<const Frame *> open_files_;
  std::set<std::string> defined_guards_, written_guards_;
  std::vector<std::string> guard_order_;
  std::map<const File *, size_t> once_numbers_;
  size_t markers_ = 0, inclusions_ = 0;
};

} // namespace

Spliced splice(Embedded embedded, const Replacements &replacements,
               std::span<const std::string> fixed_macros) {
  return Splicer(std::move(embedded), replacements, fixed_macros).run();
}

} // namespace kernelbind::source
