# Builds a C program around a Lustre controller, and a Python program, in build/.

DAVIT ?= davit
DAVITFLAGS ?= -g

all: build/control build/report

build/control: build/control.o build/tank.o
	$(CC) $(LDFLAGS) $^ -o $@

# The first build has no rules from -MD yet to say that the header comes first.
build/control.o: build/tank_alloc.h

build/%.o: %.c | build
	$(CC) $(CFLAGS) -MMD -MP -Ibuild -c $< -o $@

# One run makes all three, and -MT makes them all depend on what it read.
build/%.o build/%.h build/%_alloc.h: %.lus | build
	$(DAVIT) $(DAVITFLAGS) -MMD -MP -MT 'build/$*.o build/$*.h build/$*_alloc.h' \
	    -c $< -o build/$*.o --header build/$*.h

build/%: %.py | build
	$(DAVIT) $(DAVITFLAGS) -MMD -MP $< -o $@

build:
	mkdir -p $@

clean:
	rm -rf build

.PHONY: all clean

-include $(wildcard build/*.d)
