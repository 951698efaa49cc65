/* The kernelbind runtime's C interface.
 *
 * Functions that can fail return an OpenCL status, or null where they return a handle. None prints,
 * exits or throws, and all may be called from any thread. */
#ifndef KERNELBIND_KERNELBIND_H
#define KERNELBIND_KERNELBIND_H

#include <kernelbind/base.h>
#include <kernelbind/binary.h>
#include <kernelbind/cache.h>
#include <kernelbind/device.h>
#include <kernelbind/launch.h>
#include <kernelbind/memory.h>
#include <kernelbind/module.h>
#include <kernelbind/options.h>
#include <kernelbind/trace.h>

#endif
