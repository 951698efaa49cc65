#include <kernelbind/kernelbind.h>

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(...)                                                                                \
  do {                                                                                             \
    if (!(__VA_ARGS__)) {                                                                          \
      fprintf(stderr, "line %d: %s\nlast error: %s\n", __LINE__, #__VA_ARGS__, kb_last_error());   \
      exit(1);                                                                                     \
    }                                                                                              \
  } while (0)

#define MUST(...) EXPECT((__VA_ARGS__) == CL_SUCCESS)
