// The part of SYCL 2020 that kernelbind has. What it lacks is not declared.
#ifndef KERNELBIND_SYCL_SYCL_HPP
#define KERNELBIND_SYCL_SYCL_HPP

#if __cplusplus < 201703L
#include "SYCL needs C++17 or later: compile with -std=c++17"
#endif

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#define SYCL_IMPLEMENTATION_KERNELBIND 1
#define SYCL_BACKEND_OPENCL 1

#include <sycl/buffer.hpp>
#include <sycl/detail/device_side.hpp>
#include <sycl/interop.hpp>
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

#endif
