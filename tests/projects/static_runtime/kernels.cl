kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }

kernel void slowly_greet(int rounds) {
  volatile int spent = 0;
  while (spent < rounds)
    ++spent;
  printf("greetings\n");
}
