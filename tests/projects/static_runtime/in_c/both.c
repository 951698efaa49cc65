#include "own.kb.h"

#include <stdio.h>

int solve(int value);

int main(void) {
  printf("%d\n", kb_build(own_module(), NULL) ? -1 : solve(20));
  return 0;
}
