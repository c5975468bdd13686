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

dist:
	@$(PYTHON) c/install/folder.py adopt $(BUILD) && $(call record,$(BUILD)/velu8-$(VERSION).tar.gz)
	@$(PYTHON) c/install/dist.py $(BUILD) velu8-$(VERSION)
