kernel void produce(write_only pipe int2 packets) {
  const int2 packet = (int2)(get_global_id(0), 10);
  write_pipe(packets, &packet);
}

kernel void consume(read_only pipe int2 packets, global atomic_int *sum) {
  int2 packet;
  if (read_pipe(packets, &packet) == 0)
    atomic_fetch_add(sum, packet.x + packet.y);
}
