// What the C++ of any page takes for granted. A page's own context is inside a namespace, so the
// headers that it needs go here.
#include "app.kb.hpp"
#include "balls.kb.hpp"
#include "blas.kb.hpp"
#include "blur.kb.hpp"
#include "heat.kb.hpp"
#include "io.kb.hpp"
#include "m.kb.hpp"
#include "scale.kb.hpp"
#include "vision.kb.hpp"
#include "wide.kb.hpp"

#include <kernelbind/builtins.hpp>

#include <iostream>
#include <unistd.h>

extern std::size_t n;
extern int w, h;
extern std::vector<float> host_x, host_y;
extern kb::buffer<float> x, y, in, out;
extern kb::queue queue;
extern kb::event done;
extern kb::launch how;
