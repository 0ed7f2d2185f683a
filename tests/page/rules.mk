# test-page   the preview's web page in Chromium, which it installs first; PAGE_TESTS picks by name
# lint-types  the types of the page's scripts, from their JSDoc; part of `lint`

.PHONY: test-page lint-types

lint: lint-types

lint-types: $(NODE_DIR)/installed
	$(NODE_DIR)/node_modules/.bin/tsc --project tests/page

test-page: $(PALUT)
	@command -v chromium >/dev/null || sh .ci/install-packages test-deps chromium
	$(TEST_ENV) $(PYTHON) -m unittest discover -s tests/page $(PAGE_TESTS:%=-k %)
