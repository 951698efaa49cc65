// A tensor seen as outer x extent x inner, where the middle axis is the one that matters.
//@ require: min(outer, extent, inner) > 0, "sizes must be positive"
//@ length: input = outer * extent * inner
//@ sample: outer = 1, extent = 1, inner = 1
//@ sample: outer = 3, extent = random(500, 1100), inner = 1
//@ sample: outer = 70, extent = 49, inner = 1
//@ sample: outer = 2, extent = random(2, 50), inner = 32
//@ sample: outer = 5, extent = 3, inner = 7
