#include <cstdio>

int scaled();
int shifted();

int main() { std::printf("%d %d\n", scaled(), shifted()); }
