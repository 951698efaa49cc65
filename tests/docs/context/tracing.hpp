extern int frame;
