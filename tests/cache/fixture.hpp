#pragma once

#include "entries.hpp"
#include "os/process.hpp"
#include "support/platform.hpp"
#include "support/scratch_folder.hpp"
#include "support/system.hpp"
#include "write_faults.h"

#include <kernelbind/cache.h>

namespace kernelbind::test {

namespace fs = std::filesystem;

inline kb_cache_info cache_info() {
  kb_cache_info info;
  REQUIRE(kb_get_cache_info(&info) == CL_SUCCESS);
  return info;
}

struct FreshCache {
  FreshCache() { set_variable("KERNELBIND_CACHE_DIR", root.string().c_str()); }
  ~FreshCache() {
    set_variable("KERNELBIND_CACHE_SIZE", nullptr);
    kb_set_cache_dir(nullptr);
    set_write_fault(WRITES_WORK);
  }

  fs::path entries() const { return root / ("entries-" + std::to_string(os::user_id())); }
  fs::path entry(int number) const { return entries() / (to_hex(key(number).digest()) + ".kb1"); }

  int temporary_files() const {
    int count = 0;
    for (const auto &file : fs::directory_iterator(entries()))
      count += file.path().extension().string().starts_with(".tmp");
    return count;
  }

  ScratchFolder scratch;
  fs::path root = scratch / "deep" / "cache";
};

} // namespace kernelbind::test
