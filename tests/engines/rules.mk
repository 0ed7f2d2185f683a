# test-engines  the shaders in the engines that they are for, which it installs first; needs Debian
#               on x86-64. ENGINES goes to check_engines.py, as in ENGINES='--gpu dawn'. Godot 4 is
#               unpacked from Debian unstable into build/godot, unless GODOT names one, or is `no`.
# lint-engines  the types of its scripts, from their JSDoc; part of `lint`

GODOT ?= build/godot/godot
WANTS_GODOT = $(if $(ENGINES),$(filter godot-%,$(ENGINES)),yes)
ENGINE_NPM = build/npm/engines
ENGINE_PACKAGES = chromium godot3 wine wine64 gcc-mingw-w64-x86-64-win32

.PHONY: test-engines engine-packages lint-engines

lint: lint-engines

lint-engines: build/npm/node/installed
	$(NODE_DIR)/node_modules/.bin/tsc --project tests/engines

engine-packages:
	@sh .ci/install-packages test-deps $(ENGINE_PACKAGES)

build/godot/godot: tests/engines/install-godot.sh | engine-packages
	sh $< $(@D)

# A package manager runs one at a time, so what else needs one waits.
test-engines: engine-packages $(if $(WANTS_GODOT),$(filter build/godot/godot,$(GODOT)))
	@$(MAKE) --no-print-directory $(PALUT) $(ENGINE_NPM)/installed
	$(TEST_ENV) PYTHONPATH=$(abspath tests/shaders):$(abspath tests/page) \
		NODE_MODULES=$(abspath $(ENGINE_NPM))/node_modules WINE_DIR=$(abspath build/wine) \
		GODOT=$(if $(findstring /,$(GODOT)),$(abspath $(GODOT)),$(GODOT)) \
		$(PYTHON) tests/engines/check_engines.py $(ENGINES)
