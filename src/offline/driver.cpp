// The runtime does the building, from tables made in memory. So a binary is built, linked and
// checked against the wrappers exactly as its source would be at a launch.
#include "offline/driver.hpp"

#include "emit/checks.hpp"

#include <fmt/format.h>
#include <kernelbind/abi.h>
#include <kernelbind/device.hpp>
#include <kernelbind/module.hpp>
#include <kernelbind/queue.hpp>

#include <algorithm>
#include <deque>

namespace kernelbind::offline {
namespace {

class Tables {
public:
  explicit Tables(const Job &job) : checks_(job.program) {
    const ir::Program &program = job.program;
    if (!job.makes_object)
      for (const ir::Kernel &kernel : program.kernels)
        if (!kernel.autorun)
          add_kernel(kernel);
    for (const emit::Check &check : checks_.all())
      check_rows_.push_back({check.subject.c_str(), list({&check.text, 1})});
    for (const ir::LinkedSource &linked : program.linked_sources)
      sources_.push_back({linked.file.c_str(), list({&linked.source, 1})});
    for (const Object &object : job.objects)
      if (object.target == binary::target::device)
        objects_.push_back(
            {object.path.c_str(), object.bytes->data(), object.bytes->size(),
             KB_BINARY_OBJECT | (object.is_recorded ? unsigned{KB_BINARY_RECORDED} : 0U)});

    extension_ = {1,
                  job.makes_object ? unsigned{KB_PROGRAM_LIBRARY} : 0U,
                  "",
                  nullptr,
                  0,
                  objects_.data(),
                  count(objects_),
                  sources_.data(),
                  count(sources_),
                  nullptr,
                  0};
    program_ = {
        program.file.c_str(),       program.variant.c_str(), static_cast<uint32_t>(program.dialect),
        list({&program.source, 1}), list(program.options),   list({}),
        check_rows_.data(),         count(check_rows_),      &extension_};
    module_ = {KB_ABI_VERSION,  program.file.c_str(), &state_, &program_, 1,
               kernels_.data(), count(kernels_),      nullptr};
    stand_in_.module = &module_;
    stand_in_.name = stand_in_.wrapper_name = "any";
    stand_in_.location = program.file.c_str();
  }
  Tables(const Tables &) = delete;
  Tables &operator=(const Tables &) = delete;
  ~Tables() {
    kb_release_module(&module_);
    kb_unregister_module(&module_);
  }

  kb::program_handle build(cl_command_queue queue) const {
    kb::build(&module_, queue);
    return kb::get_program(&stand_in_, queue);
  }

private:
  static uint32_t count(const auto &rows) { return static_cast<uint32_t>(rows.size()); }

  const char *const *list(std::span<const std::string> strings) {
    std::vector<const char *> &pointers = lists_.emplace_back();
    for (const std::string &text : strings)
      pointers.push_back(text.c_str());
    pointers.push_back(nullptr);
    return pointers.data();
  }

  void add_kernel(const ir::Kernel &kernel) {
    const std::set<std::size_t> indices = checks_.add(kernel);
    const auto &needs = needs_.emplace_back(indices.begin(), indices.end());
    kb_kernel row{};
    row.module = &module_;
    row.index = count(kernels_);
    row.name = row.wrapper_name = kernel.name.c_str();
    row.location =
        locations_.emplace_back(fmt::format("{}:{}", kernel.location.file, kernel.location.line))
            .c_str();
    row.parameter_count = count(kernel.parameters);
    row.checks = needs.data();
    row.check_count = count(needs);
    kernels_.push_back(row);
  }

  emit::ProgramChecks checks_;
  std::deque<std::vector<const char *>> lists_;
  std::deque<std::vector<uint32_t>> needs_;
  std::deque<std::string> locations_;
  std::vector<kb_check> check_rows_;
  std::vector<kb_linked_source> sources_;
  std::vector<kb_binary> objects_;
  std::vector<kb_kernel> kernels_;
  kb_kernel stand_in_{}; ///< A program is asked for by a kernel, and a library has none.
  kb_program_extension extension_{};
  kb_program program_{};
  kb_module module_{};
  void *state_ = nullptr;
};

/// The program's context has one device.
std::string binary_of(cl_program program) {
  std::size_t size = 0;
  cl_int status = clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string bytes(size, '\0');
  char *start = bytes.data();
  if (status == CL_SUCCESS && size != 0)
    status = clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr);
  if (status != CL_SUCCESS || size == 0)
    throw std::runtime_error(
        fmt::format("the driver gives no binary of the program ({})", kb_status_name(status)));
  return bytes;
}

} // namespace

std::string compile_with_driver(const Job &job, binary::Record &record) {
  const auto is_cpp = [](const auto &unit) { return unit.language == ir::Language::Cpp; };
  if (is_cpp(job.program) || std::ranges::any_of(job.program.linked_sources, is_cpp))
    throw std::runtime_error(
        fmt::format("drivers do not compile C++ for OpenCL; use the target spirv or ptx for {}",
                    job.program.file));
  // What goes to users is built here and now, and a library is no entry for the cache.
  setenv("KERNELBIND_CACHE_DIR", "", 1);

  const kb::device device = kb::find_device(job.target.selector);
  record.platform = device.platform_name();
  record.device = device.name();
  record.driver = device.info<std::string>(CL_DRIVER_VERSION);

  const kb::queue queue(device);
  const Tables tables(job);
  return binary_of(tables.build(queue.handle()).handle());
}

} // namespace kernelbind::offline
