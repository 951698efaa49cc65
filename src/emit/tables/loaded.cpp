#include "emit/tables/loaded.hpp"

#include "emit/tables/description.hpp"

#include <llvm/Support/StringSaver.h>

#include <cstring>

namespace kernelbind::emit {
namespace {

class MemoryBackend final : public Backend {
public:
  explicit MemoryBackend(llvm::BumpPtrAllocator &memory) : memory_(memory) {}

  Pointer<char> string(std::string_view text) override {
    return {"", llvm::StringSaver(memory_).save(llvm::StringRef(text)).data()};
  }
  Items<const char *> pieces(std::string_view text) override {
    return {"", {string(text).value, nullptr}};
  }
  Pointer<char> bytes(const std::shared_ptr<const std::string> &data) override {
    return {"", data->data()};
  }

private:
  Pointer<void> define(std::string_view, std::string_view, std::string,
                       std::span<const std::byte> values) override {
    void *place = memory_.Allocate(values.size(), alignof(std::max_align_t));
    return {"", std::memcpy(place, values.data(), values.size())};
  }

  llvm::BumpPtrAllocator &memory_;
};

} // namespace

LoadedModule::LoadedModule(ir::Module module) : source_(std::move(module)) {
  Binding binding = emit::bind(source_, {});
  for (Variant &variant : binding.variants)
    for (Wrapper &wrapper : variant.wrappers)
      wrapper.lookup_name =
          wrapper.kernel->builtin ? wrapper.kernel->builtin->name : wrapper.kernel->name;
  MemoryBackend out(memory_);
  const auto [kernels, programs, extension] = describe_module(binding, {"", &module_}, out);
  module_ = {KB_ABI_VERSION,  source_.name.c_str(),
             &state_,         out.array("", "", programs).value,
             programs.size(), out.array("", "", kernels).value,
             kernels.size(),  extension.value};
}

LoadedModule::~LoadedModule() {
  kb_release_module(&module_); // Here, as unregistering would leave that to another thread.
  kb_unregister_module(&module_);
}

} // namespace kernelbind::emit
