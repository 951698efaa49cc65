#include "tasks/tuner/record.hpp"

#include "os/file.hpp"
#include "os/process.hpp"
#include "tasks/tuner/footprint.hpp"

#include <kernelbind/cache.h>
#include <kernelbind/memory.h>

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <span>

namespace kernelbind::tasks {
namespace {

/// FNV-1a. Each piece ends with its length, so that no two lists of pieces are the same text.
class Hash {
public:
  void add(std::string_view piece) {
    mix(piece);
    mix(':' + std::to_string(piece.size()));
  }
  void add_all(const char *const *pieces) {
    for (const char *piece : strings_of(pieces))
      add(piece);
  }

  std::string hex() const {
    char text[17];
    std::snprintf(text, sizeof text, "%016" PRIx64, value_);
    return text;
  }

private:
  void mix(std::string_view bytes) {
    for (const char byte : bytes)
      value_ = (value_ ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  }

  std::uint64_t value_ = 0xCBF29CE484222325;
};

void add_memory(Hash &hash, const Job &job, const Candidate &candidate, size_t index) {
  cl_mem memory = candidate.arguments[index].memory.handle();
  hash.add(std::to_string(kb::detail::info<size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE)));
  if (candidate.original->parameters[index].kind == KB_PARAMETER_IMAGE) {
    kb_range pixels{};
    size_t pixel_size = 0;
    kb::detail::check(kb_get_image_size(memory, &pixels, &pixel_size));
    hash.add(text_of(pixels));
  }
  // A candidate that is right on separate buffers may be wrong in place.
  for (size_t earlier = 0; earlier < index; ++earlier)
    if (cl_mem other = candidate.arguments[earlier].memory.handle();
        other && root_of(other) == root_of(memory))
      hash.add((other == memory ? "is " : "shares with ") + std::to_string(earlier));
  if (const auto own = job.comparisons.find(memory); own != job.comparisons.end())
    hash.add(own->second.agree ? "compared" : "ignored");
}

void add_argument(Hash &hash, const Job &job, const Candidate &candidate, size_t index) {
  const HeldArgument &argument = candidate.arguments[index];
  const cl_uint kind = candidate.original->parameters[index].kind;
  const bool may_be_size = kind == KB_PARAMETER_VALUE && !argument.elements.is_floating;
  if (argument.memory)
    add_memory(hash, job, candidate, index);
  else if (kind == KB_PARAMETER_LOCAL || (may_be_size && !job.size))
    hash.add(std::string(argument.bytes.begin(), argument.bytes.end()));
}

void add_candidate(Hash &hash, const Job &job, const Candidate &candidate) {
  const kb_kernel &kernel = *candidate.original;
  const kb_program &program = kernel.module->programs[kernel.program];
  hash.add_all(program.source);
  hash.add_all(program.options);
  if (const kb_program_extension *more = program.extension) {
    for (const kb_linked_source &linked : std::span(more->sources, more->source_count))
      hash.add_all(linked.source);
    for (const kb_binary &binary : std::span(more->binaries, more->binary_count))
      hash.add(binary.bytes ? std::string_view(static_cast<const char *>(binary.bytes), binary.size)
                            : binary.file);
  }
  hash.add(kb_options(kernel.module));
  hash.add(kernel.wrapper_name);
  hash.add(candidate.name);
  hash.add(candidate.options);
  const kb_launch how = candidate.how.raw();
  for (const kb_range &range : {how.global, how.local, how.offset})
    hash.add(text_of(range));
  // Only if given, so that other candidates have the keys that their stored records have.
  if (how.options)
    hash.add(concat("options ", kb_options_text(how.options)));
  if (how.flags & KB_LAUNCH_ROUND_UP)
    hash.add("rounded up");
  for (size_t index = 0; index < candidate.arguments.size(); ++index)
    add_argument(hash, job, candidate, index);
}

/// Adds the image formats, and how the arguments overlap each other and the first candidate's.
/// A candidate that was checked with other formats or overlaps may be wrong with these.
void add_sharing(Hash &hash, const Candidate &candidate, const Candidate &first) {
  for (const HeldArgument &argument : candidate.arguments) {
    if (!argument.memory)
      continue;
    const Footprint own = Footprint::of(argument.memory.handle());
    if (own.is_image) {
      const auto format = kb::detail::info<cl_image_format>(
          clGetImageInfo, argument.memory.handle(), CL_IMAGE_FORMAT);
      hash.add(std::to_string(format.image_channel_order));
      hash.add(std::to_string(format.image_channel_data_type));
    }
    for (const Candidate *holder : {&first, &candidate})
      for (const HeldArgument &other : holder->arguments)
        if (other.memory) {
          const Footprint theirs = Footprint::of(other.memory.handle());
          hash.add(own.overlaps(theirs) ? std::to_string(theirs.begin - own.begin) : "");
        }
  }
}

std::string line(const char *key, std::string value) {
  std::ranges::replace(value, '\n', ' ');
  return key + (' ' + value) + '\n';
}

} // namespace

Record::Record(const Job &job, const std::vector<Candidate> &candidates, const kb::device &device)
    : candidates_(candidates) {
  const std::string subject =
      line("job", job.name) + line("device", device.name()) +
      line("driver", device.platform_name() + ' ' + device.info<std::string>(CL_DRIVER_VERSION));
  Hash hash;
  hash.add(subject);
  hash.add(std::to_string(device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS)));
  hash.add({reinterpret_cast<const char *>(&job.options.tolerance), sizeof job.options.tolerance});
  hash.add(text_of(job.size.value_or(kb_range{})));
  for (const Candidate &candidate : candidates)
    add_candidate(hash, job, candidate);

  std::filesystem::path folder;
  // The key covers the embedded source, and says nothing of an edited one.
  const bool may_be_edited = !os::trusted_folders("KERNELBIND_SOURCE_DIR").empty();
  if (const char *cache = kb_cache_dir(); cache && *cache && !may_be_edited) {
    // This fails for a folder that is not to be trusted.
    if (kb_cache_info info{}; kb_get_cache_info(&info) != CL_SUCCESS)
      cache_fault_ = kb_last_error();
    else
      folder = std::filesystem::path(cache) / "tuning";
  }
  Hash sharing;
  for (const Candidate &candidate : candidates)
    add_sharing(sharing, candidate, candidates.front());
  // A name has the version, so that releases which share a cache keep each other's records.
  const auto path_of = [&](const std::string &ending) {
    return folder.empty() ? folder : folder / (hash.hex() + ending);
  };
  const std::string identity = subject + line("key", hash.hex());
  version_1_ = {"kernelbind tuning 1\n" + identity, path_of(".v1.txt")};
  current_ = {"kernelbind tuning 2\n" + identity + line("sharing", sharing.hex()),
              path_of('-' + sharing.hex() + ".v2.txt")};
}

std::string Record::text_for(const File &file, size_t index, std::uint64_t nanoseconds) const {
  return file.heading + line("nanoseconds", std::to_string(nanoseconds)) +
         line("winner", std::to_string(index) + ' ' + candidates_[index].name);
}

std::optional<Winner> Record::load(const File &file) const {
  const auto status = os::status_of(file.path);
  if (!status || !status->is_regular || !status->is_own || status->size > 1 << 20)
    return std::nullopt;
  std::ifstream stream(file.path, std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(stream), {});
  size_t index = 0;
  std::uint64_t nanoseconds = 0;
  // Any text other than exactly what store() writes is taken for damage.
  if (!text.starts_with(file.heading) ||
      std::sscanf(text.c_str() + file.heading.size(), "nanoseconds %" SCNu64 " winner %zu",
                  &nanoseconds, &index) != 2 ||
      index >= candidates_.size() || text != text_for(file, index, nanoseconds))
    return std::nullopt;
  return Winner{index, static_cast<double>(nanoseconds) * 1e-9};
}

std::string Record::store(const Winner &winner) const {
  if (current_.path.empty())
    return cache_fault_;
  const std::string text = text_for(current_, winner.index,
                                    static_cast<std::uint64_t>(std::llround(winner.seconds * 1e9)));
  os::make_private_folders(current_.path.parent_path());
  const std::error_code error = os::replace_file(current_.path, text);
  return error ? concat("cannot write ", current_.path.string(), ": ", error.message()) : "";
}

} // namespace kernelbind::tasks
