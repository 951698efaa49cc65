// Rarer places for a kernel, which are only compiled. A comment counts each kernel.
#include "launch.hpp"
#include "makers.hpp"

#include <array>
#include <utility>

namespace twice_named {
struct Store {
  long *out;
  void operator()() const { *out = 1; }
};
namespace {
struct Store {
  long *out;
  void operator()() const { *out = 2; }
};
void store(long *out) { launch(Store{out}); } // kernel
} // namespace
} // namespace twice_named

template <class... Functions>
struct Overloaded : Functions... {
  using Functions::operator()...;
};
template <class... Functions>
Overloaded(Functions...) -> Overloaded<Functions...>;

struct InInitialiser {
  int value;
  InInitialiser(long *out, int in) : value((launch([=] { *out = in; }), in)) {} // kernel
};

template <class T>
struct Partial;
template <class T, int Count>
struct Partial<T[Count]> {
  friend void run(Partial, long *out) {
    launch([=] { *out = sizeof(T) * Count; });
  }
};

void abbreviated(long *out, auto... values) {
  launch([=, ... copies = values] { *out = (copies + ... + 0) + (values + ... + 0); });
}

/// The lambda in between can hand on no constant, and none needs to be.
template <class T>
void constants(long *out, T in) {
  const int one = 1;
  constexpr int size = sizeof(T);
  [out, in] { launch([=] { *out = std::array<T, size + one>{}[one] + in * size; }); }();
}

/// A captured std::array must not make std::apply a candidate.
template <class Function, class Other>
void apply(Function &&function, Other &&) {
  launch(function);
}

void all(long *out, int number, char letter) {
  launch(twice_named::Store{out}); // kernel
  twice_named::store(out);
  InInitialiser(out, 1);
  run(Partial<int[2]>(), out);  // kernel
  run(Partial<char[3]>(), out); // kernel
  abbreviated(out, 'a', 2L);    // kernel
  abbreviated(out);             // kernel
  constants(out, letter);       // kernel

  const auto sum = make_sum(1L, letter);
  const Holder<int> holder{number};
  const auto first = holder.with_specifiers();
  const auto second = Holder<int>::with_parameters(1);
  const auto third = holder.defined_outside(letter);
  launch([=] {
    *out = sum() + decltype(holder.with_specifiers())(first)(1) + second(2) + third();
  });                                             // kernel
  launch([out, by = times<3>] { *out = by(2); }); // kernel

  const Overloaded both{[=](char) { return letter; }, [=](int) { return number + letter; }};
  launch([=] { *out = both(1) + both('a'); }); // kernel
  const auto [left, right] = std::pair(letter, 2L);
  launch([=] { *out = left + right; }); // kernel
  const std::array<int, 2> pair{number, 2};
  apply([=] { *out = pair[0]; }, 0); // kernel

  struct Outer {
    struct Inner {
      long *to;
      void operator()() const { *to = 9; }
    };
  };
  launch(Outer::Inner{out}); // kernel
  const struct {
    int member;
  } unnamed{number};
  enum { one, two } choice = two;
  launch([=] { *out = unnamed.member + choice; }); // kernel
}
