// What the printer refuses, and what the frontend and vendors' tools find in its text.
#include "compile.hpp"

#include <algorithm>

using namespace kernelbind::test;

TEST_CASE("what a device cannot do is refused at its line, with the chain of calls") {
  const Outcome outcome = printed(ScratchFolder(), R"(int elsewhere(int);
    static int middle(int a) { return elsewhere(a); }
    CASE(no_body) { out[0] = middle(in[0]); }
    struct Shape { virtual int area() const; };
    CASE(virtual_call) { out[0] = reinterpret_cast<const Shape *>(in)->area(); }
    CASE(throws) { if (in[0]) throw 1; }
    CASE(allocates) { out[0] = u64(new int); }
    int odd(int n); int even(int n) { return n ? odd(n - 1) : 1; }
    int odd(int n) { return n ? even(n - 1) : 0; }
    CASE(recursion) { out[0] = even(in[0]); }
    int counter; const int late = elsewhere(0);
    CASE(variable) { out[0] = counter; }
    CASE(initialised_late) { out[0] = late; }
    CASE(assembly) { asm volatile(""); }
    CASE(wide) { out[0] = (unsigned __int128)in[0] * in[1] >> 64; }
    CASE(two_spaces) { u64 own = 1, *both[] = {&own, out}; *both[in[0]] = 2; }
    CASE(atomic) { __atomic_fetch_add(out, 1, __ATOMIC_SEQ_CST); }
    constexpr const char *words[] = {"a", "b"};
    CASE(addresses) { out[0] = *words[in[0]]; }
    CASE(fine) { try { out[0] = sizeof(int) > 8 ? elsewhere(0) : 1; } catch (...) {} }
  )");
  CHECK(outcome.status == 1);
  for (const char *problem :
       {("2: a kernel cannot call 'elsewhere(int)', whose body is not in this source file; "
         "middle:2 "
         "no_body_body:3 kernel_no_body:3\n"),
        "\n5: a kernel cannot call a virtual function", "\n6: a kernel cannot throw",
        "\n7: a kernel cannot allocate",
        ("\n9: a kernel cannot use recursion: 'even(int)' leads to a call of itself; odd:9 even:8 "
         "recursion_body:10"),
        "\n12: a kernel cannot use the variable 'counter'",
        "\n13: a kernel cannot use the variable 'late'",
        "\n14: a kernel cannot have inline assembly",
        "\n15: a kernel cannot use an integer of 128 bits", "\n16: cannot tell which address space",
        "\n17: a kernel cannot use the host's atomic",
        "\n19: a kernel cannot use the constant 'words'"})
    CHECK_THAT(outcome.err, contains(problem));
  CHECK(std::ranges::count(outcome.err, '\n') == 12);
  CHECK_THAT(outcome.out, contains("kernel_fine"));
}

TEST_CASE("a kernel with too many branches is refused") {
  const Outcome outcome = printed(ScratchFolder(), R"(
    template <int N> void twice(u64 *p) { twice<N - 1>(p), twice<N - 1>(p); }
    template <> void twice<0>(u64 *p) { if (*p) *p = 0; }
    CASE(large) { twice<14>(out); }
    static auto choose() { return twice<14>; }
    CASE(found_late) { choose()(out); }
    CASE(small) { twice<1>(out); })");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, contains("3: with its calls inlined, the kernel has more than the limit "
                                   "of 10000 branches") &&
                              contains("kernel_large:4") && contains("kernel_found_late:6"));
  CHECK_THAT(outcome.out, contains("kernel_small"));
}

TEST_CASE("long double is refused") {
  const ScratchFolder folder;
  folder.write("wide.ll", R"(define void @kernel_wide(ptr addrspace(1) %p) {
    %a = load x86_fp80, ptr addrspace(1) %p
    %b = fmul x86_fp80 %a, %a
    store x86_fp80 %b, ptr addrspace(1) %p
    ret void
  })");
  CHECK_THAT(run({PRINT_IR, "wide.ll"}, folder.path()).err, contains("cannot use long double"));
}

TEST_CASE("simple kernels keep their shape, their formulas and their access") {
  const ScratchFolder folder;
  const Outcome outcome = printed(folder, R"(
    extern "C" void kernel_add(GLOBAL float *a, GLOBAL float *b, GLOBAL float *c, u64 n) {
      if (const u64 i = id(); i < n)
        c[i] = a[i] + b[i];
    }
    extern "C" void kernel_rows(GLOBAL float *matrix, GLOBAL float *sums, int n) {
      float sum = 0, last[4][2] = {};
      kb_opencl::partition_array(last, 0, 0, 2);
      for (int k = 0; k < n; ++k)
        sum += last[k & 3][1] = matrix[id() * n + k];
      sums[id()] = sum;
    }
    extern "C" void kernel_pipeline(GLOBAL float *data, int n) {
      for (int k = 0; k < n; ++k) {
        kb_opencl::pipeline_loop(2);
        data[k] *= 2;
      }
    }
    extern "C" void kernel_counted(GLOBAL float *matrix, GLOBAL float *sums, int n) {
      float sum = 0;
      _Pragma("unroll 4") for (int k = 0; k < n; ++k)
        sum += matrix[id() * n + k];
      sums[id()] = sum;
    })");
  for (const char *part :
       {"c[i] = a[i] + b[i];", "for (int k = 0; k < n; k = k + 1) {", "float last[4][2]\n",
        "#pragma unroll 4\n  for (", "__attribute__((xcl_array_partition(complete, 2)))",
        "last[k & 3][1] = ",
        ("__attribute__((xcl_pipeline_loop(2)))\n#elif defined(INTELFPGA_CL)\n#pragma ii "
         "2\n#endif\n  for (")})
    CHECK_THAT(outcome.out, contains(part));
  folder.write("printed.cl", outcome.out);
  const Outcome inspected = run({GENERATOR, "inspect", "printed.cl"}, folder.path());
  CHECK(inspected.err.empty());
  for (const char *part :
       {"source.cpp:4 reads a[global_id(0)] if global_id(0) < n",
        "source.cpp:4 writes c[global_id(0)] if",
        "source.cpp:10 reads matrix[global_id(0) * n + #1] if", "source.cpp:16 writes data[#1] if",
        "source.cpp:22 reads matrix[global_id(0) * n + #1] if"})
    CHECK_THAT(inspected.out, contains(part));
  CHECK_THAT(inspected.out, !contains("matrix     global float *  global  read_write"));
}

TEST_CASE("objects with member arrays, and choices between objects, become values") {
  const Outcome outcome = printed(ScratchFolder(), R"(
    struct Best { int score[2] = {1}; bool is_set = false; };
    CASE(best) {
      Best all[2];
      all[0].score[1] = in[0];
      const Best chosen = in[1] ? all[0] : all[1];
      out[0] = chosen.score[0] + chosen.score[1] + chosen.is_set;
    })");
  CHECK_THAT(outcome.out, contains("out) {\n  ulong global_id = ") && !contains("for ("));
}

TEST_CASE("C++ for OpenCL that cannot be printed still gets its wrappers, and says why") {
  const auto [source, flag, reason] = GENERATE(table<const char *, const char *, const char *>(
      {{"kernel void k(global int *p) {\n*p = N; }", "--require=N=1",
        "leaves its macros to run time"},
       {"global int count;\nkernel void k(global int *p) { *p = count++; }", "-w",
        "k.clcpp:2: a kernel cannot use the variable 'count'"},
       {"kernel void k(global int *p) { *p = work_group_any(*p); }", "-w",
        "more than OpenCL C 1.2 has"}}));
  const ScratchFolder folder;
  folder.write("k.clcpp", source);
  const Outcome outcome = run({GENERATOR, "k.clcpp", "-o", ".", flag}, folder.path());
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err, contains("runs only from a binary") && contains(reason));
  CHECK_THAT(folder.read("k.kb.c"), !contains("KB_PROGRAM_PRINTED"));
}
