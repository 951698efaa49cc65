// How large a buffer each kind of kernel is proved to need. The range is 16 in groups of 4, and `n`
// is 10. A need of 1 means that nothing is proved.
#include "trial.hpp"

#include "support/catch.hpp"

using namespace kernelbind::test;

namespace {

struct Need {
  const char *body;
  int elements;
  const char *before = "";
};

void check_needs(std::initializer_list<Need> needs, const std::vector<std::string> &flags = {}) {
  for (const auto &[body, elements, before] : needs) {
    INFO(before << ' ' << body);
    CHECK(Trial(kernel_with(body, before), flags).needed() == elements);
  }
}

} // namespace

TEST_CASE("indices") {
  check_needs({
      {"out[i] = 0;", 16},
      {"out[2 * i + 1]++;", 32},
      {"out[i - 1] = 0;", -1},
      {"out[n - 1 - i] = 0;", -1},
      {"out[i / 3] = 0;", 6},
      {"out[i % n] = 0;", 10},
      {"out[i ^ 17] = 0;", 32},
      {"out[(i << 2) | 1] = 0;", 62},
      {"out[i >> 33] = 0;", 8},
      {"out[i & ~3] = 0;", 13},
      {"out[mad24(i, n, 3)] = 0;", 154},
      {"out[min(i, n)] = 0;", 11},
      {"out[clamp(i - 5, 0, n - 3)] = 0;", 8},
      {"out[abs(i - n)] = 0;", 11},
      {"out[convert_uchar_sat(i * 100)] = 0;", 256},
      {"out[select(i, 3, i > 7)] = 0;", 8},
      {"out[i < n ? i : 0] = 0;", 10},
      {"out[get_group_id(0)] = 0;", 4},
      {"out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 0;", 16},
      {"out[get_num_groups(0) + get_global_size(0) + get_work_dim()] = 0;", 22},
      {"out[get_global_id(1) + get_global_size(2)] = 0;", 2},
      {"int2 p = (int2)(i, n); p.yx += (int2)(1, 2); out[p.x * p.y] = 0;", 188},
      {"int a[2] = {i}; a[1] += 3; out[a[0] + a[1]] = 0;", 19},
      {"out[N + E + sizeof(short)] = 0;", 15, "constant int N = 5; enum { D = 6, E };"},
      {"out[({ int t = i; t + 1; })] = 0;", 17},
  });
}

TEST_CASE("wrapping is followed where it is defined, and proves nothing elsewhere") {
  check_needs({
      {"out[(uchar)(i * 50)] = 0;", 251},
      {"uint j = i - 1; if (j < n) out[j] = 0;", 10},
      {"size_t j = get_global_id(0) - 1; if (j < n) out[j] = 0;", 10},
      {"out[(get_global_id(0) - 1) + 1] = 0;", 16},
      {"out[i + 0xffffffffu + 1u] = 0;", 16},
      {"uchar c = 250; c += n; out[c] = 0;", 5},
      {"bool b = 0; b += 2; out[b * 7] = 0;", 8},
      {"bool b = 1; for (int j = 0; j < 2; j++, b++) if (!b) out[i] = 0;", 1},
      {"out[(INT_MAX - 5 + n) & 63] = 0;", 1},
      {"out[mul24(n << 24, 1) & 63] = 0;", 1},
      {"out[20 / (n - 10)] = 0;", 1},
      {"for (uchar c = 252; c != 2; c++) if (c < 200) out[c * 5] = 0;", 1},
  });
}

TEST_CASE("guards and jumps") {
  check_needs({
      {"if (i < n) out[i] = 0;", 10},
      {"if (i <= n) out[i] = 0;", 11},
      {"if (i >= n) return; out[i] = 0;", 10},
      {"if (i > 0 && i < n) out[i - 1] = 0;", 9},
      {"if (i < 3 || i == 7) out[i] = 0;", 8},
      {"if (i >= n) {} else out[i] = 0;", 10},
      {"i < n && (out[i] = 0);", 10},
      {"if (i > 4) { if (i != 6) return; } out[i] = 0;", 7},
      {"if (i >= n) i = n - 1; out[i] = 0;", 10},
      {"if (get_local_id(0) == 0 && i < n) out[i] = 0;", 9},
      {"if (data[0]) n = 3; out[i] = 0;", 16},
      {"if (data[0] || i == 5) out[i] = 0;", 6},
      {"if (data[0]) out[i] = 1; else if (data[1]) out[i] = 2; else if (i < n) out[i] = 3;", 10},
      {"if (data[0]) out[i] = 1; else if (data[1]) out[i] = 2;", 1},
      {"if (data[0]) { if (data[1]) return; out[i] = 1; } else out[i] = 2;", 1},
      {"if (data[0]) { if (data[1]) out[i] = 1; else out[i] = 2; } else out[i] = 3;", 16},
      {"if (data[0]) { out[i] = 1; return; } if (data[1]) { out[i] = 2; return; } out[i] = 3;", 16},
      {"if (data[0]) { out[i] = 1; return; } if (i < n) out[i] = 2;", 10},
      {"if (data[0]) { out[i] = 1; return; } if (data[1]) return; out[i] = 2;", 1},
      {"if (data[0]) { out[i] = 1; return; } i++; out[i] = 2;", 1},
      {"for (int j = 0; j < n; j++) { if (data[j]) { out[j] = 1; continue; } out[j] = 2; }", 10},
      {"for (int j = 0; j < n; j++) { if (data[j]) { out[j] = 1; break; } out[j] = 2; }", 1},
      {"if (!data) out[i] = 0;", 1},
      {"if (data != 0) out[i] = 0;", 16},
      {"do { if (i > 5) break; out[i] = 0; } while (0);", 6},
      {"do { if (i > 5) break; i = 20; } while (0); out[i] = 0;", 21},
      {"switch (i) { case 2: i = 30; case 3: i++; break; default: return; } out[i] = 0;", 32},
      {"switch (n) { default: i = 40; break; case 10: break; } out[i] = 0;", 16},
      {"switch (n) { case 10: if (i > 3) break; return; } out[20 - i] = 0;", 17},
      {"return; out[i] = 0;", 1},
  });
}

TEST_CASE("guards that compare vectors") {
  check_needs({
      {"if (any((int2)(i, 0) >= (int2)(n, 1))) return; out[i] = 0;", 10},
      {"if (any((int2)(i, 1) >= (int2)(n, 1))) return; out[i] = 0;", 1},
      {"uint2 p = (uint2)(i, i - 3); if (all(p < (uint)n)) out[20 - i] = 0;", 18},
      {"int2 p = (int2)(i, 1); if (all(p > 0 && p <= n)) out[i] = 0;", 11},
      {"int2 p = (int2)(i, 1); if (!any(p < 0 || p > n)) out[i] = 0;", 11},
      {"int2 p = (int2)(i, 1); if (!any((p < 0) | (p > n))) out[i] = 0;", 11},
      {"out[5 - ((int2)(i, 0) > 3).x] = 0;", 7},
      {"if (any((int2)(i, 1))) out[i] = 0;", 1},
      {"if (any((float2)(i, 1) > 3)) out[i] = 0;", 1},
  });
}

TEST_CASE("a channel or a pipe that does not block may fail or succeed") {
  const char *intel = "\n#pragma OPENCL EXTENSION cl_intel_channels : enable\nchannel int c;"
                      "int take(bool *is_valid) { return read_channel_nb_intel(c, is_valid); }";
  const char *xilinx = "pipe int p __attribute__((xcl_reqd_pipe_depth(16)));";
  check_needs({
      {"for (int j = 0; write_channel_nb_intel(c, j); j++) out[j] = 0;", 1, intel},
      {"bool is_valid; take(&is_valid); if (is_valid) out[i] = 0;", 1, intel},
      {"out[i] = read_channel_intel(c);", 16, intel},
      {"int v, j = 0; while (read_pipe(p, &v) == 0) out[j++] = v;", 1, xilinx},
      {"int v = 0; if (write_pipe(p, &v) == 0) out[i] = 0;", 1, xilinx},
      {"read_pipe_block(p, &out[i]);", 16, xilinx},
  });
}

TEST_CASE("loops") {
  check_needs({
      {"for (int j = 0; j < n; j++) out[j] = 0;", 10},
      {"for (int j = 0; j <= n; j += 3) out[j] = 0;", 10},
      {"for (int j = n; j > 0; --j) out[j] = 0;", 11},
      {"for (int j = n; j >= 0; --j) out[j - 1] = 0;", -1},
      {"for (uint j = n; j-- > 0;) out[j] = 0;", 10},
      {"for (int j = 0; j != n; j++) out[j] = 0;", 10},
      {"for (int j = 20; j < n; j--) out[5] = 0;", 1},
      {"for (int j = i; j < 100 * n; j += get_global_size(0)) out[j] = 0;", 1000},
      {"for (size_t j = i; j < 1000000 * n; j += get_global_size(0)) out[j] = 0;", 10000000},
      {"for (int j = 0; j < i; j++) out[i * n + j] = 0;", 165},
      {"for (int s = 1; s < n; s *= 2) out[s] = 0;", 9},
      {"for (uint s = 1; s < n; s <<= 1) out[s] = 0;", 9},
      {"for (size_t s = n; s > 0; s /= 2) out[20 - s] = 0;", 20},
      {"for (int s = n; s; s >>= 1) out[20 - s] = 0;", 20},
      {"int j = 0; do out[j] = 0; while (++j < n);", 10},
      {"int j = 30; do out[j] = 0; while (++j < n);", 31},
      {"for (int j = 0;; j++) { if (j == n) break; out[j] = 0; }", 10},
      {"for (int j = 0; j < 50; j++) { out[j] = 0; if (j >= n) return; }", 11},
      {"for (int j = 0; j < n; j++) { if (j % 4) continue; out[j] = 0; }", 9},
      {"for (int j = 0; j < n; j++) { if (data[j]) continue; n = n; } out[n] = 0;", 11},
      {"int j = 0; while (j < n) j += 4; out[j] = 0;", 13},
      {"for (int y = 0; y < 3; y++) for (int x = 0; x < n; x++) *out++ = 0;", 30},
      {"for (global int *p = out; p < out + n; ++p) *p = 0;", 10},
      {"for (int j = 0; j < n; j++) if (j > 20) return; out[i] = 0;", 16},
      {"for (int j = 0; j < n; j++) { out[i + j] = 0; if (data[j]) break; }", 16},
      {"for (int j = 0; j < 40; j++) { if (j % 8 == 3) break; out[j] = 0; }", 1},
      {"int m = 0; for (int j = 0; j < n; j++) if (data[j]) out[m++] = 0;", 1},
      {"for (int j = 0; j < n; j++) if (j == 5) return; out[i] = 0;", 1},
      {"int j = 0; for (; j < n; j++) if (j == 2) break; out[j] = 0;", 1},
      {"for (;;) {} out[i] = 0;", 1},
  });
}

TEST_CASE("pointers, members and functions") {
  check_needs({
      {"out += n; *(out + i) = 0;", 26},
      {"global int *p = &out[i]; p[1] = 0;", 17},
      {"(n > 5 ? out : data)[i] = 0;", 16},
      {"(n > 15 ? out : data)[i] = 0;", 1},
      {"((global char *)out)[i] = 0;", 4},
      {"((global int4 *)out)[i].y = 0;", 62},
      {"((global int3 *)out)[i] = 0;", 63},
      {"((global S *)out)[i].b[1] = 0;", 63, "typedef struct { int a, b[2], c; } S;"},
      {"out[(out + n) - out] = 0;", 11},
      {"vstore4((int4)0, i, out);", 64},
      {"vstore3((int3)0, i, out + 1);", 49},
      {"vstore_half2_rte((float2)0, i, (global half *)out);", 16},
      {"vstorea_half3((float3)0, i, (global half *)out);", 32},
      {"atomic_inc(out + i);", 16},
      {"frexp(1.0f, &out[n]);", 11},
      {"local int t[64]; event_t e = async_work_group_copy(out, t, n, 0);", 10},
      {"local int t[64]; event_t e = async_work_group_strided_copy(out, t, n, 3, 0);", 28},
      {"put(out, i, n);", 10, "void put(global int *p, int i, int n) { if (i < n) p[i] = 0; }"},
      {"out[edge(i, n)] = 0;", 10, "int edge(int i, int n) { if (i < n) return i; return n - 1; }"},
      {"stop(i); out[i] = 0;", 16, "void stop(int i) { if (i > 3) return; }"},
      {"V v = {out, n}; *at(v, i) = 0;", 151,
       "typedef struct { global int *p; int step; } V;"
       "global int *at(V v, int i) { return v.p + i * v.step; }"},
      {"other(out + 1);", 17, "kernel void other(global int *p) { p[get_global_id(0)] = 0; }"},
  });
  check_needs({{"int *p = out; p[get_global_linear_id()] = 0;", 16},
               {"atomic_fetch_add((global atomic_int *)out + i, 1);", 16},
               {"atomic_load((global atomic_int *)out + i);", 1}},
              {"-cl-std=CL2.0"});
}

TEST_CASE("variables that a function changes through a pointer") {
  const char *functions =
      "typedef struct { int a, b; } S; void limit(int *v, int most) { if (*v <= most) return; *v = "
      "most; }"
      "int sum(const S *s) { return s->a + (*s).b; } void both(S *s) { limit(&s->a, 2); s->b++; }"
      "void count(int *v, int n) { for (int j = 0; j < n; j++) ++*v; } void on(int *v) { limit(v, "
      "4); }"
      "void twice(int *a, int *b) { *a = 30; *b = 0; } int *keep(int *v) { return v; }"
      "void second(int *v) { v[1] = 0; } int *inner(S *s) { return &s->a; }"
      "void until(int *v) { for (int j = 0;; j++) { *v = 0; if (j * j > 3) return; *v = 30; } }";
  for (const char *standard : {"-cl-std=CL1.2", "-cl-std=CL2.0"})
    check_needs({{"limit(&i, n); out[i] = 0;", 11, functions},
                 {"on(&i); out[i] = 0;", 5, functions},
                 {"S s = {i, n}; out[sum(&s)] = 0;", 26, functions},
                 {"S s = {i, n}; both(&s); out[s.a + s.b] = 0;", 14, functions},
                 {"count(&i, n); out[i] = 0;", 26, functions},
                 {"for (int j = 0; j < 3; j++) count(&i, 2); out[i] = 0;", 22, functions},
                 {"twice(&i, &i); out[i] = 0;", 1, functions},
                 {"*keep(&i) = 0; out[i] = 0;", 1, functions},
                 {"int a[2] = {9, 9}; second(&a[0]); out[a[1]] = 0;", 1, functions},
                 {"int a[2] = {9, 9}; limit(&a[n & 1], 0); out[a[0]] = 0;", 1, functions},
                 {"S s = {i, n}; *inner(&s) = 0; out[s.a] = 0;", 1, functions},
                 {"until(&i); out[i] = 0;", 1, functions},
                 {"frexp(0.0f, &i); out[i] = 0;", 1, functions}},
                {standard});
}

TEST_CASE("what is not proved has a reason") {
  const auto [body, reason] = GENERATE(table<const char *, const char *>({
      {"out[data[i]] = 0;", "data in memory"},
      {"if (data[0]) out[i] = 0;", "data in memory"},
      {"if (data[0]) return; out[i] = 0;", "data in memory"},
      {"out[(int)(i * 0.5f)] = 0;", "floating-point"},
      {"int *p = &i; *p = 0; out[i] = 0;", "address is taken"},
      {"int a[2] = {20, 20}; a[n & 1] = 0; out[a[0]] = 0;", "private array"},
      {"int x, *p = 0; for (int j = 0; j < 2; j++) { x = 30; if (j) { *p = 0; out[x] = 0; } p = "
       "&x; }",
       "address is taken"},
      {"int j = 0; while (j * j < n) j++; out[j] = 0;", "not counted"},
      {"if (i > 3) goto end; out[i] = 0; end:;", "goto"},
      {"switch (n) { case 1: if (i) { case 2: out[i] = 0; } }", "goto"},
      {"int f(int); out[f(i)] = 0;", "function that is not followed"},
      {"out[popcount(i) + 20] = 0;", "function that is not followed"},
      {"((global int *)(size_t)out)[i] = 0;", "pointer that is not followed"},
  }));
  INFO(body);
  const Trial trial(kernel_with(body));
  CHECK(trial.needed() == 1);
  CHECK_THAT(std::string(trial.reason()), contains(reason));
}

TEST_CASE("a parameter that is not used, or is written either way, has no reason") {
  CHECK(Trial(kernel_with("if (data[0]) out[i] = 1; else out[i] = 2;")).reason().empty());
  CHECK(Trial(kernel_with("data[i] = 0;")).reason().empty());
}

TEST_CASE("a kernel that is too large to follow is given up") {
  std::string functions = "int f0(int x) { return x + 1; }";
  for (int level = 1; level < 40; ++level)
    functions += "int f" + std::to_string(level) + "(int x) { return f" +
                 std::to_string(level - 1) + "(x) ^ f" + std::to_string(level - 1) + "(x + 1); }";
  const Trial trial(kernel_with("out[f39(i)] = 0; out[i] = 0;", functions));
  CHECK(trial.reason() == "the code is too large");
  CHECK(trial.needed() == 16);
}

TEST_CASE("a refusal names the nearest bad element") {
  Trial trial(kernel_with("out[i] = 0;"));
  CHECK(trial.verdict(10) ==
        "kernel 'k' (k.cl:2) would write element 10 of 'out', which has 10; the range is 16");
  trial.ranges.offset = kb_range1(100);
  CHECK(trial.verdict(10) == "kernel 'k' (k.cl:2) would write element 100 of 'out', which has 10; "
                             "the range is 16 from offset 100");
  CHECK_THAT(Trial(kernel_with("out[2 * i - 7] = 0;")).verdict(99), contains("element -1 of"));
  CHECK_THAT(Trial(kernel_with("vstore4(0, i, out);")).verdict(10), contains("element 10 of"));
  CHECK(Trial(kernel_with("local int t[3]; t[get_local_id(0)] = 0;")).verdict(1) ==
        "kernel 'k' (k.cl:2) would write element 3 of 't', which has 3; the range is 16 in groups "
        "of 4");
}

TEST_CASE("width and height that are swapped") {
  Trial trial("typedef struct { int width, height; } Size;\n"
              "kernel void k(global float4 *out, Size size) {\n"
              "  const int x = get_global_id(0), y = get_global_id(1);\n"
              "  if (x < size.width) out[mad24(y, size.width, x)] = 0;\n}");
  trial.value = {1920, 1080};
  trial.ranges = {kb_range2(1920, 1080), {}, {}};
  CHECK(trial.needed() == 1920 * 1080);
  trial.ranges.global = kb_range2(1080, 1920);
  CHECK(trial.verdict(1920 * 1080) == "kernel 'k' (k.cl:4) would write element 2073600 of 'out', "
                                      "which has 2073600; the range is 1080x1920");
}

TEST_CASE("reads are refused only on request, or through a null buffer") {
  Trial trial(kernel_with("*data = out[i];"));
  CHECK(trial.needed() == 1);
  CHECK(trial.verdict(0) == "kernel 'k' (k.cl:2) would read 'out', which is null; the range is 16");
  trial.rules.refuses_reads = true;
  CHECK(trial.needed() == 16);
  CHECK_FALSE(Trial(kernel_with("out[*data] = 0;")).verdict(0).empty());
  for (const char *body :
       {"if (out) out[i] = 0;", "if (n > 10) out[i] = 0;", "if (*data) *out = 0;",
        "out += i; if (out) *out = 0;", "*data = sizeof(*out) + !&out[0];"})
    CHECK(Trial(kernel_with(body)).verdict(0).empty());
}

TEST_CASE("where the driver chooses the groups, each choice must overrun") {
  const auto needed = [](const char *body, bool has_uniform_groups = true) {
    Trial trial(kernel_with(body));
    trial.ranges.local = {};
    trial.rules.has_uniform_groups = has_uniform_groups;
    return trial.needed();
  };
  CHECK(needed("out[get_local_id(0)] = 0;") == 1);
  CHECK(needed("out[get_group_id(0)] = 0;") == 2);
  CHECK(needed("out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 0;") == 16);
  CHECK(needed("out[get_num_groups(0) * get_local_size(0)] = 0;", false) == 1);

  Trial open(kernel_with("out[get_local_id(0) + 5] = 0;"));
  open.ranges.local = {};
  CHECK_THAT(open.verdict(5), contains("in groups of 4, and no other size of group fits either"));

  Trial uneven(kernel_with("out[get_num_groups(0) * get_local_size(0)] = 0;"));
  uneven.ranges.local = kb_range1(5);
  uneven.rules.has_uniform_groups = false;
  CHECK(uneven.needed() == 1);
}

TEST_CASE("groups that the driver refuses are left to it") {
  Trial trial(kernel_with("out[i] = 0;"));
  for (const size_t items : {5, 16}) {
    trial.ranges.local = kb_range1(items);
    CHECK(trial.needed() == 1);
  }
  trial.ranges.local = kb_range1(5);
  trial.rules.has_uniform_groups = false;
  CHECK(trial.needed() == 16);
}
