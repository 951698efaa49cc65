typedef struct {
  atomic_int count;
  char c;
#ifdef GROWN
  char more;
#endif
} Counted;

kernel void take_Counted(global Counted *value) {}
