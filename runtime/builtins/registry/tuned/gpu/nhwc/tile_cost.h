// Estimates the cycles that tile_choice.h's candidate takes, and keeps the quickest so far.
// The constants are an H100's, from its data sheet and from counts of the kernel's instructions.
//@ let: height = item_rows * down, width = 4 * item_quads * across, items = slices * down * across
//@ let: tiles = batch * ceil_div(rows, height) * ceil_div(columns, width),
//@   all_steps = ceil_div(depth, step_depth)
//@ let: splits = may_split && splits_sum ?
//@   max(1, min(2 * device.compute_units / tiles, all_steps / 2, 32)) : 1
//@ let: load = ceil_div(tiles * splits, device.compute_units),
//@   own_steps = ceil_div(all_steps, splits)
// In a cycle, a compute unit issues 128 work-items' instructions and reads 7 floats from cache.
//@ let: instructions = step_depth / slices * (17 * item_rows * item_quads + 4 * item_rows) / 4 + 90
//@ let: step_cycles = max(instructions * items / 128, (height + width) * step_depth / 7),
//@   end_cycles = (200 + (4 + 30 / slices) * item_rows * item_quads) * items / 128
// With few work-groups on a compute unit, a step waits for its loads. About three fit at once.
//@ let: busy = load * (own_steps * step_cycles + end_cycles),
//@   waiting = ceil_div(load, 3) * (own_steps * max(1000, step_cycles + 300) + end_cycles)
//@ let: cycles = max(busy, waiting) + (splits > 1) * (5000 + splits * rows * columns * batch / 300)
// An earlier candidate wins a near tie, so that a network needs few programs.
//@ let: wins = best_cycles == 0 || cycles + 500 < best_cycles - best_cycles / 20
//@ let: best_cycles = wins ? cycles : best_cycles, best_splits = wins ? splits : best_splits,
//@   best_item_rows = wins ? item_rows : best_item_rows,
//@   best_item_quads = wins ? item_quads : best_item_quads, best_down = wins ? down : best_down,
//@   best_across = wins ? across : best_across, best_slices = wins ? slices : best_slices,
//@   best_depth = wins ? step_depth : best_depth
