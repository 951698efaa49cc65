// Graphs, their nodes, and the kernels that nodes run.
#pragma once

#include "openvx/data/data.hpp"

namespace kernelbind::openvx {

struct Graph;
struct Node;

struct Kernel : Object {
  Kernel(Context &owner, vx_enum number, std::string text, std::vector<Parameter> signature)
      : Object(owner, VX_TYPE_KERNEL), id(number), full_name(std::move(text)),
        parameters(std::move(signature)) {}

  /// Checks the arguments, and changes in `outputs` what the outputs must be.
  virtual void validate(Node &node, std::vector<Meta> &outputs) = 0;
  virtual void initialize(Node &) {}
  virtual void deinitialize(Node &) noexcept {}
  virtual void run(Node &node) = 0;
  /// By default all of an output is valid.
  virtual void set_valid_regions(Node &node);

  const vx_enum id;
  const std::string full_name;
  std::vector<Parameter> parameters;
  bool is_final = true;
  size_t local_size = 0;
  bool uses_opencl = false;
};

struct Node : Object {
  Node(Graph &owner, Kernel &runs, size_t place);

  /// Null clears an optional argument.
  void set_argument(size_t index, DataPointer argument);
  /// The same for a handle from the program, with the node's name in a refusal.
  void set_argument(size_t index, vx_reference argument);
  bool writes(size_t index) const { return kernel->parameters[index].direction == VX_OUTPUT; }
  /// Calls `visit` with each given argument's index and object.
  void each_argument(auto visit) const {
    for (size_t index = 0; index < arguments.size(); ++index)
      if (arguments[index])
        visit(index, *arguments[index]);
  }
  /// Sets those of its outputs, and resets those of the images that they are parts of.
  void update_valid_regions();
  /// `node "blur" (org.khronos.openvx.box_3x3)`, or with its number if it has no name.
  std::string describe() const;
  /// Throws the exception being handled as a refusal that names the node.
  [[noreturn]] void blame() const;
  /// Calls `work`, and blames the node for what it throws.
  void attempt(auto work) const {
    try {
      work();
    } catch (...) {
      blame();
    }
  }
  /// Refuses a node whose graph is gone or busy.
  Graph &graph_to_edit() const;

  Graph *graph; ///< Null once the node is removed or the graph is gone.
  const std::shared_ptr<Kernel> kernel;
  const size_t number; ///< From 0, in the order of making.
  std::vector<DataPointer> arguments;
  vx_border_t border{VX_BORDER_UNDEFINED, {}};
  vx_nodecomplete_f callback = nullptr;
  vx_status status = VX_SUCCESS;
  vx_perf_t performance{};
  std::vector<vx_bool>
      replicated; ///< Empty, or whether each argument stands for its holder's items.
  std::vector<DataPointer> holders; ///< Keeps those holders, which the program may release.
  const Node *last_step = this;     ///< Itself or a replica, which the callback follows.
  Node *original = this;            ///< The program's node, of which this may be a replica.

  // Of a user kernel's node:
  bool is_initialized = false, may_set_local_data = false;
  size_t local_size = 0;
  void *local_data = nullptr;
  std::vector<std::max_align_t> own_local_data;
  std::vector<vx_kernel_image_valid_rectangle_f> region_callbacks;
};
using NodePointer = std::shared_ptr<Node>;

/// A parameter of a kernel, and the node's argument for it if it is a node's.
struct ParameterObject : Object {
  ParameterObject(Kernel &of, NodePointer in, size_t place);

  const std::shared_ptr<Kernel> kernel;
  const NodePointer node;
  const size_t index;
};

struct Graph : Object {
  explicit Graph(Context &owner) : Object(owner, VX_TYPE_GRAPH) {}
  ~Graph() override;

  /// Adds the node only if all of `arguments` suit it. They may be fewer than the parameters.
  NodePointer add_node(Kernel &kernel, const std::vector<DataPointer> &arguments);
  /// Refuses a graph that is being verified or has not been waited for.
  void check_idle() const;
  /// Makes the graph unverified.
  void changed();

  void verify();
  /// Puts `steps` in order, and refuses a cycle, two writers or a written alias on the host.
  void order_steps();
  /// Gives virtual objects that are not needed at the same time the same buffers.
  void share_memory();
  void drop_steps() noexcept;

  /// Enqueues all nodes. It runs the host's kernels and callbacks on the way.
  void start();
  /// Waits for them, and throws what stopped the run.
  void finish();

  std::vector<NodePointer> nodes;
  size_t nodes_made = 0;
  std::vector<std::shared_ptr<ParameterObject>> parameters;
  std::vector<DataPointer> delays; ///< They age after each run.
  vx_enum state = VX_GRAPH_STATE_UNVERIFIED;
  bool is_verifying = false;
  bool has_new_arguments = false; ///< Like those that were verified, but perhaps linked otherwise.
  uint64_t handle_swaps = 0;      ///< The context's, when the steps were put in order.
  vx_perf_t performance{};

  std::vector<NodePointer> steps; ///< The nodes and their replicas.
  std::vector<std::pair<Ref<cl_mem>, size_t>> buffers;

  // Of a run:
  Ref<cl_event> end;
  std::exception_ptr stopped_by;
  std::vector<std::shared_ptr<Block>> host_blocks;
};

/// The description of each argument, and an empty one where none is given.
std::vector<Meta> metas_of(const Node &node);

/// How many nodes `node` stands for with these flags. Refuses arguments that do not suit them.
size_t count_replicas(const Node &node, const std::vector<vx_bool> &replicated);

/// Moves each slot's object to the next older slot, and gives nodes the slots' new objects.
void age(Data &delay);

/// Counts a user's function as running, which lets it reach virtual objects, and lets it use the
/// context from other threads.
template <class Callback>
auto call_user(Context &context, Callback callback) {
  struct Running {
    unsigned &count;
    ~Running() { --count; }
  } const running{++context.running_callbacks};
  const Unlocked unlocked(context);
  return callback();
}

} // namespace kernelbind::openvx
