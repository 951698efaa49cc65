// The cache of built programs on disk. It works without any of these calls.
#ifndef KERNELBIND_CACHE_HPP
#define KERNELBIND_CACHE_HPP

#include <kernelbind/cache.h>
#include <kernelbind/error.hpp>

#include <string>

KB_BEGIN_NAMES
namespace kb {

/// Puts the cache in `folder`, in place of KERNELBIND_CACHE_DIR. "" turns it off, and null goes
/// back to the environment's choice.
inline void set_cache_dir(const char *folder) { detail::check(kb_set_cache_dir(folder)); }
inline void set_cache_dir(const std::string &folder) { set_cache_dir(folder.c_str()); }

/// The cache's folder, which may not exist yet, or "" if it is off.
inline std::string cache_dir() { return detail::check_result(kb_cache_dir()); }

using cache_info = kb_cache_info;

/// Throws, with the reason, if the folder cannot be made or trusted.
inline cache_info get_cache_info() {
  cache_info info{};
  detail::check(kb_get_cache_info(&info));
  return info;
}

/// Removes this user's entries, and no other file.
inline void clear_cache() { detail::check(kb_clear_cache()); }

} // namespace kb
KB_END_NAMES

#endif
