# make install, uninstall and dist.  The paths reach the scripts through the environment.

PREFIX     ?= /usr/local
LIBDIR     ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include

.PHONY: install uninstall dist
install uninstall: export VELU8_DESTDIR    := $(DESTDIR)
install uninstall: export VELU8_PREFIX     := $(PREFIX)
install uninstall: export VELU8_LIBDIR     := $(LIBDIR)
install uninstall: export VELU8_INCLUDEDIR := $(INCLUDEDIR)

install: all
install uninstall:
	@$(PYTHON) c/install/install.py $@ $(BUILD) $(SONAME) $(VERSION)

# hatchling renames the finished archive from TMPDIR, so that must be on the same file system.
dist:
	@$(PYTHON) c/install/folder.py adopt $(BUILD) && $(call record,$(BUILD)/velu8-$(VERSION).tar.gz)
	@TMPDIR=$(BUILD) $(DEV_PYTHON) -m hatchling build --target sdist --directory $(BUILD)
