# lint-js  ESLint on all JavaScript; part of `lint`

NODE_DIR = build/npm/node
JS_FILES := $(shell find lib tests -name '*.js' -o -name '*.[cm]js')

.PHONY: lint-js

lint: lint-js

# The packages of tests/NAME/package.json go to build/npm/NAME, where no linter meets them.
build/npm/%/installed: tests/%/package.json tests/%/package-lock.json
	@command -v npm >/dev/null || sh .ci/install-packages deps npm
	@mkdir -p $(@D)
	cp $^ $(@D)
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

lint-js: $(NODE_DIR)/installed
	NODE_PATH=$(abspath $(NODE_DIR))/node_modules $(NODE_DIR)/node_modules/.bin/eslint \
		--config tests/node/eslint.config.cjs --max-warnings 0 $(JS_FILES)
