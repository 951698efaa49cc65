// The task graph and the tuner. Link kernelbind::tasks.
#ifndef KERNELBIND_TASKS_HPP
#define KERNELBIND_TASKS_HPP

#include <kernelbind/kernelbind.hpp>

#include <kernelbind/graph.hpp>
#include <kernelbind/tuner.hpp>

#endif
