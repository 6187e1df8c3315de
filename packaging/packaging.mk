# Installing and packaging. docs/install.md is the manual.

PREFIX ?= /usr/local
export PREFIX DESTDIR
SCRIPTS += $(addprefix packaging/,install uninstall dist notices testdata/steps.sh)

.PHONY: install uninstall dist

# Under sudo, what the user has built is installed as it is: root may have no Go, and would leave
# files of its own in the checkout.
install: $(if $(SUDO_USER),,all)
	packaging/install

uninstall:
	packaging/uninstall

# A package takes its version from git, whatever the user's own setting.
dist: export GOFLAGS = $(shell $(GO) env GOFLAGS) -buildvcs=auto
dist: all
	packaging/dist
