#include "formats/registry/manifest.hpp"

#include "support/strings.hpp"

#include <algorithm>

namespace kernelbind::format {
namespace {

auto at_place(const std::string &place, auto action) {
  try {
    return action();
  } catch (const Error &error) {
    throw Error(concat(place, ": ", error.what()));
  }
}

/// Parses the value of one directive, with a function for each form that a value can have.
class Fields {
public:
  explicit Fields(const Directive &directive) : place_(directive.place), reader_(directive.value) {}

  void each(auto read) {
    do
      read();
    while (reader_.accept(","));
    end();
  }

  Formula only_formula() {
    Formula made = formula();
    end();
    return made;
  }

  void assignments(std::vector<Assignment> &list) {
    each([&] {
      std::string name = reader_.name();
      reader_.expect("=");
      list.push_back({std::move(name), formula()});
    });
  }

  void steps(std::vector<Step> &list, Step::Kind kind, bool are_lengths = false) {
    std::vector<Assignment> read;
    assignments(read);
    for (auto &[name, value] : read)
      list.push_back({kind, are_lengths ? length_of(name) : name, std::move(value)});
  }

  Step condition_with_message() {
    Formula condition = formula();
    reader_.expect(",");
    Step step{Step::Kind::condition, reader_.string(), std::move(condition)};
    end();
    return step;
  }

  void range(std::vector<Dimension> &list) {
    each([&] {
      if (reader_.accept("any"))
        list.emplace_back(reader_.name());
      else
        list.emplace_back(formula());
    });
    if (list.size() > 3)
      throw Error("a range has at most three dimensions");
  }

  Pass pass() {
    Pass made;
    made.kernel = reader_.name();
    made.arguments = formulas();
    reader_.expect("global");
    made.global = formulas();
    if (reader_.accept("local"))
      made.local = formulas();
    if (reader_.accept("if"))
      made.condition = formula();
    end();
    if (made.global.empty() || made.global.size() > 3 ||
        (!made.local.empty() && made.local.size() != made.global.size()))
      throw Error("global() takes one to three sizes, and local() as many");
    return made;
  }

private:
  Formula formula() { return {place_, reader_.expression()}; }

  std::vector<Formula> formulas() {
    std::vector<Formula> list;
    for (Expression &operand : reader_.operands())
      list.push_back({place_, std::move(operand)});
    return list;
  }

  void end() const {
    if (!reader_.at_end())
      reader_.refuse("the end");
  }

  const std::string &place_;
  Reader reader_;
};

std::string checked_name(const std::string &name) {
  const auto allowed = [](unsigned char c) {
    return c < 128 && (std::isalnum(c) || c == '_' || c == '.');
  };
  if (name.empty() || !std::ranges::all_of(name, allowed) ||
      ('.' + name + '.').find("..") != name.npos)
    throw Error(concat('\'', name, "' is not a name: letters, digits and _, joined by dots"));
  return name;
}

void set_once(std::string &slot, const std::string &value) {
  if (!slot.empty())
    throw Error("this is given twice");
  slot = value;
}

bool read_sample(std::vector<Sample> &samples, const Directive &directive) {
  if (directive.key != "sample" && !directive.key.starts_with("sample "))
    return false;
  Sample &sample = samples.emplace_back();
  if (directive.key != "sample") {
    const Directive count{directive.place, {}, directive.key.substr(7)};
    sample.count = Fields(count).only_formula().size({});
  }
  Fields(directive).assignments(sample.values);
  return true;
}

void read_tolerance(Entry &entry, const Directive &directive) {
  std::vector<Assignment> parts;
  Fields(directive).assignments(parts);
  for (auto &[name, value] : parts) {
    if (name != "absolute" && name != "relative")
      throw Error(concat("a tolerance is absolute or relative, not '", name, '\''));
    (name == "absolute" ? entry.absolute_tolerance : entry.relative_tolerance) = std::move(value);
  }
}

void read(Entry &entry, const Directive &directive) {
  const auto &[place, key, value] = directive;
  if (key == "name") {
    set_once(entry.name, checked_name(value));
  } else if (key == "alias") {
    for (const std::string &alias : split(value, ','))
      entry.aliases.push_back(checked_name(alias));
  } else if (key == "summary" || key == "body") {
    set_once(key == "body" ? entry.body : entry.summary, value);
  } else if (key == "detail") {
    entry.details.push_back(value);
  } else if (key == "range") {
    if (!entry.range.empty())
      throw Error("this is given twice");
    Fields(directive).range(entry.range);
  } else if (key == "let" || key == "length") {
    Fields(directive).steps(entry.steps, Step::Kind::let, key == "length");
  } else if (key == "require" || key == "differs") {
    (key == "require" ? entry.steps : entry.differences)
        .push_back(Fields(directive).condition_with_message());
  } else if (key == "in-place") {
    const std::vector<std::string> buffers = split(value, ',');
    if (buffers.size() < 2)
      throw Error("expected an output and its inputs");
    for (size_t input = 1; input < buffers.size(); ++input)
      entry.in_place.emplace(buffers[0], buffers[input]);
  } else if (key == "tolerance") {
    read_tolerance(entry, directive);
  } else if (key == "usual" || key == "data") {
    Fields(directive).assignments(key == "usual" ? entry.usual : entry.data);
  } else if (key == "stream") {
    if (value != "in" && value != "out")
      throw Error("expected 'in' or 'out'");
    entry.stream = value == "in" ? Stream::in : Stream::out;
  } else if (!read_sample(entry.samples, directive)) {
    throw Error("an entry has no such directive");
  }
}

void read(Tuned &tuned, const Directive &directive) {
  const auto &[place, key, value] = directive;
  if (key == "name") {
    if (value == "driver" || value == "library" || value == "tuned" || value == "semantics")
      throw Error(concat('\'', value, "' names a way to serve a call"));
    set_once(tuned.name, checked_name(value));
  } else if (key == "serves" || key == "options") {
    for (std::string &word : split(value, key == "serves" ? ',' : ' '))
      (key == "serves" ? tuned.serves : tuned.options).push_back(std::move(word));
  } else if (key == "needs" || key == "suits") {
    (key == "needs" ? tuned.needs : tuned.suits).push_back(Fields(directive).only_formula());
  } else if (key == "priority") {
    tuned.priority = as_integer(Fields(directive).only_formula().evaluate({}));
  } else if (key == "when") {
    tuned.steps.push_back({Step::Kind::condition, value, Fields(directive).only_formula()});
  } else if (key == "let" || key == "define") {
    Fields(directive).steps(tuned.steps, key == "let" ? Step::Kind::let : Step::Kind::define);
  } else if (key == "scratch" || key == "keep") {
    Fields(directive).assignments(key == "keep" ? tuned.keep : tuned.scratch);
  } else if (key == "prepare" || key == "pass") {
    (key == "pass" ? tuned.passes : tuned.preparation).push_back(Fields(directive).pass());
  } else if (!read_sample(tuned.samples, directive)) {
    throw Error("a tuned implementation has no such directive");
  }
}

template <class Manifest>
Manifest read_all(const std::vector<Directive> &directives,
                  std::initializer_list<std::string_view> required) {
  Manifest manifest;
  for (size_t index = 1; index < directives.size(); ++index)
    at_place(directives[index].place + ": " + directives[index].key,
             [&] { read(manifest, directives[index]); });
  for (const std::string_view key : required)
    if (std::ranges::find(directives, key, &Directive::key) == directives.end())
      throw Error(concat(directives[0].place, ": the directive '", key, "' is missing"));
  return manifest;
}

} // namespace

Value Formula::evaluate(const Scope &scope) const {
  return at_place(place, [&] { return expression.evaluate(scope); });
}

bool Formula::holds(const Scope &scope) const { return real(scope) != 0; }

double Formula::real(const Scope &scope) const {
  return at_place(place, [&] { return as_real(expression.evaluate(scope)); });
}

size_t Formula::size(const Scope &scope) const {
  return at_place(place, [&] {
    const std::int64_t value = as_integer(expression.evaluate(scope));
    if (value < 0)
      throw Error(concat("a size is ", value));
    return static_cast<size_t>(value);
  });
}

std::variant<Entry, Tuned> read_manifest(const std::vector<Directive> &directives) {
  const Directive &first = directives.at(0);
  if (first.key != "entry" && first.key != "tuned")
    throw Error(first.place + ": the first directive must be 'entry: 1' or 'tuned: 1'");
  if (first.value != "1")
    throw Error(concat(first.place, ": this kernelbind reads version 1 of the format, not '",
                       first.value, '\''));
  if (first.key == "entry")
    return read_all<Entry>(directives, {"name", "summary", "range"});
  return read_all<Tuned>(directives, {"name", "serves", "pass"});
}

} // namespace kernelbind::format
