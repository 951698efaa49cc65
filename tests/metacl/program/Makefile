# A makefile as MetaCL's users write them. It finds everything through the search paths.
SOURCE := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH := $(SOURCE)
CPPFLAGS := -I. -DCL_TARGET_OPENCL_VERSION=120
WARNINGS := -Wall -Wextra -pedantic -Werror
COMPILE.c99 = $(CC) -std=c99 $(WARNINGS) $(CPPFLAGS)
COMPILE.cxx11 = $(CXX) -x c++ -std=c++11 $(WARNINGS) $(CPPFLAGS)
CLFLAGS := -cl-std=CL1.2 --include opencl-c.h

programs: linked_c linked_cxx
.PHONY: programs

all.c: grid.cl shapes.cl
	metaCL $^ --unified-output-file=all --split-wrappers --use-metamorph=REQUIRED \
	  --extra-arg-before=-DBASE=1 --extra-arg -DLAST=7 -- $(CLFLAGS) -DSCALE=2

linked_c: linked.c all.c
	$(COMPILE.c99) $^ -o $@ -lmetamorph -lmetamorph_opencl -lOpenCL -lpthread

linked_cxx: linked.c all.c
	$(COMPILE.cxx11) $^ -o $@ -lmetamorph -lmetamorph_opencl -lOpenCL -lpthread

# These need no include or library path.
shimmed: shimmed_c shimmed_cxx
.PHONY: shimmed

grid.c: grid.cl shapes.cl
	metaCL $^ --cuda-grid-block=true --inline-error-check=false --overwrite-files \
	  --use-metamorph=DISABLED -- $(CLFLAGS) -DBASE=1 -DLAST=7 -DSCALE=2

shimmed_c: shimmed.c grid.c
	$(COMPILE.c99) $^ shapes.c metamorph_shim.c -o $@ -lOpenCL -ldl

shimmed_cxx: shimmed.c grid.c
	$(COMPILE.cxx11) $^ shapes.c metamorph_shim.c -o $@ -lOpenCL -ldl
