// What a checked program starts with. The user's macros may be defined before and after it, so
// every name is ours or the language's, and the macros spell types through these typedefs.
#pragma clang diagnostic ignored "-Weverything"
typedef int kb_int;
typedef uint kb_uint;
typedef long kb_long;
typedef ulong kb_ulong;
typedef size_t kb_size;
// The bytes of the memory behind a kernel's pointer, and how many of them lie ahead of the pointer.
typedef ulong2 kb_extent;

// The memory that a pointer came from. kb_name is a label, and kb_element is 0 for bytes.
typedef struct {
  kb_size kb_first, kb_bytes;
  kb_uint kb_name, kb_element;
} kb_bounds;

typedef struct {
  __global void *kb_report;
  kb_uint kb_is_open, kb_count;
  kb_bounds kb_buffers[KB_MOST_BUFFERS];
} kb_context;

// Each checked function has a variable of this name. Other code passes this one on.
enum { kb_here = 0 };
typedef const __private kb_context *kb_context_pointer;

// A site is 8 * the label of its line, + its verb, + KB_IS_GLOBAL if it must be in some buffer.
#define KB_READS 1
#define KB_WRITES 2
#define KB_IS_GLOBAL 4

// The name of a helper that has hidden parameters. Its own name is a macro that adds arguments for
// them, to calls that were not seen.
#define KB_HELPER(kb_name) KB_JOIN(kb_helper_, kb_name)
#define KB_JOIN(kb_a, kb_b) kb_a##kb_b

#if __OPENCL_C_VERSION__ >= 120
#define KB_STATIC static
#else
#define KB_STATIC
#endif
#define KB_FUNCTION KB_STATIC inline __attribute__((__always_inline__))
#define KB_TYPE(kb_x) __typeof__(((void)0, (kb_x)))

// A pointer may be another number in the generic address space than in its own.
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
KB_FUNCTION __attribute__((__overloadable__)) kb_size kb_address(const volatile void *kb_p) {
  return (kb_size)kb_p;
}
KB_FUNCTION __attribute__((__overloadable__)) kb_size
kb_address(const volatile __constant void *kb_p) {
  return (kb_size)kb_p;
}
#else
#define kb_address(kb_p) ((kb_size)(kb_p))
#endif

// Oclgrind cannot run unoptimised code into which a function that returns a struct was inlined.
KB_STATIC kb_bounds kb_span(kb_size kb_first, kb_size kb_bytes, kb_uint kb_name,
                            kb_uint kb_element) {
  kb_bounds kb_made = {kb_first, kb_bytes, kb_name, kb_element};
  return kb_made;
}
#define KB_UNKNOWN kb_span(0, 0, 0, 0)
#define KB_NOTHING kb_span(0, 0, 1, 0)

// The size of memory that the host cannot measure.
#define KB_ANY_SIZE ((kb_extent)(~(kb_ulong)0))

KB_STATIC kb_bounds kb_parameter(kb_size kb_at, kb_extent kb_given, kb_uint kb_name,
                                 kb_uint kb_element) {
  return kb_span(kb_given.s0 == ~(kb_ulong)0 ? 0 : kb_at - (kb_size)kb_given.s1,
                 (kb_size)kb_given.s0, kb_name, kb_element);
}

#define KB_KERNEL(kb_n)                                                                            \
  kb_context kb_own;                                                                               \
  kb_own.kb_report = kb_report;                                                                    \
  kb_own.kb_is_open = kb_is_open;                                                                  \
  kb_own.kb_count = kb_n;                                                                          \
  const __private void *const kb_here = &kb_own;

KB_FUNCTION __global void *kb_report_of(const __private void *kb_in) {
  return kb_in ? ((kb_context_pointer)kb_in)->kb_report : (__global void *)0;
}

// The words are those of Report in the runtime. The first work-item to claim them fills them.
KB_STATIC __attribute__((__noinline__, __cold__)) void
kb_record(__global void *kb_report, kb_uint kb_site, kb_uint kb_name, kb_long kb_offset,
          kb_ulong kb_bytes, kb_uint kb_element, kb_ulong kb_x, kb_ulong kb_y, kb_ulong kb_z) {
  __global kb_ulong *kb_words = (__global kb_ulong *)kb_report;
  if (!kb_report || atomic_cmpxchg((volatile __global kb_uint *)kb_report, 0u, kb_site) != 0)
    return;
  kb_words[1] = kb_name;
  kb_words[2] = (kb_ulong)kb_offset;
  kb_words[3] = kb_bytes;
  kb_words[4] = kb_element;
  kb_words[5] = kb_x;
  kb_words[6] = kb_y;
  kb_words[7] = kb_z;
}

KB_FUNCTION void kb_fail(const __private void *kb_in, kb_uint kb_site, kb_uint kb_name,
                         kb_long kb_offset, kb_ulong kb_bytes, kb_uint kb_element) {
  kb_record(kb_report_of(kb_in), kb_site, kb_name, kb_offset, kb_bytes, kb_element,
            get_global_id(0), get_global_id(1), get_global_id(2));
}

// The right side is the same for each element, and so leaves a loop. Written as a choice, it would
// become an instruction that Oclgrind lacks.
KB_FUNCTION kb_int kb_holds(kb_bounds kb_of, kb_size kb_at, kb_size kb_bytes) {
  return kb_at - kb_of.kb_first < sub_sat(kb_of.kb_bytes, kb_bytes - 1);
}

// Not inlined, since a loop at each access makes an unrolled kernel very slow to compile.
KB_STATIC __attribute__((__noinline__)) kb_int
kb_is_in_a_buffer(const __private void *kb_in, kb_size kb_at, kb_size kb_bytes) {
  const kb_context_pointer kb_all = (kb_context_pointer)kb_in;
  if (!kb_in || kb_all->kb_is_open)
    return 1;
  for (kb_uint kb_i = 0; kb_i < kb_all->kb_count; ++kb_i)
    if (kb_holds(kb_all->kb_buffers[kb_i], kb_at, kb_bytes))
      return 1;
  return 0;
}

// Whether the bytes may be accessed. If not, the access is recorded.
KB_FUNCTION kb_int kb_check(const __private void *kb_in, kb_uint kb_site, kb_bounds kb_of,
                            kb_size kb_at, kb_size kb_bytes) {
  if (__builtin_expect(kb_holds(kb_of, kb_at, kb_bytes), 1))
    return 1;
  if (kb_of.kb_name == 0 &&
      (!(kb_site & KB_IS_GLOBAL) || kb_is_in_a_buffer(kb_in, kb_at, kb_bytes)))
    return 1;
  kb_fail(kb_in, kb_site, kb_of.kb_name, (ptrdiff_t)(kb_at - kb_of.kb_first), kb_of.kb_bytes,
          kb_of.kb_element);
  return 0;
}

KB_FUNCTION kb_int kb_check_index(const __private void *kb_in, kb_uint kb_site, kb_uint kb_name,
                                  kb_long kb_index, kb_ulong kb_count) {
  if (__builtin_expect((kb_ulong)kb_index < kb_count, 1))
    return 1;
  kb_fail(kb_in, kb_site, kb_name, kb_index, kb_count, 1);
  return 0;
}

// For kb_count elements that are kb_stride apart.
KB_FUNCTION kb_int kb_check_run(const __private void *kb_in, kb_uint kb_site, kb_bounds kb_of,
                                kb_size kb_at, kb_size kb_element, kb_ulong kb_count,
                                kb_ulong kb_stride) {
  const kb_ulong kb_most = (kb_size)-1 / 2 / kb_element;
  const kb_int kb_is_huge = kb_stride != 0 && kb_count - 1 > kb_most / kb_stride;
  const kb_ulong kb_length = kb_is_huge ? kb_most : (kb_count - 1) * kb_stride + 1;
  return kb_count == 0 || kb_check(kb_in, kb_site, kb_of, kb_at, (kb_size)kb_length * kb_element);
}

// ---- Local ids. A kernel that requires a group size hides these names with its own. Knowing how
// large an id can be, a compiler drops the checks of most local arrays, and unrolls their loops.

enum { kb_group_x = 0, kb_group_y = 0, kb_group_z = 0 };
#define KB_GROUP_SIZE(kb_x, kb_y, kb_z)                                                            \
  enum { kb_group_x = kb_x, kb_group_y = kb_y, kb_group_z = kb_z };
#define KB_LOCAL_ID(kb_f, kb_list)                                                                 \
  ({                                                                                               \
    const kb_uint kb_d = kb_list;                                                                  \
    const kb_uint kb_n = kb_d == 0 ? kb_group_x : kb_d == 1 ? kb_group_y : kb_group_z;             \
    kb_n ? kb_f(kb_d) % kb_n : kb_f(kb_d);                                                         \
  })

// ---- Following pointers. Bounds are read after the pointer that they belong to is evaluated.

#define KB_FOLLOW(kb_pointer, kb_to, kb_from)                                                      \
  ({                                                                                               \
    KB_TYPE(kb_pointer) kb_followed = kb_pointer;                                                  \
    kb_to = kb_from;                                                                               \
    kb_followed;                                                                                   \
  })
#define KB_RETURN(kb_pointer, kb_from)                                                             \
  ({                                                                                               \
    KB_TYPE(kb_pointer) kb_followed = kb_pointer;                                                  \
    if (kb_result)                                                                                 \
      *kb_result = kb_from;                                                                        \
    kb_followed;                                                                                   \
  })
// A variable whose address is taken. kb_part leads from it to an element.
#define KB_OBJECT(kb_x, kb_to, kb_name, kb_part)                                                   \
  (*(kb_to = kb_span(kb_address(&kb_x), sizeof kb_x, kb_name, sizeof(kb_x kb_part)), &kb_x))

// ---- Accesses. Each evaluates its operands once, whether or not it is made, so a barrier in them
// is reached by all work-items. No address is replaced, so compilers still see which are adjacent.

// Subscripts within kb_x clear kb_ok. kb_test is KB_IN(bounds), or KB_NAMED for part of a variable.
#define KB_SITE(kb_number)                                                                         \
  enum { kb_site = kb_number };                                                                    \
  kb_int kb_ok = 1;
#define KB_LOCATE(kb_x, kb_test)                                                                   \
  __typeof__(&kb_x) kb_p = &kb_x;                                                                  \
  KB_TYPE(*kb_p) kb_v[1] = {};                                                                     \
  kb_ok = kb_ok && kb_test;
#define KB_IN(kb_of) kb_check(kb_here, kb_site, kb_of, kb_address(kb_p), sizeof *kb_p)
#define KB_NAMED 1
// A plain pointer to a member would promise its type's alignment, and that no other type is there.
#define KB_PACKED(kb_x) KB_MEMBER(kb_x, (__may_alias__, __aligned__(1)))
#define KB_IN_UNION(kb_x) KB_MEMBER(kb_x, (__may_alias__))
#define KB_MEMBER(kb_x, kb_attributes)                                                             \
  (*({                                                                                             \
    typedef __typeof__(kb_x) kb_member __attribute__(kb_attributes);                               \
    (kb_member *)&(kb_x);                                                                          \
  }))

// The brackets stay in the text as arguments, since edits only insert.
#define KB_ELEMENT(kb_array, kb_open, kb_index, kb_close, kb_name)                                 \
  (*({                                                                                             \
    __typeof__(&kb_array) kb_a = &kb_array;                                                        \
    const kb_long kb_i = kb_index;                                                                 \
    kb_ok = kb_ok && kb_check_index(kb_here, kb_site, kb_name, kb_i, sizeof *kb_a / sizeof **kb_a);\
    *kb_a + kb_i;                                                                                  \
  }))
#define KB_LANE(kb_vector, kb_open, kb_index, kb_close, kb_name)                                   \
  (*({                                                                                             \
    __typeof__(&kb_vector) kb_a = &kb_vector;                                                      \
    const kb_long kb_i = kb_index;                                                                 \
    kb_ok = kb_ok && kb_check_index(kb_here, kb_site, kb_name, kb_i, vec_step(*kb_a));             \
    (__typeof__((*kb_a)[0]) *)kb_a + kb_i;                                                         \
  }))

// kb_part leads from a pointer to what is accessed: `[0]`, `[0].xy` or `->xy`.
#define KB_READ(kb_x, kb_part, kb_number, kb_test)                                                 \
  ({                                                                                               \
    KB_SITE(kb_number) KB_LOCATE(kb_x, kb_test)                                                    \
    if (kb_ok)                                                                                     \
      kb_v[0] = *kb_p;                                                                             \
    kb_v kb_part;                                                                                  \
  })
#define KB_WRITE(kb_x, kb_part, kb_operator, kb_value, kb_number, kb_test)                         \
  ({                                                                                               \
    KB_SITE(kb_number)                                                                             \
    KB_TYPE((&kb_x)kb_part) kb_new = kb_value;                                                     \
    KB_LOCATE(kb_x, kb_test)                                                                       \
    if (kb_ok)                                                                                     \
      kb_p kb_part = kb_new;                                                                       \
    kb_new;                                                                                        \
  })
#define KB_CHANGE(kb_x, kb_part, kb_number, kb_test, kb_change)                                    \
  KB_SITE(kb_number) KB_LOCATE(kb_x, kb_test)                                                      \
  if (kb_ok)                                                                                       \
    kb_v[0] = *kb_p;                                                                               \
  KB_TYPE(kb_v kb_part) kb_changed = kb_change;                                                    \
  if (kb_ok)                                                                                       \
    kb_p kb_part = kb_v kb_part;                                                                   \
  kb_changed;
// In one expression, so that `x += a * b` is fused as it would have been.
#define KB_UPDATE(kb_x, kb_part, kb_operator, kb_value, kb_number, kb_test)                        \
  ({ KB_CHANGE(kb_x, kb_part, kb_number, kb_test, (kb_v kb_part kb_operator kb_value)) })
// For a value whose evaluation may change what is updated.
#define KB_UPDATE_AFTER(kb_x, kb_part, kb_operator, kb_value, kb_number, kb_test)                  \
  ({                                                                                               \
    KB_TYPE(kb_value) kb_operand = kb_value;                                                       \
    KB_CHANGE(kb_x, kb_part, kb_number, kb_test, (kb_v kb_part kb_operator kb_operand))            \
  })
#define KB_PREFIX(kb_operator, kb_x, kb_part, kb_number, kb_test)                                  \
  ({ KB_CHANGE(kb_x, kb_part, kb_number, kb_test, (kb_operator kb_v kb_part)) })
#define KB_POSTFIX(kb_x, kb_part, kb_operator, kb_number, kb_test)                                 \
  ({ KB_CHANGE(kb_x, kb_part, kb_number, kb_test, (kb_v kb_part kb_operator)) })

// ---- For the macros of built-in functions, which follow. Widths come from types, since a run-time
// option may turn vload4 into vload8.

#define KB_LANES(kb_x)                                                                             \
  ({                                                                                               \
    typedef KB_TYPE((kb_x).s0) kb_lane;                                                            \
    typedef kb_lane kb_three __attribute__((__ext_vector_type__(3)));                              \
    vec_step(kb_x) - __builtin_types_compatible_p(KB_TYPE(kb_x), kb_three);                        \
  })
#define KB_RUN(kb_number, kb_of, kb_p, kb_skipped, kb_count)                                       \
  kb_check(kb_here, kb_number, kb_of, kb_address(kb_p) + (kb_size)(kb_skipped) * sizeof *kb_p,     \
           (kb_count) * sizeof *kb_p)
#define KB_STRIDED(kb_number, kb_of, kb_p, kb_count, kb_stride)                                    \
  kb_check_run(kb_here, kb_number, kb_of, kb_address(kb_p), sizeof *kb_p, kb_count, kb_stride)
