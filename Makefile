# Each folder keeps its own rules.  docs/building.md lists the targets and variables that users may
# rely on.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all

# Every core, unless make is given -j.
JOBS := $(if $(filter 0,$(MAKELEVEL)$(filter clean,$(MAKECMDGOALS))),-j$(shell nproc 2>/dev/null || echo 1))

ONLY_ASKS := $(findstring q,$(firstword -$(MAKEFLAGS)))
ifneq ($(and $(JOBS),$(if $(ONLY_ASKS),,builds),$(filter 4.2 4.2.%,$(MAKE_VERSION))),)
# make 4.2 takes -j only from its command line, so it starts again.  The variables of that line go
# along as text, and exporting them would expand them.
$(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(eval unexport $(name))))
.PHONY: $(or $(MAKECMDGOALS),all) again
$(or $(MAKECMDGOALS),all): again ; @:
again: ; @$(MAKE) $(if $(filter -j%,$(MFLAGS)),,$(JOBS)) $(MAKECMDGOALS)
else
ifeq ($(filter -j%,$(MAKEFLAGS)),)
MAKEFLAGS += $(JOBS)
endif

include c/install/folder.mk

CFLAGS ?= -O2 -g
NASM   ?= nasm
PYTHON ?= python3
export PYTHONDONTWRITEBYTECODE := 1

# A Python with the packages of .ci/requirements.txt.  The goals that cannot do without them install
# them in VENV.  The others take VENV if it is there.
VENV := $(BUILD)/venv
ifeq ($(origin DEV_PYTHON),undefined)
DEV_PYTHON = $(if $(wildcard $(VENV)/installed),$(VENV)/bin/python,$(PYTHON))
dist plan-svg: DEV_PYTHON = $(VENV)/bin/python
dist plan-svg: $(VENV)/installed
endif
PYTEST ?= $(DEV_PYTHON) -m pytest

# Goes before a command that imports the project's Python packages.  pyproject.toml has their path.
MODULE_PATH := $(shell sed -n '/^pythonpath = /{s/.*"\(.*\)"/\1/; y/ /:/; p}' pyproject.toml)
WITH_PATH   := PYTHONPATH="$(MODULE_PATH)$${PYTHONPATH:+:$$PYTHONPATH}"
RUN_MODULE   = $(WITH_PATH) $(PYTHON) -m

include c/library.mk c/install/objects.mk c/install/install.mk
include bench/bench.mk sage/sage.mk tests/tests.mk $(sort $(wildcard tests/*/*.mk)) .ci/ci.mk
endif
