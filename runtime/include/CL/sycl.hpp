// SYCL under its older name, cl::sycl.
#ifndef KERNELBIND_CL_SYCL_HPP
#define KERNELBIND_CL_SYCL_HPP

#include <sycl/sycl.hpp>

namespace cl {
namespace sycl = ::sycl;
} // namespace cl

#endif
