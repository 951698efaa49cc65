// Kernel files that are parsed from memory.
#pragma once

#include "frontend/parse.hpp"
#include "support/catch.hpp"

namespace kernelbind::test {

using Strings = std::vector<std::string>;

class Snippet {
public:
  explicit Snippet(std::string text, Strings flags = {}) {
    request.path = "k.cl";
    request.flags = std::move(flags);
    request.memory_files["k.cl"] = std::move(text);
  }

  Snippet &with(const std::string &path, std::string text) {
    request.memory_files[path] = std::move(text);
    return *this;
  }
  Snippet &in(ir::Dialect dialect) {
    request.dialect = dialect;
    return *this;
  }
  Snippet &signatures_only() {
    request.signatures_only = true;
    return *this;
  }

  ir::Program program() const { return *accepted().program; }
  ir::Kernel kernel() const { return program().kernels.at(0); }
  std::string warnings() const { return accepted().messages; }

  std::string errors() const {
    const frontend::Result result = frontend::parse(request);
    REQUIRE_FALSE(result.program.has_value());
    return result.messages;
  }

  frontend::Request request;

private:
  frontend::Result accepted() const {
    frontend::Result result = frontend::parse(request);
    INFO(result.messages);
    REQUIRE(result.program.has_value());
    return result;
  }
};

inline Strings kernel_names(const ir::Program &program) {
  Strings names;
  for (const ir::Kernel &kernel : program.kernels)
    names.push_back(kernel.name);
  return names;
}

inline std::string repeat(const std::string &text, std::size_t count) {
  std::string out;
  for (std::size_t i = 0; i < count; ++i)
    out += text;
  return out;
}

} // namespace kernelbind::test
