//@ tuned: 1
//@ name: refused
//@ serves: acme.mirror.i32
//@ priority: 1
//@ when: count == 6
//@ pass: nothing(output) global(count)
#error this compiler lacks something
