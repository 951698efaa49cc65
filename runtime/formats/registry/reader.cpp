#include "formats/registry/expression.hpp"

#include "support/strings.hpp"

#include <charconv>
#include <limits>

namespace kernelbind::format {
namespace {

/// Bounds the depth of an expression, and so the stack that it takes.
constexpr size_t most_tokens = 1000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

/// Zero for what is not a binary operator.
int precedence(std::string_view token) {
  if (token.size() == 2)
    return token == "||"                    ? 1
           : token == "&&"                  ? 2
           : token == "==" || token == "!=" ? 3
           : token == "<=" || token == ">=" ? 4
           : token == "<<" || token == ">>" ? 5
                                            : 0;
  const char c = token.size() == 1 ? token[0] : '\0';
  return c == '<' || c == '>'               ? 4
         : c == '+' || c == '-'             ? 6
         : c == '*' || c == '/' || c == '%' ? 7
                                            : 0;
}

size_t token_size(std::string_view text) {
  if (text[0] == '"') {
    const size_t end = text.find('"', 1);
    if (end == text.npos)
      throw Error("a string does not end");
    return end + 1;
  }
  if (!is_digit(text[0]) && !is_letter(text[0]))
    return text.size() > 1 && precedence(text.substr(0, 2)) ? 2 : 1;
  size_t size = 1;
  const auto is_exponent_sign = [&] {
    return is_digit(text[0]) && text[size - 1] == 'e' && (text[size] == '-' || text[size] == '+');
  };
  while (size < text.size() &&
         (is_digit(text[size]) || is_letter(text[size]) || text[size] == '.' || is_exponent_sign()))
    ++size;
  return size;
}

template <class Number>
Value read_number(std::string_view token) {
  Number number{};
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), number);
  if (error != std::errc() || end != token.data() + token.size())
    throw Error(concat('\'', token, "' is not a number, or is too large"));
  return number;
}

Expression constant(Value value) { return {Expression::Kind::constant, std::move(value), {}, {}}; }

Expression call(std::string_view name, auto... operands) {
  Expression made{Expression::Kind::call, {}, std::string(name), {}};
  (made.operands.push_back(std::move(operands)), ...);
  return made;
}

} // namespace

Reader::Reader(std::string_view text) : rest_(text) { advance(); }

void Reader::advance() {
  if (++count_ > most_tokens)
    throw Error("it is too long");
  while (rest_.starts_with(' ') || rest_.starts_with('\t'))
    rest_.remove_prefix(1);
  token_ = rest_.substr(0, rest_.empty() ? 0 : token_size(rest_));
  rest_.remove_prefix(token_.size());
}

bool Reader::accept(std::string_view token) {
  if (token_ != token)
    return false;
  advance();
  return true;
}

void Reader::expect(std::string_view token) {
  if (!accept(token))
    refuse(concat('\'', token, '\''));
}

void Reader::refuse(std::string_view expected) const {
  throw Error(
      concat("expected ", expected, at_end() ? " at the end" : concat(" at '", token_, '\'')));
}

std::string Reader::name() {
  if (at_end() || !is_letter(token_[0]))
    refuse("a name");
  std::string word(token_);
  advance();
  return word;
}

std::string Reader::string() {
  if (!token_.starts_with('"'))
    refuse("a string");
  std::string text(token_.substr(1, token_.size() - 2));
  advance();
  return text;
}

std::vector<Expression> Reader::operands() {
  std::vector<Expression> list;
  expect("(");
  if (accept(")"))
    return list;
  do
    list.push_back(expression());
  while (accept(","));
  expect(")");
  return list;
}

Expression Reader::expression() {
  Expression condition = binary(1);
  if (!accept("?"))
    return condition;
  Expression then = expression();
  expect(":");
  return call("?", std::move(condition), std::move(then), expression());
}

Expression Reader::binary(int least_precedence) {
  Expression left = unary();
  while (precedence(token_) >= least_precedence) {
    const std::string_view symbol = token_;
    advance();
    left = call(symbol, std::move(left), binary(precedence(symbol) + 1));
  }
  return left;
}

Expression Reader::unary() {
  if (accept("-"))
    return call("*", constant(std::int64_t{-1}), unary());
  if (accept("!"))
    return call("!", unary());
  if (accept("inf"))
    return constant(std::numeric_limits<double>::infinity());
  if (accept("nan"))
    return constant(std::numeric_limits<double>::quiet_NaN());
  if (accept("(")) {
    Expression inner = expression();
    expect(")");
    return inner;
  }
  if (token_.starts_with('"'))
    return constant(string());
  if (!at_end() && is_digit(token_[0])) {
    const std::string_view number = token_;
    advance();
    return constant(number.find_first_of(".e") == number.npos ? read_number<std::int64_t>(number)
                                                              : read_number<double>(number));
  }
  if (at_end() || !is_letter(token_[0]))
    refuse("a value");

  const std::string word = name();
  if (token_ != "(")
    return {Expression::Kind::name, {}, word, {}};
  if (word == "length" || word == "type") {
    advance();
    const std::string parameter = name();
    expect(")");
    return {Expression::Kind::name, {}, concat(word, '(', parameter, ')'), {}};
  }
  Expression made{Expression::Kind::call, {}, word, operands()};
  if (!is_function(word, made.operands.size()))
    throw Error(
        concat("there is no function '", word, "' of ", made.operands.size(), " arguments"));
  return made;
}

} // namespace kernelbind::format
