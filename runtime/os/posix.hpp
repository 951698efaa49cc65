// What the POSIX files of this folder share.
#pragma once

#include "os/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kernelbind::os {

inline int flags_for(Open mode) {
  constexpr int write = O_WRONLY | O_CREAT;
  constexpr int flags[] = {O_RDONLY,        O_RDONLY | O_NONBLOCK, write,
                           write | O_TRUNC, O_RDWR | O_CREAT,      write | O_EXCL};
  return flags[static_cast<int>(mode)] | O_CLOEXEC;
}

/// `call` is one of the stat functions, given the place for its answer.
std::optional<FileStatus> status_from(auto call) {
  struct stat status{};
  if (call(&status) != 0)
    return std::nullopt;
  return FileStatus{S_ISREG(status.st_mode), status.st_uid == geteuid(),
                    (status.st_mode & (S_IWGRP | S_IWOTH)) != 0,
                    static_cast<std::uint64_t>(status.st_size),
                    std::chrono::seconds(status.st_mtim.tv_sec) +
                        std::chrono::nanoseconds(status.st_mtim.tv_nsec)};
}

} // namespace kernelbind::os
