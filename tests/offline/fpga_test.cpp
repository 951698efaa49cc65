// Kernels launched together, channels, and switching between programs.
#include "pipeline.kb.hpp"
#include "support/platform.hpp"
#include "support/scratch_folder.hpp"
#include "two.kb.hpp"

namespace kernelbind::test {
namespace {

using Ints = std::vector<cl_int>;

bool is_fpga() { return platform() == "intel-fpga"; }

std::size_t occurrences(const std::string &text, const std::string &part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; at += part.size())
    ++count;
  return count;
}

TEST_CASE("kernels launched together are one command of the queue") {
  const auto x = kb::buffer<cl_int>::of({1, 2}), y = kb::buffer<cl_int>::of({3, 4});
  cl_event gate = clCreateUserEvent(kb_default_context(), nullptr);
  two::scale(kb::launch(2), x, 10);
  const kb::event done = kb::launch_together(
      kb::launch().after(gate),
      {{kb::launch(2), two::scale.bind(x, 2)}, {kb::launch(1).offset(1), two::scale.bind(y, 5)}});
  two::scale(kb::launch(2), y, 10);
  CHECK_FALSE(done.done());
  clSetUserEventStatus(gate, CL_COMPLETE);
  clReleaseEvent(gate);
  CHECK(x.read() == Ints{23, 43});
  CHECK(y.read() == Ints{31, 211});
}

TEST_CASE("if one stage is refused, none runs") {
  const auto x = kb::buffer<cl_int>::of({1});
  const kb::bound scale = two::scale.bind(x, 2);
  CHECK_THROWS_WITH(kb::launch_together(kb::launch(), {{kb::launch(1), scale}, scale}),
                    contains("kernel 'scale'") && contains("no global size"));
  CHECK_THROWS_WITH(kb::launch_together(kb::launch(1), {scale}), contains("belong in each stage"));
  // This one is the driver's to refuse, when the first is in its queue already.
  CHECK_THROWS_WITH(
      kb::launch_together(kb::launch(), {{kb::launch(1), scale}, {kb::launch(3).local(2), scale}}),
      contains("not a multiple"));
  kb::launch_together(kb::launch().blocking(), {{kb::launch(1), scale}});
  CHECK(x.read() == Ints{3});
}

TEST_CASE("programs are loaded when they are needed, and the trace shows each switch") {
  kb::release_module(two_module());
  const ScratchFolder folder;
  const kb::buffer<cl_int> x = kb::buffer<cl_int>::of({1});
  const kb::buffer<cl_ulong> facts(11);
  kb::start_trace((folder / "trace.json").string());
  CHECK(kb::would_reconfigure(two::scale.handle()) == is_fpga());
  two::scale(kb::launch(1), x, 2);
  two::scale(kb::launch(1).blocking(), x, 2);
  CHECK_FALSE(kb::would_reconfigure(two::scale.handle()));
  CHECK(kb::would_reconfigure(two::describe.handle()) == is_fpga());
  kb::flush_trace();
  CHECK_THAT(folder.read("trace.json"), contains("scale.cl") && !contains("ranges.cl"));

  two::describe(kb::launch(1), facts);
  two::scale(kb::launch(1).blocking(), x, 2);
  kb::stop_trace();
  const std::string trace = folder.read("trace.json");
  CHECK(occurrences(trace, "reconfigure for scale.cl") == (is_fpga() ? 2 : 0));
  CHECK(occurrences(trace, "reconfigure for ranges.cl") == (is_fpga() ? 1 : 0));
}

// Last, as the autorun kernel keeps a core busy from here on.
TEST_CASE("partners that would wait for each other are reported") {
  if (!is_fpga())
    return;                      // Channels are Intel's FPGA extension.
  constexpr cl_int count = 4000; // more than the channels hold
  const kb::buffer<const cl_int> in(Ints(count, 8));
  const auto out = kb::buffer<cl_int>::filled(count, 0);
  kb_finish(nullptr);
  const kb::queue other(kb::queue_options::in_order);

  // Another build would have other channels.
  const auto needs_same_options =
      contains("need the same options, but they have '-DOTHER=1' and ''");
  CHECK_THROWS_WITH(kb::launch_together(kb::launch(), {pipeline::load.bind(in, count),
                                                       {kb::launch().options("-DOTHER"),
                                                        pipeline::store.bind(out, count)}}),
                    needs_same_options);

  const kb::event loaded = pipeline::load(kb::launch(), in, count);
  CHECK_THROWS_WITH(pipeline::store(kb::launch(), out, count), contains("kernel 'store'") &&
                                                                   contains("kernel 'load'") &&
                                                                   contains("same in-order queue"));
  CHECK_THROWS_WITH(pipeline::store(kb::launch().on(other).after(loaded), out, count),
                    contains("whose event it waits for"));
  CHECK_THROWS_WITH(pipeline::store(kb::launch().on(other).options("-DOTHER"), out, count),
                    needs_same_options);
  clFlush(kb_default_queue());
  const kb::event stored = pipeline::store(kb::launch().on(other), out, count);

  // The next round may wait for this one, and trade queues.
  pipeline::store(kb::launch().after(loaded, stored), out, count);
  pipeline::load(kb::launch().on(other), in, count);
  clFlush(other.handle());
  CHECK(out.read() == Ints(count, 8));
}

} // namespace
} // namespace kernelbind::test
