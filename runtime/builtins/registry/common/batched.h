//@ require: min(batch, M, N, K) > 0, "sizes must be positive"
//@ require: min(A_step, B_step) >= 0, "steps must not be negative"
//@ range: N, M, batch
//@ length: A = (batch - 1) * A_step + M * K, B = (batch - 1) * B_step + K * N, C = batch * M * N
//@ usual: A_step = M * K, B_step = K * N
//@ sample: batch = 1, M = 1, N = 1, K = 1
//@ sample: batch = 3, M = random(2, 40), N = random(2, 40), K = random(2, 40)
//@ sample: batch = 2, M = 5, N = 16, K = 9, A_step = 0
