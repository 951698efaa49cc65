// A template is checked only when it is used.
template <class T>
void twice(kb::buffer<T> values);
inline void use_twice() {
  twice(kb::buffer<float>());
  twice(kb::buffer<double>());
}
