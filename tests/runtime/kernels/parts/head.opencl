// Saved as CLBlast saves its files.
R"(
#ifndef BASE
#define BASE 10
#endif
int base(void) { return BASE; }
)"
