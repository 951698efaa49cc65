#include "contestant.hpp"

#include <sycl/sycl.hpp>

namespace {

Contestant on(sycl::queue q) {
  return {[=]() mutable { q.single_task([] {}); }, {}, [=]() mutable { q.wait(); }, {}};
}

} // namespace

Contestant with_accessors() {
  sycl::queue q;
  const std::vector<int> zeros(elements), ones(elements, 1);
  sycl::buffer sum(zeros.begin(), zeros.end()), a(ones.begin(), ones.end()),
      b(ones.begin(), ones.end());
  Contestant made = on(q);
  made.add = [=]() mutable {
    q.submit([&](sycl::handler &h) {
      const sycl::accessor to(sum, h);
      const sycl::accessor x(a, h, sycl::read_only), y(b, h, sycl::read_only);
      h.parallel_for(elements, [=](sycl::id<1> i) { to[i] += x[i] + y[i]; });
    });
  };
  made.read = [=]() mutable { return sum.get_host_access(sycl::read_only)[0]; };
  return made;
}

Contestant with_pointers() {
  sycl::queue q(sycl::property::queue::in_order{});
  const auto filled = [&](int value) {
    int *data = sycl::malloc_device<int>(elements, q);
    q.fill(data, value, elements);
    return std::shared_ptr<int>(data, [q](int *freed) { sycl::free(freed, q); });
  };
  const auto sum = filled(0), a = filled(1), b = filled(1);
  Contestant made = on(q);
  made.add = [=]() mutable {
    q.parallel_for(elements, [to = sum.get(), x = a.get(), y = b.get()](sycl::id<1> i) {
      to[i] += x[i] + y[i];
    });
  };
  made.read = [=]() mutable {
    int first = 0;
    q.copy(sum.get(), &first, 1).wait();
    return first;
  };
  return made;
}
