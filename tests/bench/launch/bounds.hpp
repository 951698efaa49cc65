// What the check before a launch costs.
#pragma once

void compare_bounds();
[[noreturn]] void be_counted_with_bounds();
