#include "random_kernels.hpp"

#include <fmt/format.h>

#include <string_view>

namespace kernelbind::test {

const char *const common_source = R"(
#define PASTE_(x, y) x##y
#define PASTE(x, y) PASTE_(x, y)
#define APPLY(f, x) f(x)
#define OVERLOAD __attribute__((overloadable))
int linked_load(global const int *q);
int linked_store(global const int *q);
int peek(global const int *q) { return q[0]; }
int poke(global const int *q) { return *(global int *)q = -1; }
#ifdef A
#define CHOSEN poke
#else
#define CHOSEN peek
#endif
)";

const char *const linked_source = R"(
int linked_load(global const int *q) { return q[1]; }
int linked_store(global const int *q) { return ((global int *)q)[1] = -2; }
)";

const char *const common_flag = "-DFROM_FLAG=CHOSEN";

namespace {

/// Text for file scope, and for the kernel's body. `@` makes a name unique.
struct Piece {
  std::string_view outside;
  std::string_view inside;
};

// Expressions that use the pointer $p.
constexpr std::string_view loads[] = {
    "$p[1]", "*$p", "*($p + 2)", "vload2(1, $p).y", "peek($p)", "linked_load($p)", "($p != 0)"};
constexpr std::string_view stores[] = {
    "($p[2] = -3)",  "(*$p += 5)", "$p[3]++", "atomic_inc($p)", "(vstore2((int2)(-4), 0, $p), 0)",
    "(*&$p[1] = -5)"};
constexpr std::string_view stores_despite_const[] = {"(*(global int *)$p = -6)",
                                                     "poke($p)",
                                                     "linked_store($p)",
                                                     "(*(global int *)&$p[1] = -7)",
                                                     "(*(global int *)(size_t)$p = -8)",
                                                     "atomic_inc((global int *)$p)"};

// Ways to hand $p, of type $T, to the statement $S, which knows it as r@.
constexpr Piece routes[] = {
    {"", "$T r@ = $p; $S"},
    {"", "$T r@; r@ = sum == 12345 ? 0 : &$p[0]; $S"},
    {"", "size_t n@ = (size_t)$p; $T r@ = ($T)n@; $S"},
    {"", "struct { $T q; } s@ = {$p}; $T r@ = s@.q; $S"},
    {"", "$T v@[1]; v@[0] = $p; $T r@ = v@[0]; $S"},
    {"$T same@($T q) { return q; }", "$T r@ = same@($p); $S"},
    {"void put@($T *to, $T q) { *to = q; }", "$T r@; put@(&r@, $p); $S"},
    {"", "$T r@ = out;\n$IF\nr@ = $p;\n#endif\nif (r@ != out) {\n$S\n}"},
};

// Ways to choose between the expressions $X and $Y, which use $p. $x and $y do the same with q.
constexpr Piece choices[] = {
    {"", "$IF\nsum += $X;\n#else\nsum += $Y;\n#endif"},
    {"", "$IF\nsum += $X;\n#endif"},
    {"", "#if 0\nsum += $Y;\n#elif defined(B)\nsum += $X;\n#endif"},
    {"", "sum +=\n$IF\n$X\n#else\n$Y\n#endif\n;"},
    {"", "$IF\nif (sum != 12345) {\n#else\nif (sum == 12345) {\n#endif\nsum += $X; }"},
    {"", "sum += (int)\n$IF\nsizeof\n#endif\n($X);"},
    {"", "sum += FROM_FLAG($p);"},
    {"$IF\n#define M@ $X\n#else\n#define M@ $Y\n#endif", "sum += M@;"},
    {"$IF\n#define M@(q) $x\n#else\n#define M@(q) $y\n#endif", "sum += M@($p);"},
    {"#define M@(q) $x\n$IF\n#undef M@\n#define M@(q) $y\n#endif", "sum += APPLY(M@, $p);"},
    {"$IF\n#define M@(q) $x\n#endif\n#ifndef M@\n#define M@(q) $y\n#endif", "sum += M@($p);"},
    {"$IF\n#define M@ sizeof\n#else\n#define M@\n#endif", "sum += (int)M@($X);"},
    {"$F\n$IF\n#define M@ f@_0\n#else\n#define M@ f@_1\n#endif", "sum += APPLY(M@, $p);"},
    {"$F\n$IF\n#define M@ 0\n#else\n#define M@ 1\n#endif", "sum += PASTE(f@_, M@)($p);"},
    {"$F\n$IF\n#define f@_0 f@_1\n#endif", "sum += PASTE(f@_, 0)($p);"},
    {"$F", "sum +=\n$IF\nf@_0(\n#else\nf@_1(\n#endif\n$p);"},
    {"$F", "sum +=\n$IF\nf@_0\n#else\nf@_1\n#endif\n($p);"},
    {"$F", "$IF\nsum += f@_0($p);\n#else\nsum += f@_1($p);\n#endif"},
    {"$F\n$IF\ntypedef int t@;\n#else\ntypedef float t@;\n#endif",
     "sum += _Generic((t@)0, int: f@_0($p), float: f@_1($p));"},
    {"$IF\nint f@($T q) { return $x; }\n#else\nint f@($T q) { return $y; }\n#endif",
     "sum += f@($p);"},
    {"int f@($T q) {\n$IF\nreturn $x;\n#endif\nreturn $y; }", "sum += f@($p);"},
    {"#define D@(n, e) int n##@($T q) { return e; }\n$IF\nD@(f, $x)\n#else\nD@(f, $y)\n#endif",
     "sum += f@($p);"},
    {"#define D@(n) int n##@($T q) { return $x; }\n$IF\nD@(f)\n#else\n"
     "int f@($T q) { return $y; }\n#endif",
     "sum += f@($p);"},
    {"$IF\n#define M@ { return $x; }\n#else\n#define M@ { return $y; }\n#endif\nint f@($T q) M@",
     "sum += f@($p);"},
    {"$IF\n#define M@ $x\n#else\n#define M@ $y\n#endif\n"
     "#define D@(n) int n($T q) { return M@; }\nD@(f@)",
     "sum += f@($p);"},
    {"$IF\nint f@($T q, $T z) {\n#else\nint f@($T z, $T q) {\n#endif\nreturn $x; }",
     "sum += f@($p, spare);"},
    {"$IF\n#define M@ $T q, $T z\n#else\n#define M@ $T z, $T q\n#endif\nint f@(M@) { return $x; }",
     "sum += f@($p, spare);"},
    {"OVERLOAD int f@($T q, int i) { return $x; }\nOVERLOAD int f@($T q, float i) { return $y; }\n"
     "$IF\n#define M@ int\n#else\n#define M@ float\n#endif",
     "sum += f@($p, (M@)0);"},
    {"OVERLOAD int f@($T q, long i) { return $x; }\n"
     "$IF\nOVERLOAD int f@($T q, int i) { return $y; }\n#endif",
     "sum += f@($p, 0);"},
    {"$F\nint g@($T q) __attribute__((alias(\"f@_0\")));", "sum += g@($p);"},
    {"$F\n$IF\nint g@($T q) __attribute__((alias(\"f@_0\")));\n#else\n"
     "int g@($T q) { return $y; }\n#endif",
     "sum += g@($p);"},
    {"", "{\n$IF\n$T $p = spare;\n#endif\nsum += $X; }"},
    {"", "{ union { $T q; global int *w; } u = {$p};\n$IF\n*u.w = -9;\n#endif\n}"},
    {"$IF\n#define M@ $X\n#else\n#define M@ $Y\n#endif\n#define m@M M@", "sum += PASTE(m@, M);"},
};

constexpr std::string_view conditions[] = {"#ifdef A", "#ifndef A", "#if defined(B)",
                                           "#if !defined(A) || defined(B)",
                                           "#if __OPENCL_VERSION__ >= 200"};

std::string replaced(std::string_view text,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> pairs) {
  std::string result(text);
  for (const auto &[from, to] : pairs)
    for (std::size_t at = 0; (at = result.find(from, at)) != result.npos; at += to.size())
      result.replace(at, from.size(), to);
  return result;
}

class KernelWriter {
public:
  KernelWriter(std::size_t number, std::mt19937 &random) : number_(number), random_(random) {}

  RandomKernel write() {
    RandomKernel kernel;
    kernel.name = fmt::format("k{}", number_);
    std::string parameters;
    std::string body;
    for (std::size_t i = 0; i < buffers; ++i) {
      const std::string name = fmt::format("p{}", i);
      is_const_ = kernel.is_const[i] = one_in(3);
      parameters += fmt::format("{}{}, ", type(), name);
      body += statement(name) + '\n';
    }
    kernel.source = fmt::format("{}kernel void {}({}global int *out) {{\n"
                                "global int *spare = out + {};\nint sum = 0;\n{}*out = sum;\n}}\n",
                                outside_, kernel.name, parameters, cells, body);
    kernel.driver_source =
        replaced(kernel.source, {{"__attribute__((alias(\"", "{ return "}, {"\")));", "(q); }"}});
    return kernel;
  }

private:
  // The standard's distributions differ between libraries, and a seed must not.
  bool one_in(unsigned count) { return random_() % count == 0; }
  const auto &pick(const auto &list) { return list[random_() % std::size(list)]; }

  std::string_view type() const { return is_const_ ? "global const int *" : "global int *"; }

  std::string_view expression() {
    if (!one_in(3))
      return pick(loads);
    return is_const_ || one_in(4) ? pick(stores_despite_const) : pick(stores);
  }

  std::string statement(const std::string &pointer) {
    const std::string id = fmt::format("{}_{}", number_, pieces_++);
    // Plain statements are common, so that one doubtful piece seldom hides another's fault.
    const Piece piece = one_in(2)   ? Piece{"", "sum += $X;"}
                        : one_in(4) ? pick(routes)
                                    : pick(choices);
    const bool is_route = piece.inside.find("$S") != piece.inside.npos;
    const std::string inner = is_route ? statement("r" + id) : "";
    const std::string_view first = expression();
    const std::string_view second = expression();
    const std::string_view condition = pick(conditions);
    const auto fill = [&](std::string_view text) {
      return replaced(text, {{"$F", "int f@_0($T q) { return $x; }\nint f@_1($T q) { return $y; }"},
                             {"$x", replaced(first, {{"$p", "q"}})},
                             {"$y", replaced(second, {{"$p", "q"}})},
                             {"$X", first},
                             {"$Y", second},
                             {"$p", pointer},
                             {"$T", type()},
                             {"$IF", condition},
                             {"@", id},
                             {"$S", '\n' + inner + '\n'}});
    };
    outside_ += fill(piece.outside) + '\n';
    return fill(piece.inside);
  }

  std::size_t number_;
  std::mt19937 &random_;
  std::string outside_;
  unsigned pieces_ = 0;
  bool is_const_ = false;
};

} // namespace

RandomKernel random_kernel(std::size_t number, std::mt19937 &random) {
  return KernelWriter(number, random).write();
}

} // namespace kernelbind::test
