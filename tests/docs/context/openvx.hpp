extern vx_graph graph;
extern vx_tensor input, output;
