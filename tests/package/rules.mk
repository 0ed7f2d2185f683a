# The examples of libpalut(3).
.PHONY: test-examples
test: test-examples
test-examples: $(BUILD)/$(LINK_NAME)
	$(TEST_ENV) LIBRARY=$(abspath $<) $(BATS) tests/package/examples.bats

# Installs the last commit from its tarball and from a clone, and uses it outside the checkout.
.PHONY: test-package
test-package: dist
	$(TEST_ENV) TARBALL=$(abspath $(BUILD))/palut-$(VERSION).tar.gz $(BATS) tests/package/install.bats

# Each builds a package, and uses it outside the checkout. test-dist-deb needs lintian.
DIST_TESTS = test-dist-static test-dist-deb
DIST_ENV = $(TEST_ENV) DIST=$(abspath $(DIST)) VERSION=$(VERSION)

.PHONY: test-dist $(DIST_TESTS)
test-dist: $(DIST_TESTS)
$(DIST_TESTS): test-dist-%: dist-% $(PALUT)
	$(DIST_ENV) $(BATS) tests/package/$*.bats
