// The user's handles: tracked data and its blocks, and descriptions of tasks.
#include "tasks/graph/engine.hpp"

namespace kb::detail {
namespace {

using namespace kernelbind::tasks;

constexpr size_t most_kept_blocks = 4096;

void check_within(const char *what, size_t first, size_t length, size_t all) {
  if (first > all || length > all - first)
    throw_error(CL_INVALID_VALUE, "cannot take ", length, ' ', what, " at offset ", first,
                " out of ", all);
}

size_t contiguous_bytes(const host_rows &rows) {
  if (!Extent::of(rows).is_contiguous())
    throw_error(CL_INVALID_VALUE,
                "a block with gaps between its rows can only be cut into rectangles");
  return rows.row_bytes * rows.rows;
}

/// Newly tracked data may lie where freed data did, whose handle still exists and has copies.
void invalidate_idle_copies(Region &region) {
  if (region.open_uses == 0 && !region.owner)
    for (Copy &copy : region.copies)
      copy.is_valid = false;
}

tracked_memory block_of(const std::shared_ptr<tracked_memory::hold> &whole, const host_rows &rows) {
  if (!whole)
    throw_error(CL_INVALID_MEM_OBJECT, "the data is empty: it must come from track()");
  return {std::make_shared<tracked_memory::hold>(whole->engine, rows, whole->is_constant,
                                                 whole->root ? whole->root : whole),
          rows};
}

} // namespace

tracked_memory::hold::hold(std::shared_ptr<Engine> graph, const host_rows &rows, bool constant,
                           std::shared_ptr<hold> whole)
    : engine(std::move(graph)), is_constant(constant), root(std::move(whole)) {
  const Lock lock = engine->lock();
  region = &engine->regions.find_or_add(Extent::of(rows));
  const bool is_new = region->references++ == 0;
  region->is_constant = constant && (is_new || region->is_constant);
  if (region->is(Region::copied))
    engine->regions.note_copy(*region);
  if (!root) {
    invalidate_idle_copies(*region);
    for (const Region::State state : {Region::copied, Region::copied_constant})
      for (Region *other : engine->regions.overlapping(*region, state))
        invalidate_idle_copies(*other);
  }
  if (!root || !is_new)
    return;
  root->blocks.push_back(region);
  ++region->references;
  if (root->blocks.size() > most_kept_blocks) {
    release(*engine, *root->blocks.front());
    root->blocks.pop_front();
    progress(*engine);
  }
}

tracked_memory::hold::~hold() {
  if (engine->has_lost_threads())
    return;
  const Lock lock = engine->lock();
  for (Region *block : blocks)
    release(*engine, *block);
  release(*engine, *region);
  progress(*engine);
}

tracked_memory tracked_memory::run(size_t size, size_t first, size_t length) const {
  check_within("elements", first, length, contiguous_bytes(rows_) / size);
  return block_of(
      hold_, {static_cast<char *>(rows_.data) + first * size, length * size, 1, length * size});
}

tracked_memory tracked_memory::box(size_t size, size_t x, size_t y, size_t width,
                                   size_t height) const {
  check_within("columns", x, width, rows_.row_bytes / size);
  check_within("rows", y, height, rows_.rows);
  const size_t offset = width && height ? y * rows_.pitch + x * size : 0;
  return block_of(hold_,
                  {static_cast<char *>(rows_.data) + offset, width * size, height, rows_.pitch});
}

tracked_memory tracked_memory::reshaped(size_t size, size_t width) const {
  const size_t elements = contiguous_bytes(rows_) / size;
  if (width == 0 || elements % width != 0)
    throw_error(CL_INVALID_VALUE, elements, " elements are no whole number of rows of ", width);
  return {hold_, {rows_.data, width * size, elements / width, width * size}};
}

task_base::description &task_base::changed() {
  description_ =
      description_ ? std::make_shared<description>(*description_) : std::make_shared<description>();
  return *description_;
}

void task_base::set_name(std::string name) { changed().name = std::move(name); }

void task_base::pin(const device_choice *devices) {
  description &own = changed();
  own.is_pinned = true;
  own.pin.clear();
  if (devices)
    own.pin.push_back(*devices);
}

void task_base::add_kernel(const kb_kernel *kernel, const device_choice &devices,
                           launch_rule rule) {
  changed().alternatives.push_back({kernel, devices, std::move(rule)});
}

void task_base::set_host_function(std::shared_ptr<host_function> function) {
  changed().function = std::move(function);
}

} // namespace kb::detail
