# The libraries load on glibc 2.28, whichever newer one builds them.
#
# glibc 2.32 and 2.34 moved these functions into libc.so.6 and gave them new versions. A library that
# asks for one by its old version, from its old file, finds it in every glibc. So the linker is shown
# stand-ins for those files, which are never loaded. A .symver would name libc.so.6 as the file, which
# loaders before 2.30 refuse. TestInstalling names any symbol that is still too new.

GLIBC_STAND_INS := build/glibc/libpthread.so build/glibc/libdl.so

build/glibc/libpthread.so: SONAME := libpthread.so.0
build/glibc/libpthread.so: FUNCTIONS := sem_init sem_post sem_wait $(addprefix pthread_,create getattr_np key_create \
	once setspecific sigmask attr_getstack attr_setstack attr_getstacksize attr_setstacksize)
build/glibc/libdl.so: SONAME := libdl.so.2
build/glibc/libdl.so: FUNCTIONS := dladdr dlerror dlsym

# Each function's old version is the first that its architecture had.
FIRST_GLIBC_amd64 := 2.2.5
FIRST_GLIBC_arm64 := 2.17

$(GLIBC_STAND_INS): cmd/libmpi/glibc.mk
	mkdir -p $(@D)
	echo 'GLIBC_$(FIRST_GLIBC_$(shell $(GO) env GOARCH)) { global: *; };' >$@.map
	printf 'void %s(void) {}\n' $(FUNCTIONS) | $(CC) -shared -nostdlib -Wl,-soname,$(SONAME),--version-script,$@.map -o $@ -x c -
