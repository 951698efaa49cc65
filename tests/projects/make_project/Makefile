KERNELBIND := $(shell pkg-config --print-errors --variable=generator kernelbind)
CFLAGS += $(shell pkg-config --cflags kernelbind)
LDLIBS += $(shell pkg-config --libs kernelbind)

app: app.o scale.kb.o
app.o: scale.kb.c

%.kb.c: %.cl
	$(KERNELBIND) $< $(KERNELFLAGS) --depfile $*.kb.d
	touch $@

-include scale.kb.d
