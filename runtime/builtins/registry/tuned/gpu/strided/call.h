// The strided products that tiles take. The reference kernel is faster for a crowd of tiny ones.
//@ serves: kernelbind.dnn.matmul.strided.*
//@ suits: device.kind == "gpu"
//@ when: max(length(A), length(B), length(output)) < 2000000000
//@ let: products = batch * heads
//@ when: M * N >= 256 || products <= 4 * device.compute_units
//@ define: IS_HALF = type(A) == "half"
