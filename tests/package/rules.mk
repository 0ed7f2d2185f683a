# The examples of libpalut(3).
.PHONY: test-examples
test: test-examples
test-examples: $(BUILD)/$(LINK_NAME)
	$(TEST_ENV) LIBRARY=$(abspath $<) $(BATS) tests/package/examples.bats

# Installs the last commit from its tarball and from a clone, and uses it outside the checkout.
.PHONY: test-package
test-package: dist
	$(TEST_ENV) TARBALL=$(abspath $(BUILD))/palut-$(VERSION).tar.gz $(BATS) tests/package/install.bats

# Debian has no libpng or zlib built for musl, so this compiles against it and does not link.
MUSL_HEADERS = $(BUILD)/musl/include

.PHONY: test-musl
test-musl:
	@mkdir -p $(MUSL_HEADERS)
	ln -sf $(addprefix $(shell $(PKG_CONFIG) --variable=includedir zlib)/,zlib.h zconf.h) $(MUSL_HEADERS)
	$(MAKE) BUILD=$(BUILD)/musl CC=musl-gcc LIBDEFLATE=no CFLAGS='-O0 -Werror -isystem $(MUSL_HEADERS)' \
		$(patsubst %.c,$(BUILD)/musl/%.o,$(LIB_SOURCES) $(CMD_SOURCES))
