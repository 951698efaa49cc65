// A tensor is kept as halves only if a built-in takes it so, or if it is the model's own input,
// output or constant. Generated kernels compute in float, and read and write either.
#include "onnx/passes/passes.hpp"

namespace kernelbind::onnx {
namespace {

bool is_float_or_half(const StoragePtr &storage) {
  return storage && computed_type(storage->type) == Element::F32;
}

class TypeChooser {
public:
  TypeChooser(CallGraph &graph, const Target &target) : graph_(graph), target_(target) {}

  /// Outputs go first, since a built-in that writes a part of one cannot be given a copy.
  void run() {
    std::vector<Step> builtins = graph_.steps();
    std::erase_if(builtins, [](const Step &step) { return step->loop.has_value(); });
    for (const Step &step : builtins)
      settle_output(step);
    // What loops compute for each other is not rounded.
    for (const Step &step : graph_.steps())
      if (step->loop)
        for (const StoragePtr &input : inputs_of(*step))
          if (target_.rounds(input->type))
            can_keep_as(input, Element::F32);
    for (const Step &step : builtins)
      settle_inputs(step);
    for (const Step &step : graph_.steps())
      if (is_float_or_half(step->output))
        can_keep_as(step->output, Element::F32);
  }

private:
  Element type_for(const Call &call, const std::string &name) const {
    return call.has("allow_tf32") && name != "bias" && name != "mask"
               ? target_.heavy_type(call.output->type)
               : Element::F32;
  }

  static bool can_keep_as(const StoragePtr &storage, Element type) {
    if (!storage->parameter && !storage->constant && !storage->kept_as)
      storage->kept_as = type;
    return storage->device_type() == type;
  }

  static StoragePtr twin_of(const StoragePtr &storage, Element type) {
    return std::make_shared<Storage>(Storage{.type = storage->type,
                                             .count = storage->count,
                                             .constant = storage->constant,
                                             .kept_as = type});
  }

  void settle_output(Step step) {
    const StoragePtr output = step->output;
    if (!is_float_or_half(output) || can_keep_as(output, type_for(*step, "output")))
      return;
    Call call = *step;
    call.output = twin_of(output, type_for(call, "output"));
    graph_.replace(step, call);
    graph_.insert_after(step, loop_call(copy_loop(call.output), output, call.origin.copy()));
  }

  void settle_inputs(Step step) {
    Call call = *step;
    for (auto &[name, argument] : call.arguments) {
      auto *storage = std::get_if<StoragePtr>(&argument);
      const Element type = type_for(call, name);
      if (!storage || !is_float_or_half(*storage) || can_keep_as(*storage, type))
        continue;
      // A storage that several calls write may have changed since an earlier copy.
      StoragePtr &twin = twins_[*storage];
      if (!twin || graph_.writers(*storage).size() > 1) {
        twin = twin_of(*storage, type);
        if (!twin->constant)
          graph_.insert(step, loop_call(copy_loop(*storage), twin, call.origin.copy()));
      }
      *storage = twin;
    }
    if (type_for(call, "output") == Element::F16)
      call.entry.replace(call.entry.rfind('.'), std::string::npos, ".f16");
    else if (call.has("allow_tf32"))
      call.arguments["allow_tf32"] = target_.precision == Precision::F32 ? 0 : 1;
    graph_.replace(step, std::move(call));
  }

  CallGraph &graph_;
  const Target &target_;
  std::map<StoragePtr, StoragePtr> twins_; ///< The same values in the other type.
};

} // namespace

void choose_types(CallGraph &graph, const Target &target) { TypeChooser(graph, target).run(); }

} // namespace kernelbind::onnx
