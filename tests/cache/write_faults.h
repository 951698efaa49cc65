/* Stands in for pwrite or WriteFile, to make the cache's writes go wrong half way. */
#pragma once

#include <kernelbind/base.h>

KB_BEGIN_C

enum write_fault { WRITES_WORK, WRITES_FILL_THE_DISK, WRITES_KILL };

void set_write_fault(enum write_fault fault);

KB_END_C
