kernel void churn(global uint *values, uint rounds) {
  const size_t i = get_global_id(0) + get_global_size(0) * get_global_id(1);
  uint value = values[i];
  for (uint round = 0; round < rounds; ++round)
    value = value * value + round;
  values[i] = value;
}

kernel void nothing(void) {}
