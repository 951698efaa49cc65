// vec, half and the built-in functions: against SYCL's formulas on both sides, and the device's
// results against the host's.
#define SYCL_SIMPLE_SWIZZLES
#include "support/platform.hpp"

#include <sycl/sycl.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace math_test {

using namespace sycl;
using namespace std; // Programs use both, and no call may be ambiguous for it.

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && sizeof(half8) == 16);
static_assert(sizeof(mfloat3) == 12 && is_trivially_copyable_v<float4>);
static_assert(is_same_v<decltype(double2() < 1), long2> && is_same_v<decltype(!uchar4()), char4>);
static_assert(is_same_v<decltype(isnan(mfloat2())), mbool2> &&
              is_same_v<decltype(abs(int2())), int2>);
static_assert(is_same_v<decltype(half() + 1), half> && is_same_v<decltype(half() + 1.0), double>);
static_assert(is_same_v<decltype(sycl::pow(1.0F, 2)), float> &&
              is_same_v<decltype(vec{1, 2}), int2>);
static_assert(!is_constructible_v<float4, float2, float> && !is_convertible_v<float, float4>);
static_assert(!is_invocable_v<plus<>, float4, int4> && !is_invocable_v<plus<>, float4, float2>);
static_assert(known_identity_v<maximum<>, half> < -65504 &&
              known_identity_v<bit_and<>, uchar> == 255);
static_assert(known_identity_v<multiplies<>, int2>[1] == 1 && !has_known_identity_v<minus<>, int>);
static_assert(int4(int2(1, 2), 3, 4.0)[3] == 4 && half(0.1) == 0x1.998p-4F);

/// Notes 1 for each fact that holds, and the line of each that does not.
struct notes {
  int *next;
  void note(bool holds, int line) { *next++ = holds ? 1 : line; }
};
#define HOLDS(...) out.note((__VA_ARGS__), __LINE__)
#define SAME(a, ...) HOLDS(sycl::all((a) == (__VA_ARGS__)))

// Each takes `one` from memory, so that no compiler works the results out beforehand.

void vector_facts(int one, notes &out) {
  const int4 v(one, 2, 3, 4);
  SAME(int8(v.hi(), 0, v.wzy(), int2(one)), int8(3, 4, 0, 4, 3, 2, 1, 1));
  SAME(10 - v * v / 2 % 5, int4(10, 8, 6, 7));
  SAME((v << 2 | 1) ^ (~v & 3), int4(7, 8, 13, 18));
  SAME(v > 2 || !(v - 1), int4(-1, 0, -1, -1));
  SAME(uchar2(200, one) + uchar2(100, 255), uchar2(44, 0));
  SAME(-int3(v.xyz()) / int3(1, 2, 3), -1);
  int4 w = v;
  w.wzyx() = w;
  SAME(w, int4(4, 3, 2, 1));
  w.odd() += w.even();
  w.lo().swizzle<elem::y>() = 9;
  w.r()++;
  SAME(w--, int4(5, 9, 2, 3));
  SAME(w.lo() * w.zw(), int2(4, 16));
  int stored[7] = {};
  v.xyz().store(1, stored);
  w.load(0, private_ptr<int>(stored + 3));
  SAME(w, int4(1, 2, 3, 0));
  SAME(float2(one, -2).as<uint2>(), uint2(0x3f800000, 0xc0000000));
  const marray<int, 5> m(mint2(one, 2), 3, 4, 5);
  SAME(select(m, -m, m % 2 == 0), marray{1, -2, 3, -4, 5});
  HOLDS(vec<int, 1>(one) + 2 == 3);
}

void rounding_facts(int one, notes &out) {
  using mode = rounding_mode;
  const float4 f = float4(2.5, -2.5, 3.5, -0.75) * one;
  SAME(f.convert<int>(), int4(2, -2, 3, 0));
  SAME((f.convert<int, mode::rte>()), int4(2, -2, 4, -1));
  SAME((f.convert<int, mode::rtp>()), int4(3, -2, 4, 0));
  SAME((f.convert<int, mode::rtn>()), int4(2, -3, 3, -1));
  const int4 i = int4(0x1000001, -0x1000003, 0x7fffffff, 5) * one;
  SAME(i.convert<float>(), float4(0x1000000, -0x1000004, 0x1p31, 5));
  SAME((i.convert<float, mode::rtz>()), float4(0x1000000, -0x1000002, 0x7fffff80, 5));
  SAME((i.convert<float, mode::rtp>()), float4(0x1000002, -0x1000002, 0x1p31, 5));
  SAME((i.convert<float, mode::rtn>()), float4(0x1000000, -0x1000004, 0x7fffff80, 5));
  SAME(((float2(1e6, 1e-30) * one).convert<half, mode::rtz>()), half2(65504, 0));
  SAME(((float2(-1e6, 1e-30) * one).convert<half, mode::rtp>()), half2(-65504, 0x1p-24));
  HOLDS(half(2048) + one == 2048 && half(2050) + one == 2052 && half(one) / 3 == 0x1.554p-2F);
  HOLDS(half(1 + 0x1p-11 + 0x1p-40) * one == 1 + 0x1p-10F);
  HOLDS(sycl::isinf(half(65520 * one)) && sycl::nextafter(half(one), half(0)) == 1 - 0x1p-11F);
  HOLDS(!sycl::isnormal(half(0x1p-15F * one)) && sycl::sqrt(half(2 * one)) == 0x1.6ap0F);
}

void integer_facts(int one, notes &out) {
  const int most = 0x7ffffffe + one;
  const auto top = static_cast<unsigned long long>(one) << 63;
  SAME(abs(int2(-one, 5)), int2(1, 5));
  HOLDS(abs_diff(3U, 10U * one) == 7 && add_sat(most, 5) == most && sub_sat(2U, 3U * one) == 0);
  SAME(add_sat(char2(100, -100), char2(50 * one, -50)), char2(127, -128));
  HOLDS(hadd(most, most - 1) == most - 1 && rhadd(most, most - 1) == most);
  HOLDS(mul_hi(top, 6ULL) == 3 && mad_hi(-most, 4, 5) == 3 && mad_sat(most, -2, 0) == -most - 1);
  HOLDS(clz(short(one)) == 15 && clz(one - 1) == 32 && ctz(top) == 63 && ctz(uchar(one - 1)) == 8);
  HOLDS(sycl::popcount(schar(-one)) == 8 && sycl::rotate(uchar(0x80 + one), uchar(9)) == 3);
  HOLDS(mul24(-3, 7 * one) == -21 && mad24(3, 7 * one, 1) == 22);
  HOLDS(upsample(schar(-one), uchar(2)) == -254 && upsample(1U * one, 2U) == 0x100000002);
  SAME(clamp(int4(-5, 0, one, 9), 0, 3), int4(0, 0, 1, 3));
  SAME(min(int2(one, 7), int2(4, 5)) + sycl::max(int2(one, 7), 2), int2(3, 12));
  SAME(select(int2(1, 2), int2(3, 4), int2(one, -one)), int2(1, 4));
  HOLDS(sycl::select(1, 2, one) == 2 && bitselect(0xf0, 0x0f, 0x3c * one) == 0xcc);
  HOLDS(sycl::any(int2(one, -one)) && !sycl::any(int2(one)) && !sycl::all(int2(one, -one)));
}

void float_facts(int integer_one, notes &out) {
  const auto one = static_cast<float>(integer_one);
  const auto near = [](float a, float b) { return sycl::fabs(a - b) <= 1e-3F * sycl::fabs(b); };
  const float4 odd(sycl::nan(0U + integer_one), one * numeric_limits<float>::infinity(), -0.0F, 1);
  SAME(isnan(odd) + 2 * isinf(odd) + 4 * isfinite(odd) + 8 * isnormal(odd), -int4(1, 2, 4, 12));
  SAME(isunordered(odd, 0) + 2 * islessgreater(odd, 0) + 4 * signbit(odd), -int4(1, 2, 4, 2));
  SAME(sign(odd) + step(2, float4(1, 2, 3, 1) * one), float4(0, 2, 1, 1));
  HOLDS(near(sinpi(13 * one / 6), 0.5) && near(cospi(2 * one / 3), -0.5) &&
        near(tanpi(one / 4), 1));
  HOLDS(near(acospi(-one), 1) && near(asinpi(one), 0.5) && near(atan2pi(one, -one), 0.75));
  HOLDS(near(rootn(-8 * one, 3), -2) && near(pown(-2 * one, 3), -8) && sycl::isnan(powr(-one, 2)));
  HOLDS(maxmag(-3 * one, 2) == -3 && minmag(-3 * one, 2) == 2 && near(degrees(one), 57.2958F));
  HOLDS(mix(2, 6, one / 4) == 3 && near(smoothstep(0, 4, one), 5.0F / 32));
  float2 whole;
  int2 exponent;
  SAME(fract(float2(-1.25, 2.5) * one, &whole), float2(0.75, 0.5));
  SAME(whole, float2(-2, 2));
  SAME(frexp(float2(12, 0.25) * one, &exponent), float2(0.75, 0.5));
  SAME(ldexp(float2(one), exponent), float2(16, 0.5));
  HOLDS(sycl::modf(-1.25F * one, &whole.x()) == -0.25F && whole.x() == -1);
  HOLDS(sycl::remquo(7 * one, 2, &exponent.x()) == -1 && exponent.x() == 4);
  HOLDS(near(sycl::lgamma_r(-one / 2, &exponent.x()), 1.265512F) && exponent.x() == -1);
  HOLDS(sycl::sincos(one - 1, &whole.y()) == 0 && whole.y() == 1 && sycl::ilogb(9 * one) == 3);
  const float3 p(2 * one, 3, 6);
  SAME(cross(p, float3(1, 0, 2)), float3(6, 2, -3));
  HOLDS(dot(p, p) == 49 && near(length(p * 1e30F), 7e30F) && near(distance(p, -p), 14));
  HOLDS(near(normalize(p).y(), 3.0F / 7) && near(fast_normalize(p).y(), 3.0F / 7));
  HOLDS(near(fast_distance(p, p * 2), 7) &&
        near(native::divide(one, 4), half_precision::recip(4 * one)));
  HOLDS(near(native::exp2(float2(3 * one)).y(), 8) && near(half_precision::log10(100 * one), 2));
}

void all_facts(int one, int *results) {
  notes out{results};
  vector_facts(one, out);
  rounding_facts(one, out);
  integer_facts(one, out);
  float_facts(one, out);
}

TEST_CASE("vectors and built-in functions follow SYCL's rules on the host and on a device") {
  std::array<int, 100> on_host{}, on_device{};
  all_facts(1, on_host.data());
  CHECK(on_host[0] == 1);
  CHECK(*max_element(on_host.begin(), on_host.end()) == 1);
  {
    buffer<int> results(on_device.data(), on_device.size());
    sycl::queue().submit([&](handler &commands) {
      const accessor to(results, commands);
      const int one = on_host[0];
      commands.single_task([=] { all_facts(one, &to[0]); });
    });
  }
  CHECK(on_device == on_host);
}

// clang-format off
#define UNARY(F) F(acos) F(acospi) F(asin) F(asinh) F(asinpi) F(atan) F(atanh) F(atanpi) F(cbrt)   \
  F(ceil) F(cos) F(cosh) F(cospi) F(erf) F(erfc) F(exp) F(exp2) F(exp10) F(expm1) F(fabs) F(floor) \
  F(lgamma) F(log) F(log2) F(log10) F(log1p) F(logb) F(radians) F(rint) F(round) F(rsqrt) F(sin)   \
  F(sinh) F(sinpi) F(sqrt) F(tan) F(tanh) F(tanpi) F(tgamma) F(trunc) F(acosh)
#define BINARY(F) F(atan2) F(atan2pi) F(copysign) F(fdim) F(fmax) F(fmin) F(fmod) F(hypot)         \
  F(nextafter) F(pow) F(powr) F(remainder)
// clang-format on
#define NAME(name) #name,
constexpr const char *function_names[] = {UNARY(NAME) BINARY(NAME) "fma"};
constexpr size_t function_count = std::size(function_names);

template <class T>
void apply_all(T x, T y, T *out) {
#define OF_X(name) *out++ = sycl::name(x);
#define OF_X_AND_Y(name) *out++ = sycl::name(x, y);
  UNARY(OF_X) BINARY(OF_X_AND_Y) out[0] = sycl::fma(x, y, x);
}

template <class T>
void compare_with_host(sycl::queue &on, const vector<T> &x, double tolerance) {
  buffer<T> inputs(x.data(), x.size()), results(x.size() * function_count);
  on.submit([&](handler &commands) {
    const accessor in(inputs, commands, read_only);
    const accessor out(results, commands, write_only);
    commands.parallel_for(x.size(), [=](size_t i) {
      apply_all(in[i], in[(i + 1) % in.size()], &out[i * function_count]);
    });
  });
  const host_accessor got(results);
  for (size_t i = 0; i < x.size(); ++i) {
    T expected[function_count];
    apply_all(x[i], x[(i + 1) % x.size()], expected);
    for (size_t f = 0; f < function_count; ++f) {
      CAPTURE(function_names[f], i);
      const T a = got[i * function_count + f], b = expected[f];
      CHECK(sycl::all(fabs(a - b) <= tolerance * fabs(b) || (isnan(a) && isnan(b))));
    }
  }
}

TEST_CASE("a device's math functions agree with the host's") {
  sycl::queue on;
  compare_with_host<float2>(on, {{0.3F, -0.7F}, {2.6F, 0.9F}, {-3.2F, 7.4F}}, 1e-5);
  SKIP_UNLESS(on.get_device().has(aspect::fp64), "double");
  compare_with_host(on, vector{marray{0.3}, marray{-0.7}, marray{2.6}}, 1e-13);
}

TEST_CASE("the host rounds to half as a device does") {
  // Some halves, the floats midway to the next, and the floats on each side of those.
  vector<float> values;
  for (int bits = 0; bits < 0x7c00; bits += bits < 4 || bits > 0x7b00 ? 1 : 61) {
    const float low = sycl::bit_cast<half>(uint16_t(bits));
    const float high = bits == 0x7bff ? 65536.0F : float(sycl::bit_cast<half>(uint16_t(bits + 1)));
    const float middle = (low + high) / 2;
    REQUIRE(sycl::bit_cast<uint16_t>(half(middle)) == bits + bits % 2);
    values.insert(values.end(), {low, -middle, nextafterf(middle, 0), nextafterf(middle, high)});
  }
  vector<float> expected;
  for (const float value : values)
    expected.push_back(half(value));
  {
    buffer<float> rounded(values.data(), values.size());
    sycl::queue().submit([&](handler &commands) {
      const accessor all(rounded, commands);
      commands.parallel_for(all.size(), [=](id<1> i) { all[i] = half(all[i]); });
    });
  }
  CHECK(values == expected);
}

} // namespace math_test
