// Functions whose result at a pixel depends only on that pixel of one or two images.
#include "openvx/functions/checks.hpp"
#include "openvx/functions/lowering.hpp"
#include "openvx/functions/table.hpp"

#include <climits>

namespace kernelbind::openvx {
namespace {

// The built-ins' numbers for their operations.
enum Arithmetic { sum_of, difference_of, product_of, distance_of };
enum Bitwise { and_of, or_of, xor_of };

/// Argument 0 and `second` have one size, and both have one of `formats`.
void check_pair(Call &call, unsigned second, Formats formats, unsigned output, Formats results) {
  const Meta &first = image_among(call, 0, formats);
  image_among(call, second, formats);
  expect_size(call, second, first.width, first.height);
  output_like(call, output, first, results);
}

void enqueue_pair(Call &call, auto wrapper, unsigned second, unsigned output, auto... arguments) {
  const Pixels a = pixels_of(call, 0), b = pixels_of(call, second);
  const Pixels result = pixels_of(call, output);
  enqueue_builtin(call, wrapper, extent_of(call.meta(0)), apart_from(call, a, result.buffer),
                  apart_from(call, b, result.buffer, 1), result, arguments...);
}

void check_arithmetic(Call &call, unsigned output) {
  const bool may_be_u8 = is_u8(call, 0) && is_u8(call, 1);
  check_pair(call, 1, {VX_DF_IMAGE_U8, VX_DF_IMAGE_S16}, output,
             {VX_DF_IMAGE_S16, may_be_u8 ? VX_DF_IMAGE_U8 : VX_DF_IMAGE_S16});
}

void enqueue_arithmetic(Call &call, int operation, unsigned output, int saturate, float scale = 1,
                        int round_to_even = 0) {
  constexpr decltype(&vision_khronos_openvx_arithmetic_u8_u8_u8) to_s16[2][2] = {
      {vision_khronos_openvx_arithmetic_s16_s16_s16, vision_khronos_openvx_arithmetic_s16_u8_s16},
      {vision_khronos_openvx_arithmetic_u8_s16_s16, vision_khronos_openvx_arithmetic_u8_u8_s16}};
  enqueue_pair(call,
               is_u8(call, output) ? vision_khronos_openvx_arithmetic_u8_u8_u8
                                   : to_s16[is_u8(call, 0)][is_u8(call, 1)],
               1, output, operation, scale, saturate, round_to_even);
}

template <Arithmetic operation>
Function sum_function(vx_enum id, const char *name) {
  return {id,
          name,
          {image_in, image_in, scalar_in, image_out},
          [](Call &call) {
            check_arithmetic(call, 3);
            saturates(call, 2);
          },
          [](Call &call) { enqueue_arithmetic(call, operation, 3, saturates(call, 2)); }};
}

int rounds_to_even(const Call &call) {
  return choice_among(call, 4, {VX_ROUND_POLICY_TO_ZERO, VX_ROUND_POLICY_TO_NEAREST_EVEN},
                      "VX_ROUND_POLICY_TO_ZERO or _TO_NEAREST_EVEN");
}

void check_multiply(Call &call) {
  check_arithmetic(call, 5);
  real_between(call, 2, 0, 1e6F);
  saturates(call, 3);
  rounds_to_even(call);
}

void enqueue_multiply(Call &call) {
  enqueue_arithmetic(call, product_of, 5, saturates(call, 3), call.value<float>(2),
                     rounds_to_even(call));
}

void check_absdiff(Call &call) {
  const vx_df_image format = image_among(call, 0, {VX_DF_IMAGE_U8, VX_DF_IMAGE_S16}).format;
  check_pair(call, 1, {format}, 2, {format, is_u8(call, 0) ? VX_DF_IMAGE_U8 : VX_DF_IMAGE_U16});
}

void enqueue_absdiff(Call &call) {
  enqueue_arithmetic(call, distance_of, 2, call.meta(2).format != VX_DF_IMAGE_U16);
}

template <Bitwise operation>
Function bitwise_function(vx_enum id, const char *name) {
  return {id,
          name,
          {image_in, image_in, image_out},
          [](Call &call) { check_pair(call, 1, {VX_DF_IMAGE_U8}, 2, {VX_DF_IMAGE_U8}); },
          [](Call &call) {
            enqueue_pair(call, vision_khronos_openvx_bitwise_u8, 1, 2, int{operation});
          }};
}

template <vx_df_image result, auto wrapper>
Function gradient_function(vx_enum id, const char *name) {
  return {id,
          name,
          {image_in, image_in, image_out},
          [](Call &call) { check_pair(call, 1, {VX_DF_IMAGE_S16}, 2, {result}); },
          [](Call &call) { enqueue_pair(call, wrapper, 1, 2); }};
}

void check_weighted_average(Call &call) {
  check_pair(call, 2, {VX_DF_IMAGE_U8}, 3, {VX_DF_IMAGE_U8});
  real_between(call, 1, 0, 1);
}

void enqueue_weighted_average(Call &call) {
  enqueue_pair(call, vision_khronos_openvx_weighted_average_u8, 2, 3, call.value<float>(1));
}

void check_threshold(Call &call) {
  const Meta &input = image_among(call, 0, {VX_DF_IMAGE_U8, VX_DF_IMAGE_S16});
  if (const Meta &limits = call.meta(1);
      limits.format != input.format || limits.output_format != VX_DF_IMAGE_U8)
    refuse(VX_ERROR_INVALID_TYPE, "the threshold is from ", format_name(limits.format), " to ",
           format_name(limits.output_format), ", but must be from ", format_name(input.format),
           " to U008");
  output_like(call, 2, input, {VX_DF_IMAGE_U8});
}

void enqueue_threshold(Call &call) {
  const ThresholdValues values = call.threshold(1);
  const auto level = [&](const vx_pixel_value_t &value) -> int {
    return is_u8(call, 0) ? value.U8 : value.S16;
  };
  const bool is_binary = call.meta(1).item_type == VX_THRESHOLD_TYPE_BINARY;
  enqueue_unary(
      call,
      is_u8(call, 0) ? vision_khronos_openvx_threshold_u8 : vision_khronos_openvx_threshold_s16_u8,
      2, level(values.lower) + (is_binary ? 1 : 0), is_binary ? INT_MAX : level(values.upper),
      values.true_value.U8, values.false_value.U8);
}

void check_lookup(Call &call) {
  const Meta &input = image_among(call, 0, {VX_DF_IMAGE_U8, VX_DF_IMAGE_S16});
  expect_items(call, 1, is_u8(call, 0) ? VX_TYPE_UINT8 : VX_TYPE_INT16, "of the image's pixels");
  output_like(call, 2, input, {input.format});
}

void enqueue_lookup(Call &call) {
  enqueue_unary(call,
                is_u8(call, 0) ? vision_khronos_openvx_table_lookup_u8
                               : vision_khronos_openvx_table_lookup_s16,
                2, call.buffer(1), static_cast<int>(call.meta(1).count), call.meta(1).offset);
}

void check_depth(Call &call) {
  output_like(call, 1, image_among(call, 0, {VX_DF_IMAGE_U8, VX_DF_IMAGE_S16}),
              {is_u8(call, 0) ? VX_DF_IMAGE_S16 : VX_DF_IMAGE_U8});
  saturates(call, 2);
  expect_items(call, 3, VX_TYPE_INT32, "VX_TYPE_INT32");
  if (const int shift = call.value<int>(3); shift < 0 || shift > 7)
    refuse(VX_ERROR_INVALID_VALUE, "the shift is ", shift, ", but must be from 0 to 7");
}

void enqueue_depth(Call &call) {
  const int shift = call.value<int>(3);
  if (is_u8(call, 0))
    enqueue_unary(call, vision_khronos_openvx_convert_depth_u8_s16, 1, shift);
  else
    enqueue_unary(call, vision_khronos_openvx_convert_depth_s16_u8, 1, shift, saturates(call, 2));
}

} // namespace

std::vector<Function> pointwise_functions() {
  return {sum_function<sum_of>(VX_KERNEL_ADD, "org.khronos.openvx.add"),
          sum_function<difference_of>(VX_KERNEL_SUBTRACT, "org.khronos.openvx.subtract"),
          {VX_KERNEL_MULTIPLY,
           "org.khronos.openvx.multiply",
           {image_in, image_in, scalar_in, scalar_in, scalar_in, image_out},
           check_multiply,
           enqueue_multiply},
          {VX_KERNEL_ABSDIFF,
           "org.khronos.openvx.absdiff",
           {image_in, image_in, image_out},
           check_absdiff,
           enqueue_absdiff},
          bitwise_function<and_of>(VX_KERNEL_AND, "org.khronos.openvx.and"),
          bitwise_function<or_of>(VX_KERNEL_OR, "org.khronos.openvx.or"),
          bitwise_function<xor_of>(VX_KERNEL_XOR, "org.khronos.openvx.xor"),
          {VX_KERNEL_NOT,
           "org.khronos.openvx.not",
           {image_in, image_out},
           check_u8_to_u8,
           [](Call &call) { enqueue_unary(call, vision_khronos_openvx_not_u8, 1); }},
          gradient_function<VX_DF_IMAGE_S16, vision_khronos_openvx_magnitude_s16>(
              VX_KERNEL_MAGNITUDE, "org.khronos.openvx.magnitude"),
          gradient_function<VX_DF_IMAGE_U8, vision_khronos_openvx_phase_s16_u8>(
              VX_KERNEL_PHASE, "org.khronos.openvx.phase"),
          {VX_KERNEL_WEIGHTED_AVERAGE,
           "org.khronos.openvx.weighted_average",
           {image_in, scalar_in, image_in, image_out},
           check_weighted_average,
           enqueue_weighted_average},
          {VX_KERNEL_THRESHOLD,
           "org.khronos.openvx.threshold",
           {image_in, {VX_INPUT, VX_TYPE_THRESHOLD}, image_out},
           check_threshold,
           enqueue_threshold},
          {VX_KERNEL_TABLE_LOOKUP,
           "org.khronos.openvx.table_lookup",
           {image_in, {VX_INPUT, VX_TYPE_LUT}, image_out},
           check_lookup,
           enqueue_lookup},
          {VX_KERNEL_CONVERTDEPTH,
           "org.khronos.openvx.convertdepth",
           {image_in, image_out, scalar_in, scalar_in},
           check_depth,
           enqueue_depth}};
}

} // namespace kernelbind::openvx
