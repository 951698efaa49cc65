// Opening and closing groups, and MPI itself.
#include "group.hpp"

#include "support/immortal.hpp"

namespace kernelbind::mpi {
namespace {

struct Process {
  std::vector<kb_mpi_group *> groups; ///< In the order of opening.
  bool watches_finalize = false;
  bool owns_mpi = false;
};

MaybeError shut_down(kb_mpi_group &group) {
  const auto [failure, cleanly] = group.engine->close();
  if (cleanly) {
    group.engine.reset();
    MPI_Comm_free(&group.control);
    MPI_Comm_free(&group.data);
  } else {
    // Its memory is still in use, and MPI_Finalize would wait for the rank that did not answer.
    static_cast<void>(group.engine.release());
    Locked<Process>()->owns_mpi = false;
  }
  return failure;
}

/// MPI_Finalize deletes the attributes of MPI_COMM_SELF before it does anything else.
int close_groups(MPI_Comm, int, void *, void *) {
  const std::vector<kb_mpi_group *> groups = std::exchange(Locked<Process>()->groups, {});
  for (kb_mpi_group *group : groups)
    group->finalize_failure = shut_down(*group);
  return MPI_SUCCESS;
}

void start_mpi() {
  const Locked<Process> process;
  int started = 0, finalized = 0, level = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finalized);
  if (finalized)
    fail(CL_INVALID_OPERATION, "MPI has been finalized, and cannot start again. To open one group "
                               "after closing another, call MPI_Init_thread yourself");
  if (!started) {
    check_mpi(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level), "MPI_Init_thread");
    process->owns_mpi = true;
  }
  if (!std::exchange(process->watches_finalize, true)) {
    int key = MPI_KEYVAL_INVALID;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, close_groups, &key, nullptr),
              "MPI_Comm_create_keyval");
    check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr), "MPI_Comm_set_attr");
    MPI_Comm_free_keyval(&key);
  }
}

kb_mpi_group *open(MPI_Comm ranks) {
  if (ranks == MPI_COMM_NULL)
    fail(CL_INVALID_VALUE, "the communicator is MPI_COMM_NULL");
  start_mpi();
  int is_inter = 0, level = 0;
  check_mpi(MPI_Comm_test_inter(ranks, &is_inter), "MPI_Comm_test_inter");
  if (is_inter)
    fail(CL_INVALID_VALUE, "the communicator is an intercommunicator: merge it first");

  auto group = std::make_unique<kb_mpi_group>();
  for (MPI_Comm *own : {&group->control, &group->data}) {
    check_mpi(MPI_Comm_dup(ranks, own), "MPI_Comm_dup");
    check_mpi(MPI_Comm_set_errhandler(*own, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler");
  }
  MPI_Comm_rank(ranks, &group->rank);
  MPI_Comm_size(ranks, &group->size);
  MPI_Query_thread(&level);
  group->allows_threads = level == MPI_THREAD_MULTIPLE;
  MPI_Comm node = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split_type(group->data, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node),
            "MPI_Comm_split_type");
  MPI_Comm_rank(node, &group->rank_on_node);
  MPI_Comm_free(&node);
  group->engine = std::make_unique<Engine>(group->control, group->data);

  Locked<Process>()->groups.push_back(group.get());
  return group.release();
}

/// Returns whether it was the last group, and MPI is ours to finalize.
bool unregister(const kb_mpi_group *group) {
  const Locked<Process> process;
  std::erase(process->groups, group);
  return process->groups.empty() && std::exchange(process->owns_mpi, false);
}

MaybeError close(std::unique_ptr<kb_mpi_group> group) {
  if (!group->engine)
    return group->finalize_failure;
  MaybeError failure = shut_down(*group);
  if (unregister(group.get()))
    attempt(failure, [] { check_mpi(MPI_Finalize(), "MPI_Finalize"); });
  return failure;
}

} // namespace

Engine &engine_of(const kb_mpi_group *group) {
  require(group, "the group");
  if (!group->engine)
    fail(CL_INVALID_OPERATION, "MPI has been finalized");
  return *group->engine;
}

} // namespace kernelbind::mpi

using namespace kernelbind;
using namespace kernelbind::mpi;

cl_int kb_mpi_open(MPI_Comm ranks, kb_mpi_group **group) {
  return guard_mpi(__func__, [&] {
    require(group, "the place for the group");
    *group = nullptr;
    *group = open(ranks);
  });
}

cl_int kb_mpi_close(kb_mpi_group *group) {
  return guard_mpi(__func__, [&] {
    throw_if(group ? close(std::unique_ptr<kb_mpi_group>(group)) : std::nullopt);
  });
}

int kb_mpi_rank(const kb_mpi_group *group) { return group ? group->rank : -1; }

int kb_mpi_size(const kb_mpi_group *group) { return group ? group->size : -1; }

cl_int kb_mpi_wait(kb_mpi_group *group) {
  return guard_mpi(__func__, [&] { throw_if(engine_of(group).wait()); });
}

cl_int kb_mpi_set_timeout(kb_mpi_group *group, double seconds) {
  return guard_mpi(__func__, [&] {
    if (!(seconds >= 0))
      fail(CL_INVALID_VALUE, "the timeout is ", seconds, " seconds");
    constexpr double century = 3e9;
    const std::chrono::duration<double> timeout(std::min(seconds, century));
    engine_of(group).set_timeout(std::chrono::ceil<Clock::duration>(timeout));
  });
}
