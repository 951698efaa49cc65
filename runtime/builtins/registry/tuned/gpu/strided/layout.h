// A strided product as row-major ones. An operand that the tiles cannot read where it lies is first
// gathered into lines that are padded to a multiple of `unit`, once for all products that share it.
//
// The directives before this give `unit`, and say whether to read B along its depth (`is_turned`).
//@ let: B_lines = is_turned ? N : K, B_length = is_turned ? K : N
//@ let: B_line = is_turned ? B_column : B_row, B_element = is_turned ? B_row : B_column
//@ let: gathers_A = A_column != 1 && K > 1 ||
//@   K % unit + A_offset % unit + A_batch % unit + A_head % unit + A_row % unit > 0
//@ let: gathers_B = B_element != 1 && B_length > 1 ||
//@   B_length % unit + B_offset % unit + B_batch % unit + B_head % unit + B_line % unit > 0
//@ let: left_pitch = gathers_A ? round_up(K, unit) : A_row,
//@   right_pitch = gathers_B ? round_up(B_length, unit) : B_line
//@ let: A_batches = A_batch ? batch : 1, A_heads = A_head ? heads : 1,
//@   B_batches = B_batch ? batch : 1, B_heads = B_head ? heads : 1
//@ let: left_size = gathers_A ? A_batches * A_heads * M * left_pitch : 0,
//@   right_size = gathers_B ? B_batches * B_heads * B_lines * right_pitch : 0
//@ when: max(left_size, right_size) < 2000000000
//@ let: left_head = gathers_A && A_head ? M * left_pitch : A_head,
//@   left_batch = gathers_A && A_batch ? A_heads * M * left_pitch : A_batch,
//@   right_head = gathers_B && B_head ? B_lines * right_pitch : B_head,
//@   right_batch = gathers_B && B_batch ? B_heads * B_lines * right_pitch : B_batch
//@ scratch: gathered_A = (IS_HALF ? 2 : 4) * left_size,
//@   gathered_B = (IS_HALF ? 2 : 4) * right_size,
//@   partial = parts > 1 ? 4 * parts * length(output) : 0
//@ pass: gather(A, gathered_A, A_heads, M, K, left_pitch, A_offset, A_batch, A_head, A_row,
//@   A_column)
//@   global(ceil_div(M, 32) * ceil_div(left_pitch, 32) * 256, A_heads * A_batches) local(256, 1)
//@   if(gathers_A)
//@ pass: gather(B, gathered_B, B_heads, B_lines, B_length, right_pitch, B_offset, B_batch, B_head,
//@   B_line, B_element)
//@   global(ceil_div(B_lines, 32) * ceil_div(right_pitch, 32) * 256, B_heads * B_batches)
//@   local(256, 1) if(gathers_B)
//@ pass: multiply(A, gathered_A, B, gathered_B, output, partial, heads, M, N, K, A_offset,
//@   left_batch, left_head, left_pitch, B_offset, right_batch, right_head, right_pitch, scale,
//@   span, parts) global(tiles_across * ITEMS, tiles_down, products * parts) local(ITEMS, 1, 1)
//@ pass: add_parts(partial, output, length(output), parts, scale)
//@   global(round_up(length(output), 256)) local(256) if(parts > 1)

#if IS_HALF
#define BITS ushort
#else
#define BITS uint
#endif

// Copies a square of 32 x 32, which it reads in whichever direction has the shorter stride.
kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
gather(global const BITS *restrict source, global BITS *restrict target, int heads, int lines,
       int length, int pitch, int offset, int batch_stride, int head_stride, int line_stride,
       int element_stride) {
  local uint square[32][33];
  const int across = (pitch + 31) / 32, matrix = get_group_id(1);
  const int top = (int)get_group_id(0) / across * 32, left = (int)get_group_id(0) % across * 32;
  const int x = get_local_id(0) % 32, first_y = get_local_id(0) / 32;
  const bool turns = line_stride < element_stride;
  source += offset + matrix / heads * batch_stride + matrix % heads * head_stride;
  UNROLLED for (int i = 0; i < 32; i += 8) {
    const int line = turns ? x : first_y + i, element = turns ? first_y + i : x;
    square[line][element] =
        top + line < lines && left + element < length
            ? source[(top + line) * line_stride + (left + element) * element_stride]
            : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = first_y; y < 32; y += 8)
    if (top + y < lines && left + x < pitch)
      target[(matrix * lines + top + y) * pitch + left + x] = square[y][x];
}
