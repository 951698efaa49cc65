// The parts of a function's validation. Each refuses with the specification's status, and names the
// argument by its index.
#pragma once

#include "openvx/function.hpp"

namespace kernelbind::openvx {

using Formats = std::initializer_list<vx_df_image>;

/// Returns the description of an image, which must have one of the formats.
const Meta &image_among(const Call &call, unsigned index, Formats formats);

void expect_size(const Call &call, unsigned index, vx_uint32 width, vx_uint32 height);

/// The output must have the size of `like`, and one of the formats. If it is virtual and leaves its
/// format open, it gets the first.
void output_like(Call &call, unsigned index, const Meta &like, Formats formats);

/// The validation of a function from one U8 image to another.
void check_u8_to_u8(Call &call);

/// `type_name` is for the message, such as "VX_TYPE_FLOAT32".
void expect_items(const Call &call, unsigned index, vx_enum type, const char *type_name);

/// The value of a VX_TYPE_FLOAT32 scalar, which must be from `low` to `high`.
vx_float32 real_between(const Call &call, unsigned index, vx_float32 low, vx_float32 high);

/// The place of a VX_TYPE_ENUM scalar's value among `values`. `wanted` describes them.
int choice_among(const Call &call, unsigned index, std::initializer_list<vx_enum> values,
                 const char *wanted);

/// 1 if the scalar says VX_CONVERT_POLICY_SATURATE, and 0 if it says VX_CONVERT_POLICY_WRAP.
int saturates(const Call &call, unsigned index);

} // namespace kernelbind::openvx
