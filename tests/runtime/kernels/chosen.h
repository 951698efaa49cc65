int chosen(void) { return 0; }
