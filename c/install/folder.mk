# The build folder: its name, the list of what was made in it, and `make clean`.

# conda's compilers export BUILD, with the name of the build machine's platform.
ARCHITECTURES := x86_64 i386 i486 i586 i686 aarch64 arm64 powerpc64le ppc64le s390x
ifeq ($(origin BUILD),environment)
BUILD_PARTS := $(if $(findstring /,$(BUILD)),,$(subst -, ,$(BUILD)))
ifneq ($(and $(filter $(ARCHITECTURES),$(firstword $(BUILD_PARTS))),$(filter linux,$(BUILD_PARTS)),$(word 3,$(BUILD_PARTS))),)
BUILD := build
endif
endif
BUILD ?= build

UNSAFE := = : ( ) % ; \# $$ * ? [ ] \ ' " ` & | < >
ifeq ($(strip $(BUILD)),)
$(error BUILD is empty: name a folder, or leave BUILD unset)
endif
ifneq ($(strip $(word 2,.$(BUILD).) $(filter -%,$(BUILD)) $(foreach c,$(UNSAFE),$(findstring $(c),$(BUILD)))),)
$(error BUILD is '$(BUILD)': make cannot take a folder that starts with - or holds a space or one of $(UNSAFE))
endif

# A recipe starts with $(begin), and its command ends with $(output) or $(object).  A target gets its
# name only once it is whole, so neither a killed make nor a second one sees a part of it.
MADE      := $(BUILD)/.made-by-velu8
RUN       := $(shell mktemp -u XXXXXXXX)
TEMPORARY  = $@.$(RUN).tmp
record     = mkdir -p $(BUILD) && printf '$(BUILD) %s\n' $(1) >>$(MADE)
begin      = @$(call record,$@ $(patsubst %.o,%.d,$(filter %.o,$@))) && mkdir -p $(@D)
publish    = mv -fT $(TEMPORARY) $@
output     = -o $(TEMPORARY) && $(publish)
object     = -MMD -MP -MT $@ -MF $(TEMPORARY).d -c $< -o $(TEMPORARY) && \
             mv -f $(TEMPORARY).d $(@:.o=.d) && $(publish)

# The recipe of a stamp in a virtual environment, whose requirements are the first prerequisite.  The
# argument is more options for pip.
install_venv = @$(call record,$(@D)/) && exec 9>>$(MADE) && flock 9 && { [ $@ -nt $< ] || { \
    $(PYTHON) -m venv --clear $(@D) && \
    $(@D)/bin/python -m pip install --quiet --disable-pip-version-check $(1) -r $< && touch $@; }; }

.PHONY: clean
clean:
	@$(PYTHON) c/install/folder.py clean $(BUILD)
