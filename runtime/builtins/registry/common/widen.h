int widen(char byte, int is_unsigned) { return is_unsigned ? as_uchar(byte) : byte; }
