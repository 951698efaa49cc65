typedef struct {
  global int *target;
} Link;

kernel void follow(global const Link *link, int value) {
  if (link->target)
    *link->target = value;
}
