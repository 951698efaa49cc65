// Each of these needs an attribute for the linker, in another place.
#pragma once

inline const auto make_sum = [](auto a, char b) { return [=] { return a + b; }; };

template <class T>
struct Holder {
  T value;

  auto with_specifiers() const {
    const T held = value;
    return [=](auto more) mutable noexcept -> long { return held + more; };
  }
  static constexpr decltype(auto) with_parameters(T held) {
    return [=]<class U>(U more) constexpr { return held + more; };
  }
  template <class U>
  auto defined_outside(U more) const;
};

template <class T>
template <class U>
auto Holder<T>::defined_outside(U more) const {
  const T held = value;
  return [=] { return held + more; };
}

template <int Factor>
inline constexpr auto times = [](int x) { return x * Factor; };
