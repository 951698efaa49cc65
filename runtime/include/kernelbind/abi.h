/* The contract between generated code and the runtime: tables, and the functions that take them.
 * Programs do not need to use any of this by name. */
#ifndef KERNELBIND_ABI_H
#define KERNELBIND_ABI_H

#include <kernelbind/launch.h>
#include <kernelbind/module.h>

/* The versions of the tables that this runtime reads. A table never changes its layout: a later
 * version adds to it through `extension`. */
#define KB_ABI_OLDEST 1
#define KB_ABI_VERSION 1

KB_BEGIN_C

/* kb_parameter.kind, and what kb_arg.value points to. */
enum {
  KB_PARAMETER_VALUE,    /* `size` bytes */
  KB_PARAMETER_GLOBAL,   /* a cl_mem, or a pointer under KB_IDENTITY_SVM */
  KB_PARAMETER_CONSTANT, /* the same */
  KB_PARAMETER_LOCAL,    /* a size_t count of elements */
  KB_PARAMETER_IMAGE,    /* a cl_mem */
  KB_PARAMETER_SAMPLER,  /* a cl_sampler */
  KB_PARAMETER_PIPE      /* a cl_mem */
};

typedef struct kb_parameter {
  const char *name;
  const char *type; /* as the kernel spells it, with `restrict` even if a typedef hides that */
  size_t size;      /* of the value, element or packet; 1 for void, 0 for images and samplers */
  uint8_t kind;
  uint8_t declared_access;       /* what the qualifiers allow */
  uint8_t access;                /* what the body may do under the flags given at generation */
  cl_mem_object_type image_type; /* images only */
  size_t max_local_bytes;        /* zero for no limit */
} kb_parameter;

/* OpenCL C to append to a program's source. It compiles only if the device agrees with the host on
 * one kernel's signature or one type's layout, and it defines no code or data. Each check stands
 * alone. The runtime defines KB_OTHER_MACROS for it if the build's macros may differ from those
 * that the generator parsed with. */
typedef struct kb_check {
  const char *subject;     /* "the parameters of kernel 'saxpy'", "the layout of 'struct Grid'" */
  const char *const *text; /* pieces to join, up to a null */
} kb_check;

/* kb_program.dialect */
enum { KB_DIALECT_STANDARD, KB_DIALECT_INTEL, KB_DIALECT_XILINX, KB_DIALECT_TI };

/* kb_binary.flags */
enum {
  KB_BINARY_RECORDED = 1 << 0, /* made by kernelbind, so it is damaged if it lacks its record */
  KB_BINARY_OBJECT = 1 << 1    /* functions to link with the source; always embedded */
};

typedef struct kb_binary {
  const char *file;  /* without folders */
  const void *bytes; /* null if the file is searched for */
  size_t size;
  uint32_t flags;
} kb_binary;

typedef struct kb_linked_source {
  const char *file;
  const char *const *source;
} kb_linked_source;

/* What a binary must have been built from, for one kernel. */
typedef struct kb_interface {
  const char *kernel;
  const char *digest;
  const char *parameters; /* for messages */
  uint32_t parameter_count;
} kb_interface;

/* Two kernels, by their index in the module, of which one feeds the other through channels. */
typedef struct kb_partners {
  uint32_t kernel;
  uint32_t partner;
} kb_partners;

/* kb_program_extension.flags */
enum {
  KB_PROGRAM_LIBRARY = 1 << 0, /* linked into a library, which has no kernels to launch */
  KB_PROGRAM_PRINTED =
      1 << 1 /* its source was made from C++, so options and files cannot change it */
};

/* For a program with binaries, with more to link, with channels, or with no source. */
typedef struct kb_program_extension {
  uint32_t version; /* 1; a later version has more members */
  uint32_t flags;
  /* The digest may be followed by " LINKED/FLAGS" for each binary: two digests that the binary's
   * record must have, unless they are empty. */
  const char *source_digest;
  const kb_interface *interfaces;
  uint32_t interface_count;
  const kb_binary *binaries;
  uint32_t binary_count;
  const kb_linked_source *sources;
  uint32_t source_count;
  const kb_partners *partners; /* each pair is listed in both orders */
  uint32_t partner_count;
} kb_program_extension;

/* Each list of strings ends with a null. Two kinds of word in `options` are for the runtime:
 * "--require=MACRO", which each build must define, and "--options-for=SELECTOR=FLAG". */
typedef struct kb_program {
  const char *file;
  const char *variant; /* "" for none */
  uint32_t dialect;
  const char *const *source;       /* pieces to join, with includes in place; null for none */
  const char *const *options;      /* whole flags, unquoted: "-DT=unsigned int" */
  const char *const *fixed_macros; /* they chose an #include, so they cannot be changed */
  const kb_check *checks;
  uint32_t check_count;
  const kb_program_extension *extension;
} kb_program;

/* kb_kernel.flags */
enum {
  KB_KERNEL_SINGLE_WORK_ITEM = 1 << 0,
  KB_KERNEL_FORBIDS_OFFSET = 1 << 1,
  KB_KERNEL_USES_FP64 = 1 << 2,
  KB_KERNEL_DOES_IO = 1 << 3,      /* it has effects that cannot be undone */
  KB_KERNEL_LARGE_LOCALS = 1 << 4, /* its own local variables take more than 64 KiB */
  /* A const pointer counts as written only for lack of proof: no store through it was found. */
  KB_KERNEL_CONST_UNPROVED = 1 << 5,
  KB_KERNEL_CHECKED = 1 << 6, /* its extension, if of version 1, has a kb_checked_kernel as data */
  /* Only a network calls it, and builds it. The module's options do not apply to it. */
  KB_KERNEL_INTERNAL = 1 << 7
};

/* Zero is no limit. These are the values at generation: run-time options may change them. */
typedef struct kb_group_limits {
  size_t required_size[3];
  size_t max_size[3];
  size_t max_items;
} kb_group_limits;

struct kb_kernel {
  const kb_module *module;
  uint32_t index;           /* in module->kernels */
  uint32_t program;         /* in module->programs */
  const char *name;         /* in the program */
  const char *wrapper_name; /* for kb_find_kernel */
  const char *location;     /* "blas.cl:12" */
  const kb_parameter *parameters;
  uint32_t parameter_count;
  uint32_t flags;
  const kb_group_limits *limits; /* null for none */
  const uint32_t *checks;        /* those of the program's checks that it depends on */
  uint32_t check_count;
  const void *extension; /* null, or a kb_kernel_extension */
};

/* What the launches of a kernel use under --checked. `kernel` is of a program that has the checks.
 * It has the same index, and hidden parameters after the kernel's own unless it could not be
 * checked: a buffer for a report, a uint, and a ulong2 for each pointer. */
typedef struct kb_checked_kernel {
  kb_kernel kernel;
  const char *const *labels; /* the lines and names that a report gives by index, up to a null */
} kb_checked_kernel;

/* kb_type.kind. An enum is its underlying integer, and an atomic type the scalar that it holds. */
enum {
  KB_TYPE_VOID, /* also a struct that is never defined, an image and a sampler */
  KB_TYPE_BOOL,
  KB_TYPE_CHAR,
  KB_TYPE_UCHAR,
  KB_TYPE_SHORT,
  KB_TYPE_USHORT,
  KB_TYPE_INT,
  KB_TYPE_UINT,
  KB_TYPE_LONG,
  KB_TYPE_ULONG,
  KB_TYPE_HALF,
  KB_TYPE_FLOAT,
  KB_TYPE_DOUBLE,
  KB_TYPE_POINTER,
  KB_TYPE_VECTOR, /* one member, whose count is the lanes */
  KB_TYPE_ARRAY,  /* one member, whose count is the length: zero for a flexible array */
  KB_TYPE_STRUCT,
  KB_TYPE_UNION
};

/* A type as the device lays it out, whatever it is called. Bytes of no member are padding. */
typedef struct kb_type {
  uint32_t kind;
  uint32_t first_member; /* in kb_module_extension.members */
  uint32_t member_count;
  size_t size;
} kb_type;

typedef struct kb_member {
  uint32_t type; /* in kb_module_extension.types */
  size_t offset;
  size_t count;
} kb_member;

/* kb_source_part.kind */
enum {
  KB_SOURCE_COPY,           /* a file, with the parts that it includes */
  KB_SOURCE_STAND_IN,       /* for an #include of a file that was absent, unfit or not needed */
  KB_SOURCE_DRIVER_INCLUDE, /* an #include of one of the driver's own headers */
  KB_SOURCE_HAS_INCLUDE     /* "(0)" or "(1)", in place of a __has_include */
};

/* Bytes of a source that stand for a file, for which a build may be given another text. */
typedef struct kb_source_part {
  uint32_t program;
  uint32_t unit; /* 0 for the program's source, or 1 and up for those linked with it */
  uint32_t kind;
  uint32_t begin, end;
  const char *file;    /* as the first #line for it has it, or else `header` */
  const char *header;  /* as the directive names it; "" for one of the program's own files */
  const char *operand; /* of `#include MACRO`; otherwise "" */
} kb_source_part;

/* The type of each parameter's value, element or packet. That of parameter p of the kernel with
 * index k is types[parameter_types[first_parameters[k] + p]]. */
typedef struct kb_module_extension {
  uint32_t version; /* 1 or 2; a later version has more members */
  const kb_type *types;
  const kb_member *members;
  const uint32_t *parameter_types;
  const uint32_t *first_parameters;
  const char *digest; /* of all the module's tables and code */
  /* From version 2: */
  const kb_source_part *source_parts; /* by program, unit and `begin` */
  uint32_t source_part_count;
  /* The formulas of what the kernels read and write, or null. The first number is their format's
   * version. Those of kernel k start at first_bounds[k], unless that is zero. */
  const uint32_t *bounds;
  const uint32_t *first_bounds;
  const char *const *bounds_names;
} kb_module_extension;

struct kb_module {
  uint32_t abi_version;
  const char *name;
  void **state; /* the runtime's; null until the module's first use */
  const kb_program *programs;
  uint32_t program_count;
  const kb_kernel *kernels;
  uint32_t kernel_count;
  const void *extension; /* null, or a kb_module_extension */
};

/* kb_arg.identity. Drivers reuse the handles of released objects, so an equal handle does not let
 * the runtime skip an argument. An equal identity from kb_new_identity() does. */
enum { KB_IDENTITY_UNKNOWN = 0, KB_IDENTITY_SVM = 1 };

typedef struct kb_arg {
  const void *value; /* null if it was never given, which is an error */
  uint64_t identity; /* of an object; ignored for other arguments */
} kb_arg;

/* A buffer, or a value of 4 or 8 bytes, held in place. */
typedef struct kb_packed_arg {
  uint64_t value;    /* starts with the argument's bytes */
  uint64_t identity; /* a buffer's, or a value's bits as an unsigned integer */
} kb_packed_arg;

/* A new number, above KB_IDENTITY_SVM and unique in this process. The caller uses it for only
 * one object, and keeps that object alive while it uses the number. */
KB_API uint64_t kb_new_identity(void);

/* `args` has an entry for each parameter. */
KB_API KB_NO_PLT cl_int kb_enqueue(const kb_kernel *kernel, const kb_launch *how,
                                   const kb_arg *args);

/* The same for a C struct of arguments, where a null handle is taken for a forgotten member. */
KB_API cl_int kb_enqueue_named(const kb_kernel *kernel, const kb_launch *how, const kb_arg *args);

/* The same as kb_enqueue, in fewer steps, for a launch that has only a queue, sizes and an event.
 * `sizes` points to the global size and then the local size. Only `queue` and `event` may be null.
 * The kernel has 1 to KB_MAX_PACKED_ARGS parameters, and no argument is shared virtual memory. */
enum { KB_MAX_PACKED_ARGS = 64 };
KB_API KB_NO_PLT cl_int kb_enqueue_packed(const kb_kernel *kernel, cl_command_queue queue,
                                          const kb_range *sizes, const kb_packed_arg *args,
                                          cl_event *event);

KB_API cl_int kb_bind(const kb_kernel *kernel, kb_bound **bound, const kb_arg *args);

/* Called as a module's library is loaded and unloaded. `own` is the extension in that library.
 * `module` is whatever its symbol resolved to, which may be in another. */
KB_API void kb_load_module(const kb_module *module, const kb_module_extension *own);
KB_API void kb_unload_module(const kb_module *module, const kb_module_extension *own);

/* Called as the module's tables go away: when its library is unloaded, and at exit. */
KB_API void kb_unregister_module(const kb_module *module);

KB_END_C

#endif
