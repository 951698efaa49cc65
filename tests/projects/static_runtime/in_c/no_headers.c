#ifdef OFFERED
#include "offered.kb.h"
#endif

#if __has_include("kernels.kb.h") || defined(KB_STATIC_RUNTIME)
#error "a library's private headers or flags reached its user"
#endif
