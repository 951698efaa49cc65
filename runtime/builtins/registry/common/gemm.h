//@ range: N, M
//@ length: A = M * K, B = K * N, C = M * N
//@ tolerance: absolute = 1e-6 * K
//@ sample: M = 1, N = 1, K = 1
//@ sample: M = 3, N = 2, K = 0
//@ sample: M = 1, N = 67, K = 129
//@ sample: M = 131, N = 37, K = 19
//@ sample: M = 64, N = 128, K = 32
//@ sample: M = random(2, 90), N = random(2, 90), K = random(2, 90)
