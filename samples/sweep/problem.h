/* The problem, and all about it that needs no device: a cube that emits and scatters particles. */
#ifndef SWEEP_PROBLEM_H
#define SWEEP_PROBLEM_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_ANGLES = 256, MOST_GROUPS = 32, MATERIALS = 2, OCTANTS = 8 };

/* The work-items that share a measurement of the whole flux. */
enum { SHARES = 4096 };

typedef struct Problem {
  int side, angles, groups;
  int most_inner, most_outer; /* iterations */
  int runs, check;
  int rank, first_z, layers;
  size_t cells, values, rays; /* of this rank's slab; a ray is one angle of one group */
  double width, tolerance;
  double mu[MOST_ANGLES], eta[MOST_ANGLES], xi[MOST_ANGLES]; /* the cosines of each angle */
  double total[MATERIALS * MOST_GROUPS];
  double scatter[MATERIALS * MOST_GROUPS * MOST_GROUPS];
} Problem;

typedef struct Answer {
  int sweeps;
  double seconds; /* of the fastest run */
  uint64_t checksums[SHARES];
  double *flux; /* this rank's */
} Answer;

/* These two end the program when they fail. */
Problem read_problem(int argc, char **argv, int rank, int ranks);
void *allocate(size_t count, size_t size);

double now(void);
int has_converged(const Problem *problem, const double changes[SHARES]);

/* Solves the whole cube on the host. You free the flux. */
double *solve_serially(const Problem *problem, int *sweeps);

/* Prints the answer and compares it with the serial solver's. Returns an exit status. */
int report(const Problem *problem, const char *device, const Answer *answer);

#endif
