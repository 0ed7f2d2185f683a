# test-compat  what was written against the release still works, and what it stored still opens.
#              It needs clang, and the git history, from which the release is taken.
# pin-abi      rewrites abi.txt from the header; run it for each release
#
# Some of the released command tests and nothing else, in seconds:
#     make test-compat SUITES='batch swap'
# A released test that expects a wrong result gets a line in left-out.txt.

RELEASE = b2cfa23
RELEASED = $(BUILD)/release-$(RELEASE)
PINNED_ABI = tests/compat/abi.txt

.PHONY: test-compat test-released-commands test-released-files test-abi pin-abi history

test-compat: test-released-commands $(if $(SUITES),,test-released-files test-abi)

history:
	@git cat-file -e '$(RELEASE)^{commit}' 2>/dev/null || \
		{ echo "commit $(RELEASE) is not here: this check needs a clone with full history" >&2; exit 1; }

$(RELEASED)/unpacked: | history
	@mkdir -p $(@D)
	$(QUIET)git archive -o $@.tar $(RELEASE) && tar -xf $@.tar -C $(@D) && mv $@.tar $@

$(RELEASED)/build/palut: $(RELEASED)/unpacked
	$(call brief,MAKE)$(MAKE) -s -C $(RELEASED) BUILD=build CFLAGS=-O1 LDFLAGS= build/palut

# The released cmd/ as a user's program, on this header and this shared library.
$(RELEASED)/relinked: $(RELEASED)/unpacked lib/palut.h $(TOPIC_HEADERS) | $(BUILD)/$(LINK_NAME)
	$(call brief,CC)$(CC) $(LANGUAGE) $(CMD_FEATURES) $(CFLAGS) -O0 -Werror -Wno-switch -Ilib $(LDFLAGS) \
		-o $@ $(RELEASED)/cmd/*.c -L$(BUILD) -Wl,-rpath,$(abspath $(BUILD)) -lpalut -lm

test-released-commands: $(RELEASED)/unpacked $(PALUT)
	$(QUIET)$(PYTHON) tests/compat/released_suites.py $(RELEASED) tests/compat/left-out.txt $(BUILD)/compat
	$(TEST_ENV) $(BATS) $(or $(SUITES:%=$(BUILD)/compat/tests/cli/%.bats),$(BUILD)/compat/tests/cli)

test-released-files: $(RELEASED)/build/palut $(RELEASED)/relinked $(PALUT)
	$(TEST_ENV) RELEASED=$(abspath $(RELEASED)) $(BATS) tests/compat

test-abi: $(BUILD)/$(LINK_NAME)
	$(QUIET)$(PYTHON) tests/compat/abi.py check lib/palut.h $< $(PINNED_ABI)

pin-abi: test-abi
	$(QUIET)$(PYTHON) tests/compat/abi.py write lib/palut.h $(BUILD)/$(LINK_NAME) $(PINNED_ABI)
