// All that kernels use, and the members of handler that launch them.
#ifndef KERNELBIND_SYCL_DETAIL_DEVICE_SIDE_HPP
#define KERNELBIND_SYCL_DETAIL_DEVICE_SIDE_HPP

#include <sycl/atomic.hpp>
#include <sycl/detail/invoke.hpp>
#include <sycl/kernel/group_algorithms.hpp>
#include <sycl/math/aliases.hpp>
#include <sycl/math/common.hpp>
#include <sycl/math/integer.hpp>
#include <sycl/math/relational.hpp>

#endif
