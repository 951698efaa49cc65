#include "kernel.hpp"

#include <cctype>

namespace ptx {
namespace {

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != text.npos;) {
    const size_t end = text.find_first_of(separators, at);
    parts.emplace_back(text.substr(at, end - at));
    at = end;
  }
  return parts;
}

Register find_register(Kernel &kernel, const std::string &name) {
  const auto [found, is_new] = kernel.names.try_emplace(name, kernel.values.size());
  if (is_new) // One that is read before it is written holds NaNs.
    kernel.values.push_back(name.starts_with("0f") ? std::stoull(name.substr(2), nullptr, 16)
                            : name[0] == '-' || std::isdigit(name[0])
                                ? std::stoull(name, nullptr, 0)
                                : ~Bits{0});
  return found->second;
}

void define(Kernel &kernel, const std::string &name, Bits value) {
  const Register holder = find_register(kernel, name);
  kernel.values[holder] = value;
}

void add_variable(Kernel &kernel, const std::string &statement) {
  const auto words = split(statement, " []"); // .shared .align 16 .b8 NAME[BYTES]
  const bool is_shared = words[0] == ".shared";
  size_t &used = is_shared ? kernel.shared_bytes : kernel.private_bytes;
  const size_t alignment = std::stoul(words.at(2));
  used = (used + alignment - 1) / alignment * alignment;
  define(kernel, words.at(4), (is_shared ? shared_start : 0) + used);
  used += words.size() > 5 ? std::stoul(words[5]) : 8;
}

void add_instruction(Kernel &kernel, std::string text) {
  Instruction made;
  made.text = text;
  const auto take_word = [&] {
    std::string word = split(text, " ").at(0);
    text.erase(0, text.find(word) + word.size());
    return word;
  };
  const std::string guard = text[0] == '@' ? take_word() : "@1";
  made.runs_if = guard[1] != '!';
  made.guard = find_register(kernel, guard.substr(made.runs_if ? 1 : 2));
  made.words = split(take_word(), ".");
  for (const std::string &word : made.words)
    if (word == "pred")
      made.types.push_back({'b', 1});
    else if (word == "tf32")
      made.types.push_back({'t', 32});
    else if (word.size() > 1 && std::string_view("busf").find(word[0]) != word.npos &&
             std::isdigit(word[1]))
      made.types.push_back({word[0], static_cast<unsigned>(std::stoul(word.substr(1)))});
  for (size_t at = 0; (at = text.find_first_not_of(" ,]}", at)) != text.npos;) {
    const size_t end = text.find(text[at] == '{' ? '}' : ',', at);
    auto &operand = made.operands.emplace_back();
    for (const std::string &name : split(text.substr(at, end - at), " ,{}[]+|"))
      operand.push_back(find_register(kernel, name));
    if (text[at] == '[' && operand.size() == 1)
      operand.push_back(find_register(kernel, "0"));
    at = end;
  }
  made.function = arithmetic(made);
  kernel.code.push_back(std::move(made));
}

void add_statement(Kernel &kernel, std::string text) {
  text.erase(0, text.find_first_not_of(" {}"));
  if (text.starts_with('$')) {
    const size_t colon = text.find(':');
    define(kernel, text.substr(0, colon), kernel.code.size());
    add_statement(kernel, text.substr(colon + 1));
  } else if (text.starts_with(".shared") || text.starts_with(".local")) {
    add_variable(kernel, text);
  } else if (!text.empty() && text[0] != '.') {
    add_instruction(kernel, text);
  }
}

} // namespace

std::map<std::string, Kernel> parse(const std::string &text) {
  std::string plain;
  for (const std::string &line : split(text, "\n"))
    plain += line.substr(0, line.find("//")) + ' ';
  std::ranges::replace(plain, '\t', ' ');

  std::map<std::string, Kernel> kernels;
  for (size_t at = 0; (at = plain.find(".entry ", at)) != plain.npos;) {
    const size_t open = plain.find('(', at), close = plain.find(')', open);
    Kernel &kernel = kernels[split(plain.substr(at, open - at), " ").back()];
    for (const std::string &parameter : split(plain.substr(open + 1, close - open - 1), ",")) {
      const size_t offset = sizeof(Bits) * kernel.parameters.size();
      kernel.parameters.push_back({offset, parameter.find(".ptr") != parameter.npos});
      define(kernel, split(parameter, " ").back(), offset);
    }
    const size_t body = at = plain.find('{', close);
    for (int depth = 1; depth > 0; depth += plain.at(at) == '{' ? 1 : -1)
      at = plain.find_first_of("{}", at + 1);
    for (const std::string &statement : split(plain.substr(body, at - body), ";"))
      add_statement(kernel, statement);
  }
  return kernels;
}

} // namespace ptx
