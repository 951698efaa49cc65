#include <kernelbind/base.h>

#include <stdio.h>

int first(int value);
int second(int value);

int main(void) {
  const int a = first(1);
  const int b = second(1);
  printf("%d %d%s\n", a, b, kb_last_error());
  return 0;
}
