# `make fuzz` runs each target for FUZZ_SECONDS under libFuzzer, ASan and UBSan; `make fuzz-png`
# runs one. Inputs that fail are left in $(BUILD)/fuzz. Small files from CORPUS, if it is there,
# join the seeds.

FUZZ_SECONDS ?= 180
FUZZ_TARGETS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_CFLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_HOME = $(BUILD)/fuzz

.PHONY: fuzz fuzzers
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

$(BUILD)/fuzzer-%: tests/fuzz/%.c tests/fuzz/fuzz.h $(LIB_OBJECTS)
	$(call brief,CC)$(COMPILE) -Wno-missing-prototypes -fsanitize=fuzzer -o $@ $< $(LIB_OBJECTS) $(LIBS)

fuzzers: $(PALUT)
	$(MAKE) BUILD=$(FUZZ_HOME) CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ_TARGETS:%=$(FUZZ_HOME)/fuzzer-%)
	$(TEST_ENV) sh tests/fuzz/seed.sh $(FUZZ_HOME)/inputs $(CORPUS)

fuzz-%: fuzzers
	$(FUZZ_HOME)/fuzzer-$* -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=10 \
		-verbosity=0 -print_final_stats=1 -artifact_prefix=$(FUZZ_HOME)/$*- $(FUZZ_HOME)/inputs/$*
