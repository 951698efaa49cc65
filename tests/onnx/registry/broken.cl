//@ tuned: 1
//@ name: broken
//@ serves: test.weigh
//@ priority: 1
//@ pass: absent(y) global(count)
#error no driver builds this
