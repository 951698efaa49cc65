#define _POSIX_C_SOURCE 200809L
#include "problem.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) {
    fputs("sweep: out of memory\n", stderr);
    exit(1);
  }
  return memory;
}

double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void read_options(Problem *p, int argc, char **argv) {
  const struct {
    const char *name;
    int *value;
    long least, most;
  } options[] = {{"--side", &p->side, 1, 1024},
                 {"--angles", &p->angles, 1, MOST_ANGLES},
                 {"--groups", &p->groups, 1, MOST_GROUPS},
                 {"--inner", &p->most_inner, 1, 1000},
                 {"--outer", &p->most_outer, 1, 1000},
                 {"--runs", &p->runs, 1, 1000},
                 {"--check", &p->check, 0, 1}};
  const size_t count = sizeof options / sizeof *options;
  for (int i = 1; i < argc; i += 2) {
    size_t which = 0;
    while (which < count && strcmp(argv[i], options[which].name) != 0)
      ++which;
    char *end = NULL;
    const long value = i + 1 < argc && *argv[i + 1] ? strtol(argv[i + 1], &end, 10) : -1;
    if (which == count || value < options[which].least || value > options[which].most || *end) {
      fputs("usage: sweep", stderr);
      for (which = 0; which < count; ++which)
        fprintf(stderr, " [%s %ld..%ld]", options[which].name, options[which].least,
                options[which].most);
      fputs("\n", stderr);
      exit(2);
    }
    *options[which].value = (int)value;
  }
}

/* A spiral over the octant. It needs no sine, whose last bit varies between C libraries. */
static void choose_angles(Problem *p) {
  for (int a = 0; a < p->angles; ++a) {
    const double xi = (a + 0.5) / p->angles, radius = sqrt(1 - xi * xi);
    const double t = 0.05 + 0.9 * fmod(0.4 + a * 0.618034, 1);
    p->mu[a] = radius * (1 - t * t) / (1 + t * t);
    p->eta[a] = radius * 2 * t / (1 + t * t);
    p->xi[a] = xi;
  }
}

/* Of the particles that collide, 30% stay in their group, and up to 25% go to others. */
static void choose_materials(Problem *p) {
  for (int m = 0; m < MATERIALS; ++m)
    for (int from = 0; from < p->groups; ++from) {
      const double total = 1 + m + 0.5 * from / p->groups;
      p->total[m * p->groups + from] = total;
      for (int to = 0; to < p->groups; ++to)
        p->scatter[(m * p->groups + to) * p->groups + from] =
            total * (to == from ? 0.3 : (to > from ? 0.25 : 0.05) / p->groups);
    }
}

Problem read_problem(int argc, char **argv, int rank, int ranks) {
  Problem p = {.side = 24, .angles = 8, .groups = 4, .most_inner = 5, .most_outer = 10};
  p.runs = p.check = 1;
  p.tolerance = 1e-4;
  read_options(&p, argc, argv);
  if (ranks > p.side) {
    fprintf(stderr, "sweep: %d ranks cannot share %d layers\n", ranks, p.side);
    exit(2);
  }
  p.rank = rank;
  p.first_z = p.side * rank / ranks;
  p.layers = p.side * (rank + 1) / ranks - p.first_z;
  p.cells = (size_t)p.side * (size_t)p.side * (size_t)p.layers;
  p.values = p.cells * (size_t)p.groups;
  p.rays = (size_t)p.angles * (size_t)p.groups;
  p.width = 2.0 / p.side;
  choose_angles(&p);
  choose_materials(&p);
  return p;
}

int has_converged(const Problem *problem, const double changes[SHARES]) {
  for (int i = 0; i < SHARES; ++i)
    if (!(changes[i] < problem->tolerance))
      return 0;
  return 1;
}

static int matches_serial_solver(const Problem *p, const Answer *answer) {
  int sweeps = 0;
  double *whole = solve_serially(p, &sweeps);
  const double *wanted = whole + p->values / (size_t)p->layers * (size_t)p->first_z;
  size_t i = 0;
  while (i < p->values && fabs(answer->flux[i] - wanted[i]) <= 1e-11 * fabs(wanted[i]))
    ++i;
  if (i < p->values)
    fprintf(stderr, "sweep: flux %zu of rank %d is %.17g, not %.17g\n", i, p->rank, answer->flux[i],
            wanted[i]);
  if (sweeps != answer->sweeps)
    fprintf(stderr, "sweep: it took %d sweeps, not %d\n", answer->sweeps, sweeps);
  free(whole);
  return i == p->values && sweeps == answer->sweeps;
}

int report(const Problem *p, const char *device, const Answer *answer) {
  uint64_t checksum = 0;
  for (int i = 0; i < SHARES; ++i)
    checksum += answer->checksums[i];
  if (p->rank == 0)
    printf("%s\n%d^3 cells, %d angles, %d groups: %d sweeps, checksum %016" PRIx64 "\n%.6f s\n",
           device, p->side, OCTANTS * p->angles, p->groups, answer->sweeps, checksum,
           answer->seconds);
  if (!p->check)
    return 0;
  if (!matches_serial_solver(p, answer))
    return 1;
  printf("Layers %d to %d match the serial solver.\n", p->first_z, p->first_z + p->layers - 1);
  return 0;
}
