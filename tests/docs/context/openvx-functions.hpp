extern kb::buffer<cl_uchar> frame, patch;
