#pragma once

inline constexpr long hundred = 100;
