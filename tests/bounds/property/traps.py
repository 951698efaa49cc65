"""Rare code that an analysis could take for an overrun, or overlook.

The first two lists are statements on the index `j`. A name that starts with "data" marks one whose
effect depends on the contents of memory.
"""

HELPERS = """\
typedef struct { int first, second; } Pair;
enum { TWO = 2, THREE };
constant int steps[4] = {1, 0, 2, 1};
int next_of(int *counter) { return (*counter)++; }
int first_multiple(int from) { for (int at = from;; ++at) if (at % 3 == 0) return at; }
int unless_large(int at, global const int *limits) { if (at > limits[6]) return 0; return at; }
void put_halved(global int *to, int at) { at /= 2; to += at; *to = 1; }
"""

INDICES = {
    "saturated conversion": "j = convert_uchar_sat((int)j - 3);",
    "saturated difference": "j = sub_sat((uint)j, 2u);",
    "abs": "j = abs((int)j - 3);",
    "abs_diff": "j = abs_diff((int)j, 3);",
    "hadd": "j = hadd((uint)j, 0xFFFFFFFFu) - 0x7FFFFFFFu;",
    "mul_hi": "j = mul_hi((uint)j, 0x80000000u);",
    "select": "j = select((int)j, 0, (int)(j >= n));",
    "vector comparison": "j += ((int2)((int)j) > (int2)(0)).x;",
    "shift count is masked": "j = (uint)j >> 33;",
    "shift by a scalar": "j = (uint)j << (mode + 31) >> 31;",
    "negative shifted": "j = (((int)j - 3) >> 1) + 2;",
    "negative remainder": "j = ((int)j - 3) % 4 + 3;",
    "unsigned remainder": "j = ((int)j - 3) % 5u;",
    "unsigned min": "j = min((uint)j - 1u, 4u);",
    "bool": "const bool some = j;\nj = some + some;",
    "complement": "j = ~(int)j + (int)n;",
    "narrow sum": "uchar narrow = j;\nnarrow += 253;\nnarrow++;\nj = narrow / 32;",
    "short product": "j = (ushort)((ushort)j * 16384u) / 16384;",
    "enum and sizeof": "j = j * TWO / THREE + sizeof(int3) / sizeof(int) - 4;",
    "constant table": "j = steps[j & 3];",
    "private table": "int saved[2] = {(int)j, 0};\nsaved[mode & 1] = 1;\nj = saved[0];",
    "struct copy": "Pair a = {(int)j, 1}, b = a;\na.first += 9;\n"
    "b.second = 0;\nj = b.first + b.second;",
    "union": "union { uint word; uchar bytes[4]; } u = {j};\nu.bytes[0] &= 3;\nj = u.word;",
    "alias": "INDEX *alias = &j;\n*alias /= 2;",
    "counter in a helper": "int c = j;\nnext_of(&c);\nj = next_of(&c) - 1;",
    "return from a loop": "j = first_multiple(j & 63);",
    "shadowed": "{ INDEX j = 1000; (void)j; }",
    "comma": "j = (j += 50, j - 50);",
    "assignment in a test": "if (mode && (j = 0)) j = 99;",
    "assignment in ?:": "mode == 1 ? (j /= 2) : 0;",
    "halved in a loop": "for (int t = 0; t < count; ++t) j /= 2;",
    "counted down": "for (int t = 0; t < count; ++t) if (j > 0) --j;",
    "counter after a break": "int s = 0;\nfor (; s < 40; ++s) if (s == j / 2) break;\nj = s;",
    "counter after its loop": "int s = 0;\nwhile (s < count) s += 3;\nj += s;",
    "counter wraps": "uchar s = 254;\nwhile (s != 1) ++s;\nj *= s;",
    "dimensions": "j = j / get_work_dim() + get_num_groups(2) - get_local_size(2);",
    "rounded float": "j = (int)(float)((j & 31) + 16777216) - 16777216;",
    "data, reset": "if (table[7] < 5) j = 0;",
    "data, reset in a loop": "for (int t = 0; t < table[7]; ++t) j /= 2;",
    "data, in a helper": "j = unless_large(j, table);",
    "data, times zero": "j *= table[8] > 2;",
}

CONDITIONS = {
    "return in an earlier loop": "for (int t = 0; t < count; ++t) if (j + t >= n) return;",
    "break from do": "do {\n  if (j >= n) break;@} while (0);",
    "continue in do": "do {\n  if (j >= n) continue;@} while (0);",
    "store in a case": "switch (j & 3) {\ncase 1: break;\ncase 2: j = 0;\ndefault: {@}}",
    "break from a switch": "for (int t = 0; t < 2; ++t) {\n  switch (t) { case 0: continue; }@}",
    "inner break": "for (int t = 0; t < 2; ++t) {\n  for (;;) break;\n"
    "  if (t == 0 || j >= n) continue;@}",
    "second round only": "for (int t = 0, seen = 0; t < count; ++t, seen = 1) if (seen) {",
    "flag ends the loop": "for (int t = 0, done = 0; t < 3 && !done; ++t, ++j) {"
    "@  done = j + 1 >= n; }",
    "step in the test": "for (int t = count; t-- > 1; ++j) {",
    "step in the body": "for (int t = 0; t < 4; ++t) {\n  if (t++ == 2) ++j;@}",
    "limit shrinks": "for (int t = 0, e = 4; t < e; ++t, --e, ++j) {",
    "goto back": "int turns = 0;\nagain: j /= 2;\nif (++turns < 2) goto again;",
    "float test": "if ((float)j + 0.5f < (float)n) {",
    "not a number": "const float nan = 0.0f / (float)(mode - mode);\nif (nan == nan || j < n) {",
    "& for &&": "if ((j < n) & (j != 3)) {",
    "xor of tests": "if ((j < n) != (mode == 1)) {",
    "all": "if (all((int2)((int)j, 0) < (int2)((int)n, 1))) {",
    "data, return in a loop": "for (int t = 0; t < table[9]; ++t) if (t > 1) return;",
    "data, and a test": "if (table[9] > 2 && j >= n) return;",
    "data, or a test": "if (table[9] > 2 || j < n) {",
    "data, switch": "switch (table[9] & 1) { case 0: return; }",
    "data, one arm returns": "if (table[9] > 2) { if (j >= n) return; } else { j /= 2; }",
}

# Each has `out`, of int.
STORES = {
    "increment in the index": "out[j++] = VALUE;",
    "decrement in the index": "++j;\nout[--j] = VALUE;",
    "index first": "j[out] = VALUE;",
    "pointer test": "global int *p = out + j;\nif (p < out + n) *p = VALUE;",
    "pointer from the end": "global int *p = out + n;\n*(p - 1 - j) = VALUE;",
    "pointer through an integer": "*(global int *)((size_t)out + 4 * (size_t)j) = VALUE;",
    "pointer in a struct": "struct { global int *p; } view = {out + 9};\n"
    "view.p -= 9;\nview.p[j] = 1;",
    "pointers swapped": "global int *a = out, *b = spare, *c;\n"
    "for (int t = 0; t < count; ++t) c = a, a = b, b = c;\na[j] = VALUE;",
    "pointer to rows": "((global int (*)[2])out)[j / 2][j % 2] = VALUE;",
    "helper changes its parameters": "put_halved(out, j);",
    "prefetch": "prefetch(out + j + 1, 1);\nout[j] = VALUE;",
    "first member of a wider type": "((global Pair *)out)[j].first = VALUE;",
    "store in ?:": "j < n ? (out[j] = VALUE) : 0;",
    "arms differ": "if (mode) out[j] = 1; else out[j / 2] = VALUE;",
    "data, arms differ": "if (table[5] > 3) out[j] = 1; else out[j / 2] = VALUE;",
    "data, arms of two buffers": "if (table[5] > 3) out[j] = 1; else spare[j] = VALUE;",
    "data, one arm is guarded": "if (table[5] > 3) out[j] = 1; else if (j < n) out[j] = VALUE;",
    "data, third arm": "if (table[5] > 5) out[j] = 1; else if (table[5] > 1) out[j] = VALUE;",
}
