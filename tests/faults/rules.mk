# What palut leaves behind when the system fails it. Apple's linker has no --wrap.

WRAPPED = malloc calloc realloc vasprintf strndup write close

.PHONY: test-faults
ifneq ($(SYSTEM),Darwin)
test: test-faults
endif

$(BUILD)/tests/palut-faulty: tests/faults/inject.c $(CMD_OBJECTS) $(BUILD)/libpalut.a
	@mkdir -p $(@D)
	$(call brief,CC)$(COMPILE) $(CMD_FEATURES) -Wno-missing-prototypes $(LDFLAGS) -o $@ $^ \
		$(WRAPPED:%=-Wl,--wrap=%) $(LIBS)

test-faults: $(BUILD)/tests/palut-faulty
	$(TEST_ENV) PALUT=$(abspath $<) $(BATS) tests/faults
