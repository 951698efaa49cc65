# What the tests make of the folder 0.1. Like the folder, this file never changes.
promises_module(world kernelbind::runtime SOURCES "${programs}/world.cl" DEFINES SPEED=2)
promises_module(pictures kernelbind::runtime SOURCES "${programs}/pictures.cl" NAMESPACE gpu)
promises_module(generic kernelbind::runtime SOURCES "${programs}/generic.cl"
                VARIANTS f32:T=float i32:T=int)
promises_module(sealed kernelbind::runtime SOURCES "${programs}/generic.cl" DEFINES T=int
                BINARIES "${formats}/generic.spirv.kbin" NO_SOURCE)
promises_module(ops kernelbind::builtins REGISTRIES "${programs}/registry"
                BUILTINS acme.scale.i32 pocl.arith.add.i32)

promises_program(in_c.c pocl MODULES world generic)
promises_program(in_cpp.cpp pocl MODULES world generic pictures)
promises_program(builtin.c pocl MODULES ops)
promises_program(binary.c intel-cpu MODULES sealed)
if(TARGET kernelbind::tasks)
  promises_program(tasks.cpp pocl MODULES world LIBRARIES kernelbind::tasks)
endif()
if(TARGET kernelbind_onnx)
  promises_module(ramp kernelbind::builtins SOURCES "${programs}/ramp.onnx" DIMENSIONS batch=1
                  MEMORY_BUDGET 52)
  promises_program(network.c pocl MODULES ramp)
endif()

promises_json(inspect.json values inspect world.cl pictures.cl -DSPEED=2)
promises_json(devices.json keys devices)
promises_json(builtins.json keys builtins list acme.scale.i32 --registry registry)
