// flags: --variant f32:T=float --variant i64:T=long

kernel void scale(T factor, global T *values) { values[get_global_id(0)] *= factor; }
