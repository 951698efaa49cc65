/* The part of the cube that one rank solves. Kernels and hosts share this file. */
#ifndef SWEEP_SLAB_H
#define SWEEP_SLAB_H

typedef struct Slab {
  int side;    /* cells along each edge of the whole cube */
  int first_z; /* the slab's first layer */
  int layers;
  int angles; /* in each octant */
  int groups; /* of energy */
} Slab;

#endif
