// Whoever includes this has a parameter allow_tf32.
//@ detail: Products are summed in float, in any order. If allow_tf32 is 1, a device may first round
//@   the factors to 11 significant bits, as tensor cores do.
//@ require: allow_tf32 == 0 || allow_tf32 == 1, "allow_tf32 must be 0 or 1"
//@ let: is_rounded = allow_tf32 || type(output) == "half"
//@ usual: allow_tf32 = 0
