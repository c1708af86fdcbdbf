# Builds into ./build. To keep the source folder clean, run `make -f path/to/Makefile` elsewhere.
HERE := $(subst $() ,\ ,$(shell dirname "$(strip $(MAKEFILE_LIST))"))
SCHEMAS := $(HERE)/schema/color.yaml $(HERE)/schema/names.yaml

GENERATED := $(shell enumsmith outputs --out-dir build $(SCHEMAS))
INCLUDES := $(shell enumsmith outputs --include-dirs --out-dir build $(SCHEMAS) | sed 's/.*/-I"&"/')
OBJECTS := build/main.o $(patsubst %.c,%.o,$(filter %.c,$(GENERATED)))
COMPILE = $(CC) -Ibuild $(INCLUDES) $(CFLAGS) -MMD -MP -c "$<" -o $@

build/paint: $(OBJECTS)
	$(CC) $(OBJECTS) -o $@

# An unchanged output keeps its old time, so a stamp records the run. A missing output voids it.
MISSING := $(filter-out $(wildcard $(GENERATED)),$(GENERATED))
build/enums.stamp: $(SCHEMAS) $(if $(MISSING),FORCE)
	enumsmith generate --prune --out-dir build --stamp $@ --depfile build/enums.d $(SCHEMAS)
$(GENERATED): build/enums.stamp ;

build/main.o: $(HERE)/main.c | build/enums.stamp
	$(COMPILE)
build/%.o: build/%.c
	$(COMPILE)

.PHONY: FORCE
-include build/enums.d $(OBJECTS:.o=.d)
