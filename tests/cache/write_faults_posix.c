#define _GNU_SOURCE
#include "write_faults.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LARGER_THAN_A_HEADER = 100 };

static enum write_fault chosen = WRITES_WORK;

void set_write_fault(enum write_fault fault) { chosen = fault; }

static int is_in_the_cache(int file) {
  char link[32], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  return readlink(link, path, sizeof path - 1) > 0 && strstr(path, "/entries-");
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
ssize_t pwrite(int file, const void *data, size_t size, off_t offset) {
  if (chosen == WRITES_WORK || size < LARGER_THAN_A_HEADER || !is_in_the_cache(file))
    return syscall(SYS_pwrite64, file, data, size, offset);
  syscall(SYS_pwrite64, file, data, size / 2, offset);
  if (chosen == WRITES_KILL)
    raise(SIGKILL);
  errno = ENOSPC;
  return -1;
}
