// The kernelbind runtime's C++ interface. Failures throw kb::error.
#ifndef KERNELBIND_KERNELBIND_HPP
#define KERNELBIND_KERNELBIND_HPP

#include <kernelbind/kernelbind.h>

#include <kernelbind/binary.hpp>
#include <kernelbind/buffer.hpp>
#include <kernelbind/cache.hpp>
#include <kernelbind/device.hpp>
#include <kernelbind/error.hpp>
#include <kernelbind/event.hpp>
#include <kernelbind/image.hpp>
#include <kernelbind/kernel.hpp>
#include <kernelbind/launch.hpp>
#include <kernelbind/mapping.hpp>
#include <kernelbind/module.hpp>
#include <kernelbind/options.hpp>
#include <kernelbind/pinned.hpp>
#include <kernelbind/pipe.hpp>
#include <kernelbind/queue.hpp>
#include <kernelbind/rect.hpp>
#include <kernelbind/svm.hpp>
#include <kernelbind/trace.hpp>
#include <kernelbind/transfer.hpp>

#endif
