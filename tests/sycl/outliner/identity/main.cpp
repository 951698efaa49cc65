// Each kernel must run its own code with its own captures, wherever and however it is written.
#include "../on_device.hpp"
#include "makers.hpp"

#include "leads_to_makers.hpp"

#include <array>
#include <string>
#include <tuple>
#include <utility>

namespace {

struct Doubler {
  int value;
  long operator()() const { return value * 2L; }
};

class Private {
  enum class Mode { Add, Negate };
  template <Mode Chosen>
  class Apply {
    short value_;
    char pad_ = 0;

  public:
    explicit Apply(short value) : value_(value) {}
    long operator()() const { return Chosen == Mode::Add ? value_ + pad_ + 1 : -value_; }
  };
  int member_ = 40;

public:
  void run() const {
    expect(8, Apply<Mode::Add>(7));
    expect(-7, Apply<Mode::Negate>(7));
    expect(42, [*this] { return member_ + 2; });
    const char more = 3;
    expect(43, [=, copy = member_] { return copy + more; });
  }
};

template <class T>
struct Stream {
  void run(long expected);
  template <int Factor>
  void scale(T value) {
    expect(value * Factor, [=] { return value * Factor; });
  }
};

template <class Renamed>
void Stream<Renamed>::run(long expected) {
  expect(expected, [] { return sizeof(Renamed); });
}

template <class Function>
struct Outer {
  struct Inner {
    Function function;
    long operator()() const { return function() + 1; }
  };
};

template <class... Values>
void packs(long expected, Values... values) {
  expect(expected, [=] { return (0L + ... + values); });
}

template <template <class...> class Holder>
void holders(long expected) {
  expect(expected, [] { return std::get<0>(Holder<int, int>(sizeof(Holder<char, char>), 0)); });
}

template <class A, class B>
struct Wide : std::tuple<A, B> {
  using std::tuple<A, B>::tuple;
  long pad = 0;
};

template <auto Value>
void values(long expected) {
  expect(expected, [] { return static_cast<long>(Value); });
}

long three() { return 3; }
long four() { return 4; }
template <long (*Function)()>
void functions(long expected) {
  expect(expected, [] { return Function(); });
}

template <class Name>
void same_code() {
  expect(9, [] { return 9; });
}

template <class T>
void local_classes(T value) {
  class Local {
    T value_;

  public:
    explicit Local(T held) : value_(held) {}
    long operator()() const { return value_ + static_cast<long>(sizeof(T)); }
  };
  expect(value + static_cast<long>(sizeof(T)), Local(value));
}

template <bool Uses>
void discarded(int small, long large) {
  const auto inner = [=] { return small + large; };
  constexpr int tile = 4;
  expect(Uses ? small + large : tile, [=] {
    if constexpr (Uses)
      return inner();
    else
      return std::array<int, tile>().size();
  });
}

// As in a command group, the lambda around the kernel names the constants first.
template <int Length>
void constants(long one) {
  constexpr std::size_t read = 16, bound = Length;
  const int argument = 3, inner = 5;
  [&] {
    const long sum = static_cast<long>(read + bound) + argument;
    expect(sum + 10, [=] {
      char bytes[bound] = {};
      const std::array<char, argument> more{};
      const auto plain = [] { return std::array<char, inner>().size(); };
      return one * read + sizeof bytes + sizeof more + plain() + std::size_t{inner};
    });
  }();
}

void templates() {
  constants<7>(1);
  Stream<char>().run(1);
  Stream<long>().run(8);
  Stream<int>().scale<2>(5);
  Stream<int>().scale<-3>(5);
  const auto one = [] { return 1; };
  const auto two = [] { return 2; };
  expect(2, Outer<decltype(one)>::Inner{one});
  expect(3, Outer<decltype(two)>::Inner{two});
  packs(0);
  packs(103, 'a', short{2}, 4L);
  holders<std::pair>(2);
  holders<Wide>(16);
  enum class Local { A = 5, B = 6 };
  values<Local::A>(5);
  values<Local::B>(6);
  functions<three>(3);
  functions<four>(4);
  same_code<class First>();
  same_code<class Second>();
  local_classes(char{1});
  local_classes(2L);
  discarded<true>(1, 20);
  discarded<false>(1, 20);
  const auto generic = [](auto value, long expected) {
    expect(expected, [] { return sizeof(decltype(value)); });
  };
  generic('a', 1);
  generic(1L, 8);
}

struct Empty {};
struct Base {
  char tag;
};
struct Derived : Empty, Base {
  unsigned low : 3;
  int high : 13;
  union {
    float real;
    int whole;
  };
  bool flag;
  short pair[2][2];
};
#pragma pack(push, 1)
struct Packed {
  char first;
  long second;
};
#pragma pack(pop)

void members(int one) {
  Derived derived{};
  derived.tag = 1;
  derived.low = 5;
  derived.high = -300;
  derived.whole = 7000;
  derived.flag = true;
  derived.pair[1][0] = 20;
  expect(6727, [=] {
    return derived.tag + static_cast<int>(derived.low) + derived.high + derived.whole +
           derived.flag + derived.pair[one][0];
  });
  int table[100];
  for (int index = 0; index < 100; ++index)
    table[index] = index * index;
  expect(9801, [=] { return table[98 + one]; });
  const Packed packed{2, 1L << 40};
  const Empty empty;
  expect((1L << 40) + 3, [=] { return packed.first + packed.second + sizeof(Empty(empty)); });
  const auto [left, right] = std::pair(char{4}, 50L);
  expect(54, [=, left = left, right = right] { return left + right; });
  const int &reference = one;
  expect(1, [=] { return reference; });
  const std::string unused = "only the host reads this";
  expect(1, [unused, one] { return one; });
  const int global = one + 1, local = one + 2, min = one + 3, größe = one + 4;
  expect(14, [=] { return global + local + min + größe; });
}

struct Weights {
  int first[3], second[2];
  long bias;
};

long sum_of(const int *items, int count) {
  long sum = 0;
  for (int index = 0; index < count; ++index)
    sum += items[index];
  return sum;
}

/// On a device with no shared virtual memory, these run only if the result's pointer stays a value.
void walks(int one) {
  const Weights weights{{1, 2, 3 * one}, {40, 50}, 600}, others{{7, 8, 9}, {1, 1}, 9000};
  const std::array<float, 20> long_array{1, 2, 4.0F * static_cast<float>(one)};
  expect(96, [=] { return sum_of(weights.first, 2 + one) + sum_of(weights.second, 1 + one); });
  // Programs read a struct of vectors as one array, though C++ does not promise that they can.
  const struct {
    sycl::int2 top, bottom;
  } matrix{{1, 2}, {30, 400 * one}};
  expect(433, [=] { return sum_of(reinterpret_cast<const int *>(&matrix), 3 + one); });
  expect(613, [=] {
    long sum = weights.bias;
    for (const int item : weights.first)
      sum += item;
    for (const float item : long_array)
      sum += static_cast<long>(item);
    return sum;
  });
  expect(9, [=] { return (one == 1 ? others.first : weights.first)[one + 1]; });
}

#define LAMBDA [=]
#define FORWARD(expected, function) expect(expected, function)
#define FORWARD_TWICE(expected, function) FORWARD(expected, function)
#define TWICE(statement) statement, statement
#define OPERATION(expected, operator_) expect(expected, [=] { return a operator_ b; });
#define OPERATION_pasted(expected, operator_) OPERATION(expected, operator_)
#define PASTE(name, expected, operator_) OPERATION_##name(expected, operator_)
#define EACH(apply) apply(8, +) apply(4, -)
#define BODY(expected, body) expect(expected, [=] body)
#define SCOPES(statement)                                                                          \
  {                                                                                                \
    const char scoped = static_cast<char>(a);                                                      \
    statement;                                                                                     \
  }                                                                                                \
  {                                                                                                \
    const long scoped = a;                                                                         \
    statement;                                                                                     \
  }

void macros(int a, long b) {
  expect(8, LAMBDA { return a + b; });
  FORWARD_TWICE(12, [=] { return a * b; });
  FORWARD_TWICE(3, LAMBDA { return a / b; });
  TWICE(expect(4, [=] { return a - b; }));
  OPERATION(12, *) OPERATION(0, %) EACH(OPERATION) PASTE(pasted, 2, &) BODY(24, { return a << b; });
  SCOPES(expect(6 + sizeof scoped, [=] { return scoped + sizeof scoped; }))
}

} // namespace

int main() {
  expect(14, Doubler{7});
  Private().run();
  templates();
  members(1);
  walks(1);
  macros(6, 2);

  expect(703, make_mixed(3, 7));
  expect(205, make_through(9));
  expect(12, make_scaled(3, 1));
  expect(1, make_scaled('a', 1));
  const auto generic = make_generic(9, 30);
  expect(36, [=] { return decltype(make_generic(0, 0))(generic)(1); });
  const long sum = sum_on_host(2);
  expect(316, [=] { return sum; });
  run_other_file();
  expect(__LINE__, [] { return __LINE__; });
  return failures != 0 ? 1 : 0;
}
