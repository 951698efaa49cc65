#include "core/binary/link.hpp"

#include "core/binary/load.hpp"

namespace kernelbind::binary {
namespace {

Ref<cl_program> compile(const LinkedSource &source, const std::string &flags, cl_context context,
                        const DeviceFacts &device) {
  Ref<cl_program> unit = create_from_source(source.text, context);
  if (const cl_int status = clCompileProgram(unit.get(), 1, &device.id, flags.c_str(), 0, nullptr,
                                             nullptr, nullptr, nullptr))
    throw Error(status, concat("clCompileProgram failed for ", source.file, " on ", device.name),
                build_log(unit.get(), device.id));
  return unit;
}

Ref<cl_program> load_object(const Candidate &object, cl_context context,
                            const DeviceFacts &device) {
  try {
    if (object.is_container)
      verify_checksum(object.bytes.view);
    return create_program(read_binary(object.bytes.view, object.is_container), context, device);
  } catch (const UnusableBinary &error) {
    fail(CL_INVALID_BINARY, object.name, ' ', error.what());
  } catch (const Error &error) {
    throw error.about(object.name);
  }
}

} // namespace

Ref<cl_program> link(cl_program compiled, const Forms &forms, const std::string &name,
                     const std::string &flags, cl_context context, const DeviceFacts &device) {
  std::vector<Ref<cl_program>> units;
  std::string left_out;
  for (const LinkedSource &source : forms.sources)
    units.push_back(compile(source, flags, context, device));
  for (const Candidate &object : forms.objects) {
    if (object.mismatch.empty())
      units.push_back(load_object(object, context, device));
    else
      left_out += concat(object.name, " was left out: it ", object.mismatch, ".\n");
  }

  std::vector<cl_program> inputs{compiled};
  for (const Ref<cl_program> &unit : units)
    inputs.push_back(unit.get());
  cl_int status = CL_SUCCESS;
  cl_program linked =
      clLinkProgram(context, 1, &device.id, forms.is_library ? "-create-library" : "",
                    static_cast<cl_uint>(inputs.size()), inputs.data(), nullptr, nullptr, &status);
  if (status == CL_SUCCESS)
    return Ref(linked);
  // Only a link that began gives a program, which then holds the log.
  const auto failed = Ref(status == CL_LINK_PROGRAM_FAILURE ? linked : nullptr);
  throw Error(status, concat("clLinkProgram failed for ", name, " on ", device.name),
              left_out + (failed ? build_log(failed.get(), device.id) : ""));
}

} // namespace kernelbind::binary
