//@ range: any count
//@ sample: count = 1
//@ sample: count = 4096
//@ sample: count = 1 + 2 * random(8, 2500)
