extern kb::buffer<float> next_in, next_out;
