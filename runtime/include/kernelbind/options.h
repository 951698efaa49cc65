/* Build options for a launch: flags, macros and included files. They follow the module's own. */
#ifndef KERNELBIND_OPTIONS_H
#define KERNELBIND_OPTIONS_H

#include <kernelbind/base.h>

KB_BEGIN_C

/** A set can be added to until it is first used or retained. From then on it cannot change, and any
 *  number of threads may use it. Equal sets share their builds. */
typedef struct kb_option_set kb_option_set;

/** `text` is split as a shell would split it, and may be null. You release the result. */
KB_API cl_int kb_create_options(const char *text, kb_option_set **options);

/** An equal set that can be added to, which you release. Null gives an empty set. */
KB_API cl_int kb_copy_options(const kb_option_set *options, kb_option_set **copy);

/** Null is allowed in both. Launches in flight and submitted tasks are not affected. */
KB_API void kb_retain_options(const kb_option_set *options);
KB_API void kb_release_options(const kb_option_set *options);

/* In the functions that add to a set, a macro or a file replaces an earlier one of the same name.
 * After a failure the set is as it was. */

/** Adds text, as kb_create_options() takes it. */
KB_API cl_int kb_add_options(kb_option_set *options, const char *text);

/** Adds all that is in `more`, which may be null. */
KB_API cl_int kb_merge_options(kb_option_set *options, const kb_option_set *more);

/** Defines a macro as `value`, which needs no quoting. Null stands for "1". */
KB_API cl_int kb_define(kb_option_set *options, const char *name, const char *value);

/** Each defines a macro as exactly this number, whatever the locale. */
KB_API cl_int kb_define_int(kb_option_set *options, const char *name, int64_t value);
KB_API cl_int kb_define_uint(kb_option_set *options, const char *name, uint64_t value);
KB_API cl_int kb_define_float(kb_option_set *options, const char *name, float value);
KB_API cl_int kb_define_double(kb_option_set *options, const char *name, double value);

/** Supplies or replaces the file that the source includes as `name`. The text is copied. */
KB_API cl_int kb_add_include(kb_option_set *options, const char *name, const char *text);

/** The set in words, which are equal just when the sets are. An included file is given by its name
 *  and a digest. Valid until the set is added to or released. Null gives "". */
KB_API const char *kb_options_text(const kb_option_set *options);

KB_END_C

#endif
