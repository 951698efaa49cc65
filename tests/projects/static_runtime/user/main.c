#include <stdio.h>

int solve(int value);

int main(void) {
  printf("%d\n", solve(20));
  return 0;
}
