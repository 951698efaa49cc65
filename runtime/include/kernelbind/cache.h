/* The cache of built programs on disk. It works without any of these calls. A cache that cannot be
 * used causes only a rebuild and no error, so call kb_get_cache_info() to learn why. */
#ifndef KERNELBIND_CACHE_H
#define KERNELBIND_CACHE_H

#include <kernelbind/base.h>

KB_BEGIN_C

/** Puts the cache in `folder`, in place of KERNELBIND_CACHE_DIR. "" turns it off, and null goes
 * back to the environment's choice. If the folder cannot be made or trusted, nothing changes. */
KB_API cl_int kb_set_cache_dir(const char *folder);

/** The cache's folder, which may not exist yet, or "" if it is off. The text is never freed.
 * Keep files of your own in a subfolder: they do not count towards the bound, and are never
 * removed. */
KB_API const char *kb_cache_dir(void);

typedef struct kb_cache_info {
  /** What the cache holds, and its bound. All are zero if it is off. */
  uint64_t entries;
  uint64_t bytes;
  uint64_t max_bytes;
  /** How many entries this process has loaded, has written, and could not write. */
  uint64_t hits;
  uint64_t stores;
  uint64_t failed_stores;
  uint64_t reserved[6];
} kb_cache_info;

/** Fails, with the reason, if the folder cannot be made or trusted. */
KB_API cl_int kb_get_cache_info(kb_cache_info *info);

/** Removes this user's entries, and no other file. Other processes may be using the cache. */
KB_API cl_int kb_clear_cache(void);

KB_END_C

#endif
