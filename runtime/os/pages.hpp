// Pages of memory that fault when they are touched, and the handling of those faults.
#pragma once

#include <cstddef>

namespace kernelbind::os {

std::size_t page_size();

/// Each size is of whole pages. Null if there is no room.
void *map_pages(std::size_t size);
void unmap_pages(void *pages, std::size_t size);
/// Puts the pages at `from` in the place of those at `to`, in one step for every thread.
void move_pages(void *from, void *to, std::size_t size);

void set_accessible(void *pages, std::size_t size, bool is_accessible);

/// From now on, a thread that touches an inaccessible page waits while another calls `serve` with
/// the address. It then tries again, or if `serve` returned false, the earlier handler gets the
/// fault. Call it again whenever another handler may have been installed, with the same function.
void serve_faults(bool (*serve)(void *address));

} // namespace kernelbind::os
