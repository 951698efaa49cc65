#include <kernelbind/base.h>

const char *kb_version() { return KERNELBIND_VERSION; }
