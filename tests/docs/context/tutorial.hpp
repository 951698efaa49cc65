extern kb::launch each_ball;
extern kb::buffer<balls::Ball> state;
extern kb::buffer<float> height;
