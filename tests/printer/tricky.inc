// Functions that are easy to print wrongly. None has undefined behaviour for any input.
#include "prelude.inc"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <tuple>

static u64 of(float number) { return number != number ? 1 : bits<u32>(number); }
static u64 of(double number) { return number != number ? 1 : bits<u64>(number); }

CASE(wrapping) {
  const u32 a = in[0], b = in[1];
  u16 c = in[2];
  signed char d = in[3];
  out[0] = int(a + 1) > int(a);
  out[1] = int(a * b) / 7 + long(int(a - b) % 5);
  c *= u32(c), ++d;
  out[2] = c, out[3] = d;
  out[4] = long(in[4]) >> (in[5] & 63) ^ in[4] >> (in[5] & 63);
  out[5] = u32(d) << (b & 31);
  out[6] = (a < b) + 2 * (int(a) < int(b)) + 4 * (d < u8(c));
  out[7] = in[6] == 1ul << 63 ? -2147483647 - 1 : -9223372036854775807L - 1;
}

CASE(odd_widths) {
  using s13 = _BitInt(13);
  using u37 = unsigned _BitInt(37);
  const s13 a = s13(in[0]), b = s13(in[1] | 2) & s13(1023);
  const u37 c = u37(in[2]), d = u37(in[3]);
  out[0] = a / b, out[1] = a >> (in[4] % 13), out[2] = a < s13(in[1]);
  out[3] = c * d + c, out[4] = c << (in[4] % 37), out[5] = of(float(a));
  struct {
    int low : 5;
    u32 middle : 19;
    long high : 35;
  } __attribute__((packed)) fields[2] = {};
  auto &chosen = fields[in[5] & 1];
  chosen.low = in[6], chosen.middle = in[6] >> 9, chosen.high = in[7];
  out[6] = fields[0].low + fields[1].middle, out[7] = fields[1].high;
}

CASE(bit_tricks) {
  int sum;
  long product;
  u64 difference;
  u16 small;
  out[0] = __builtin_add_overflow(int(in[0]), int(in[1]), &sum) + 2ul * sum;
  out[1] = __builtin_mul_overflow(long(in[2]), long(in[3]), &product) + 2ul * product;
  out[2] = __builtin_sub_overflow(in[4], in[5], &difference) + 2 * __builtin_sub_overflow(long(in[4]), long(in[5]), &product) +
           4 * __builtin_add_overflow(long(in[4]), long(in[5]), &product) + 8 * __builtin_mul_overflow(in[0], in[1], &difference) +
           16 * __builtin_mul_overflow(u16(in[0]), u16(in[1]), &small);
  out[3] = __builtin_bswap64(in[0]) ^ __builtin_bswap16(in[1]);
  out[4] = __builtin_rotateleft32(in[0], in[1]) + __builtin_rotateright64(in[2], in[3]) + __builtin_rotateleft8(in[4], in[5]);
  out[5] = __builtin_popcountl(in[0]) + 100 * __builtin_clz(in[1] | 1) + 10000 * __builtin_ctzl(in[2] | 1ul << 60);
  out[6] = __builtin_bitreverse32(in[6]);
  out[7] = std::abs(int(in[7]) | 1);
}

CASE(floats) {
  const float a = bits<float>(u32(in[0])), b = bits<float>(u32(in[1]));
  const float c = int(in[2]) % 1000 * 0.25f;
  out[0] = (a < b) + 2 * !(a >= b) + 4 * (a != b) + 8 * (a == b) + 16 * __builtin_islessgreater(a, b) + 32 * std::isunordered(a, b);
  out[1] = std::isnan(a) + 2 * std::isinf(a) + 4 * std::isfinite(a) + 8 * std::isnormal(a) + 16 * std::signbit(a);
  out[2] = of(in[3] & 1 ? 0.1f : in[3] & 2 ? -0.0f : in[3] & 4 ? 1e-45f : in[3] & 8 ? -INFINITY : 3.4028235e38f);
  out[3] = bits<u32>(in[4] & 1 ? __builtin_nanf("5") : 16777216.0f);
  out[4] = int(c) + long(-c) + std::lround(c) + u32(std::fabs(c));
  out[5] = of(std::floor(c) + std::fmod(c, 7.0f) + std::copysign(2.0f, c) + std::fmax(c, 1.0f) + std::ldexp(c, 2));
  int exponent;
  out[6] = of(std::frexp(c, &exponent)) + exponent;
  out[7] = of(float(in[5])) + of(float(long(in[5]))) + of(double(c) * 0.1);
}

// The product is rounded, so the difference is zero. A fused operation would give its error.
CASE(no_contraction) {
  const float a = 1 + (in[0] & 0xffff) * 0x1p-20f, b = bits<float>(u32(0x3f800000 | in[1] >> 41));
  const volatile float rounded = a * b;
  const float product = a * b;
  out[0] = of(product - rounded);
}

CASE(phi_swaps) {
  u64 a = in[0], b = in[1], c = in[2], last = 0;
  const u64 *p = in, *q = in + 4;
  for (u64 i = in[3] % 7; i > 0; --i) {
    last = a;
    std::tie(a, b, c) = std::make_tuple(b, c + i, a);
    std::swap(p, q);
  }
  u32 before, after = in[4] % 5;
  do
    before = after++;
  while (after < 3);
  out[0] = a, out[1] = b, out[2] = c, out[3] = last, out[4] = *p - q[1], out[5] = before;
}

CASE(punning) {
  union {
    float floats[4];
    u32 words[4];
    u16 halves[8];
  } mix = {};
  mix.words[in[0] & 3] = 7;
  mix.floats[in[1] & 3] = 1.5f;
  mix.halves[in[2] & 7] = 9;
  out[0] = mix.words[in[0] & 3];
  const float two = 2;
  out[1] = 0;
  std::memcpy(out + 1 + (in[3] & 1), &two, 4);
  out[3] = out[1];
  u32 unaligned;
  std::memcpy(&unaligned, reinterpret_cast<const char *>(in) + in[4] % 50, 4);
  std::memcpy(reinterpret_cast<char *>(out + 4) + in[5] % 8, in + 6, 8);
  out[6] = unaligned;
}

CASE(blocks) {
  u8 bytes[100];
  std::memset(bytes, in[0], sizeof bytes);
  std::memcpy(bytes + 3, in, in[1] % 65);
  std::memmove(bytes + in[2] % 30, bytes + in[3] % 30, in[4] % 60);
  std::memmove(bytes + 1, bytes, 12);
  std::memcpy(out, bytes, 64);
}

struct Mixed {
  char tag;
  double value;
  short parts[3];
};
constexpr Mixed mixed_table[] = {{1, 0.5, {1, 2, 3}}, {-2, -1e300, {4, 5, -6}}};
constexpr float float_table[] = {1.1f, __builtin_nanf(""), -INFINITY, 0};
constexpr int int_table[2][3] = {{1, -2, 3}, {-2147483647 - 1, 5, 6}};

static Mixed changed(Mixed old, u64 how) {
  if (how & 1)
    return mixed_table[how >> 1 & 1];
  old.parts[how % 3] = how;
  return old;
}

CASE(tables) {
  const Mixed one = changed(changed(mixed_table[in[0] & 1], in[1]), in[2]);
  out[0] = one.tag, out[1] = of(one.value), out[2] = one.parts[in[3] % 3];
  out[3] = of(float_table[in[4] & 3]), out[4] = int_table[in[5] & 1][in[6] % 3];
  out[5] = "a \"text\"\n"[in[7] % 10];
}

CASE(mixed_spaces) {
  const int own = in[0] % 9;
  out[0] = std::min(own, int_table[0][in[1] % 3]);
  u64 scratch[3] = {in[2], 2, 3};
  static constexpr u64 fixed[3] = {10, 20, 30};
  const u64 *from = in[3] & 1 ? scratch : in[3] & 2 ? fixed : in;
  u64 *to = in[4] & 1 ? scratch : out + 1;
  for (const u64 *end = from + 1 + in[5] % 2; from != end; ++from)
    *to++ = *from + 1;
  out[4] = scratch[0] + scratch[1], out[5] = to == scratch + 1;
  out[6] = std::max({in[0], in[1], u64(7)});
}

// A flag from memory says nothing of the space of the pointer that it chooses.
CASE(chosen_by_flag) {
  u64 own[2] = {1, 2};
  const bool flags[2] = {bool(in[0] & 1), bool(in[1] & 1)};
  std::memcpy(out + 7, flags, 2);
  u64 *const first = own, *const second = out;
  (reinterpret_cast<const bool *>(out + 7)[in[2] & 1] ? first : second)[in[3] & 1] = 5;
  out[2] = own[0] + own[1];
}

CASE(stored_pointers) {
  u64 a = in[0], b = in[1];
  u64 *own[] = {&a, &b, nullptr};
  if (u64 *chosen = own[in[2] % 3])
    *chosen += 5;
  // The array must not keep its neighbours in memory, where their spaces would be mixed.
  struct {
    char odd;
    const u64 *outside;
    int numbers[5];
    u64 *inside;
  } object{1, in, {1, 2, 3, 4, int(in[3])}, &a}, copy = object;
  copy.numbers[in[4] % 5] += 10;
  out[0] = a, out[1] = b, out[2] = copy.outside[copy.numbers[in[5] % 5] & 7] + *copy.inside + copy.odd;
}

struct Counted {
  u64 value = 7;
  Counted() = default;
  Counted(const Counted &other) : value(other.value + 1) {}
  ~Counted() { value = 0; }
};

CASE(member_arrays) {
  struct {
    Counted counted[3];
    short partly[5] = {1, 2};
    u64 many[40];
    char last[3] = "ab";
  } object;
  for (int i = 0; i < 40; ++i)
    object.many[i] = in[i & 7] + i;
  object.counted[1].value = in[0];
  const auto copy = object;
  out[0] = copy.counted[1].value + copy.counted[2].value, out[1] = copy.partly[in[1] % 5];
  struct alignas(8) {
    u8 bytes[163];
  } odd;
  std::memcpy(&odd, &object.many, 163);
  out[2] = copy.many[in[2] % 40], out[3] = odd.bytes[150 + in[3] % 13];
  std::memcpy(out + 4, object.many + in[4] % 30, 8 * (in[5] % 5));
}

// The end of one array has the address of the next one's start.
CASE(neighbours) {
  struct {
    u64 first[3], second[3];
  } both;
  u64 count = in[0];
  for (u64 &each : both.second)
    each = count *= 3;
  for (u64 &each : both.first)
    each = ++count;
  const u64 *end = both.first + 3;
  out[0] = end[-1 - long(in[1] % 3)], out[1] = both.second[in[2] % 3];
}

// The union's IR has the type of its first member, whose array is the shorter.
CASE(arrays_in_unions) {
  struct {
    const u64 *from;
    union {
      struct {
        u64 xy[2], z, w;
      } parts;
      u64 all[4];
    };
    u64 *to;
  } object;
  object.from = in, object.to = out;
  object.parts.xy[0] = in[0], object.parts.xy[1] = in[1];
  object.parts.z = in[2], object.parts.w = in[3];
  const u64 *all = object.all;
  *object.to = all[object.from[4] & 3];
}

CASE(vectors) {
  typedef int int4 __attribute__((ext_vector_type(4)));
  typedef float float3 __attribute__((ext_vector_type(3)));
  typedef u8 uchar8 __attribute__((ext_vector_type(8)));
  typedef u16 ushort5 __attribute__((ext_vector_type(5)));
  int4 a = {short(in[0]), short(in[1]), short(in[2]), 4};
  a = (a * a.wzyx >> 2) / 3 + (a < a.yxwz);
  a[in[3] & 3] = a[in[4] & 3] % 100;
  const int4 b = a > 0 ? a : -a;
  float3 many[2] = {__builtin_convertvector(a.xyz % 64, float3), 1};
  many[in[5] & 1] *= -2.0f;
  const uchar8 bytes = bits<uchar8>(in[6]) * bits<uchar8>(in[7]) + uchar8(200);
  ushort5 five = u16(in[0]);
  five.s3 = in[1], five = five / (five.s43210 | u16(1));
  std::memcpy(out, &b, 16);
  out[2] = of(many[0].z + many[1].x), out[3] = bits<u64>(bytes), out[4] = five.s1 + five.s3;
}

static int find(const u64 *in, u64 mask) {
  for (int i = 0; i < 4; ++i)
    for (int j = i; j < 8; ++j) {
      if ((in[i] & mask) == 1)
        break;
      if (in[j] & 8 || in[7 - j] % 5 == 0)
        continue;
      if ((in[i] ^ in[j]) & mask)
        return 10 * i + j;
    }
  return -1;
}

CASE(jumps) {
  out[0] = find(in, 3);
  switch (in[0] % 7) {
  case 0:
    out[1] = 1;
    [[fallthrough]];
  case 1:
  case 5:
    out[2] = 2;
    if (in[1] & 1)
      break;
    [[fallthrough]];
  default:
    out[3] = 3;
    break;
  case 3:
    return;
  }
  if (in[2] & 1 && in[in[3] & 7] & 2)
    out[4] = 4;
  else
    out[5] = 5;
}

CASE(irreducible) {
  u64 count = in[0] % 9, sum = 0;
  if (in[1] & 1)
    goto middle;
  while (count > 1) {
    out[count & 3] = sum += count;
  middle:
    out[4 + (count & 3)] = sum *= 3;
    count /= 2;
  }
}

template <int N>
static u64 countdown(u64 value) {
  return N > 0 ? countdown<N>(value) : value + 1;
}

CASE(resolved_calls) {
  u64 (*const pointer)(u64) = [](u64 value) { return value * 3; };
  out[0] = pointer(in[0]), out[2] = countdown<0>(in[2]);
  std::array<u8, 4> digits{u8(in[3]), u8(in[4]), 3, 4};
  std::reverse(digits.begin(), digits.begin() + in[5] % 5);
  out[3] = digits.at(2) + *std::max_element(digits.begin(), digits.end());
}
