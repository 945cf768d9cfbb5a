# SPDX-License-Identifier: GPL-2.0
# 'make help' lists the targets and variables.

# The first part is the upstream release whose commands and formats this one follows.
VERSION := 7.3.0-fast

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.PHONY: all deps demo test test-plain test-checked test-threads test-builds test-builds-gcc test-builds-clang \
	test-install test-headers test-distros test-large soak test-guests test-arm64 \
	build-checked build-threads lint lint-c lint-shell lint-python lint-web format bench fuzz man install uninstall dist deb clean help FORCE

JOBS ?= $(shell nproc)
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(JOBS)
endif

ifeq ($(V),1)
Q :=
say = @:
else
Q := @
say = @printf '  %-8s %s\n' $1 $2
endif

quote = '$(subst ','\'',$1)'

all:

define HELP
Targets:
  all           build ./perf (the default)
  deps          install the packages that the targets after it need, or all of them (apt, dnf, pacman, zypper)
  demo          build, then profile a bundled workload
  test          run 'perf test' on the plain build (test-plain), then under ASan, UBSan and the
                reference count debugger (test-checked), then the tests that use threads under
                ThreadSanitizer (test-threads); TESTS='...' picks tests
  lint          check formatting, layers, C, shell, Python (needs ruff) and JavaScript (needs Node.js 20);
                'make format' mends the formatting of C
  bench         time this perf against $$UPSTREAM_PERF and the first release; BENCH='...' picks benchmarks
  fuzz          run each libFuzzer target for FUZZ_SECONDS (60); FUZZ='...' picks targets
  test-builds   build with gcc, without each optional library in turn; and with clang, with all and with none
  test-install  check dist, install, uninstall and deb, in a temporary folder
  test-headers  check that the sources compile with the old C library and kernel headers in SYSROOT=dir
  test-distros  run 'make deps demo' on the tarball in fresh roots of Debian 11 and 13; DISTROS='...' picks
  soak          run the live commands for SOAK_SECONDS, and check that they do not grow
  test-large    read a recording of over 4 GB with an i386 build
  test-guests   run tests under other kernels, in QEMU; GUESTS='6.1 newest:8' picks kernels and CPUs
  test-arm64    the same for arm64 alone
  man           build the man pages
  install       install under $$(DESTDIR)$$(prefix), by default /usr/local
  uninstall     remove what 'make install' put there
  dist          pack the sources into build/perf-$(VERSION).tar.gz
  deb           build a Debian package, which installs beside linux-perf
  clean         remove what was built

Variables:
  V=1           show whole commands
  O=dir         build in dir
  DEBUG=1       do not optimise
  WERROR=1      treat warnings as errors
  SANITIZE=1    build with ASan and UBSan; SANITIZE=thread, with ThreadSanitizer
  REFCNT_DEBUG=1  list unreclaimed objects at exit
  CROSS_COMPILE=prefix-, CC, EXTRA_CFLAGS, LDFLAGS
  NO_X=1        build without an optional library: $(OPTIONAL_LIBS) LIBPYTHON
endef

# ---- Libraries: a header to probe, and what to link. packaging/packages.txt has their packages ----

REQUIRED_LIBS := LIBELF LIBDW LIBTRACEEVENT ZLIB LIBZSTD LZMA LIBIBERTY
OPTIONAL_LIBS := LIBUNWIND LIBBPF SLANG CAPSTONE LIBPFM4 DEBUGINFOD LIBIPT LIBDEFLATE

LIBELF        := gelf.h                    -lelf
LIBDW         := elfutils/libdw.h          -ldw
LIBTRACEEVENT := traceevent/event-parse.h  -ltraceevent
ZLIB          := zlib.h                    -lz
LIBZSTD       := zstd.h                    -lzstd
LZMA          := lzma.h                    -llzma
LIBIBERTY     := util/symbol/libiberty.h   -liberty
LIBUNWIND     := libunwind.h               -lunwind-generic -lunwind
LIBBPF        := bpf/libbpf.h              -lbpf
SLANG         := slang.h                   -lslang
CAPSTONE      := capstone/capstone.h       -ldl
LIBPFM4       := perfmon/pfmlib.h          -ldl
LIBIPT        := intel-pt.h                -lipt
DEBUGINFOD    := elfutils/debuginfod.h     -ldl
LIBDEFLATE    := isa-l/igzip_lib.h         -lisal

# A library that is too old counts as missing. LIB_NEEDS is true in C if it is new enough, and LIB_LEAST says so in words.
LIBBPF_NEEDS := LIBBPF_MAJOR_VERSION >= 1 && BPF_MAP_TYPE_RINGBUF
LIBBPF_LEAST := 1.0 or later, with the headers of Linux 5.8

# Parts of a library that perf can do without. The build defines LACKS_NAME for each one that is missing.
OPTIONAL_PARTS := RUST_DEMANGLER TEP_LOG_LEVEL

RUST_DEMANGLER       := $(LIBIBERTY)
RUST_DEMANGLER_NEEDS := sizeof(&rust_demangle_callback)
TEP_LOG_LEVEL        := $(LIBTRACEEVENT)
TEP_LOG_LEVEL_NEEDS  := sizeof(&tep_set_loglevel)

lib_header  = $(firstword $($1))
lib_flags   = $(filter -l%,$($1))
lib_package = $(shell packaging/deps.sh --name $1)$(if $($1_LEAST), ($($1_LEAST)))

# ---- deps and clean run alone: nothing can be probed before the one, or built beside the other ----

ifneq ($(and $(filter deps clean,$(MAKECMDGOALS)),$(word 2,$(MAKECMDGOALS))),)

.PHONY: in-turn
in-turn:
	+$(Q)$(foreach goal,$(MAKECMDGOALS),$(MAKE) $(goal) DEPS_FOR='$(filter-out deps clean,$(MAKECMDGOALS))' &&) true

$(MAKECMDGOALS): in-turn
	@:

else ifeq ($(MAKECMDGOALS),deps)

# Before other targets, it installs only what those need.
DEPS_ROLES := required optional $(if $(filter-out all demo man install dist,$(or $(DEPS_FOR),test)),test) \
	      $(if $(filter test-guests test-distros test-arm64,$(or $(DEPS_FOR),test-guests)),machines)

deps:
	$(Q)packaging/deps.sh $(DEPS_ROLES)

else

help:
	@:$(info $(HELP))

# ---- Configuration ----

OUT  := $(or $(O),build)
PERF := $(or $(O),.)/perf

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif

CLANG ?= clang
prefix ?= $(or $(PREFIX),/usr/local)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wundef -Wwrite-strings \
	    -Wpointer-arith -Wvla -Wno-missing-field-initializers $(if $(WERROR),-Werror)
DEFINES := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPERF_VERSION='"$(VERSION)"' $(if $(REFCNT_DEBUG),-DREFCNT_DEBUG)
SANITIZERS := $(if $(filter thread,$(SANITIZE)),-fsanitize=thread,-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)

# Under the sanitizers, tracking variables is a sixth of the compiler's time, and relocation a quarter of perf's start.
CODEGEN := -g -pthread $(if $(DEBUG),-O0,$(if $(SANITIZE),-O1 -fno-var-tracking,-O2)) -fno-omit-frame-pointer \
	   $(if $(SANITIZE),$(SANITIZERS))

BUILDING := $(filter-out clean help format man dist uninstall,$(or $(MAKECMDGOALS),all))

ifeq ($(NO_LIBBPF)$(shell command -v $(CLANG)),)
$(if $(BUILDING),$(warning Building without LIBBPF: install clang, or pass NO_LIBBPF=1))
override NO_LIBBPF := 1
endif

WANTED_LIBS := $(REQUIRED_LIBS) $(foreach lib,$(OPTIONAL_LIBS),$(if $(NO_$(lib)),,$(lib)))
TO_FIND := $(WANTED_LIBS) $(OPTIONAL_PARTS)
PROBE := $(CC) $(EXTRA_CFLAGS) $(LDFLAGS)

# Libraries that were found are remembered. One that is missing is probed again on each run.
-include $(OUT)/libraries.mk
ifneq ($(PROBED_WITH),$(strip $(PROBE)))
FOUND_LIBS :=
endif

probe = $(shell echo '_Static_assert($(or $($1_NEEDS),1), ""); int main(void) { return 0; }' | \
		$(PROBE) -include $(call lib_header,$1) -x c - -o /dev/null $(call lib_flags,$1) 2>/dev/null && echo $1)

ifneq ($(and $(BUILDING),$(filter-out $(FOUND_LIBS),$(TO_FIND))),)
$(if $(shell command -v $(firstword $(CC))),,$(error There is no compiler '$(CC)': run 'make deps'))
FOUND_LIBS := $(FOUND_LIBS) $(foreach lib,$(filter-out $(FOUND_LIBS),$(TO_FIND)),$(call probe,$(lib)))
$(shell mkdir -p $(OUT))
$(file >$(OUT)/libraries.mk,PROBED_WITH := $(strip $(PROBE)))
$(file >>$(OUT)/libraries.mk,FOUND_LIBS := $(strip $(FOUND_LIBS)))
$(foreach lib,$(filter-out $(FOUND_LIBS),$(REQUIRED_LIBS)),\
	$(error $(lib) is missing: install $(call lib_package,$(lib)), or run 'make deps'))
$(foreach lib,$(filter-out $(FOUND_LIBS),$(WANTED_LIBS)),\
	$(warning Building without $(lib): install $(call lib_package,$(lib)), or pass NO_$(lib)=1))
endif

# libpython is loaded when a script runs, and needs nothing here.
DEFINES += $(if $(NO_LIBPYTHON),-DLACKS_LIBPYTHON)

USED_LIBS := $(filter $(FOUND_LIBS),$(WANTED_LIBS))
DEFINES += $(strip $(patsubst %,-DHAVE_%,$(filter $(OPTIONAL_LIBS),$(USED_LIBS))) \
		   $(patsubst %,-DLACKS_%,$(filter-out $(FOUND_LIBS),$(OPTIONAL_PARTS))))

LANGUAGE := -std=gnu11 -I. $(DEFINES)
COMPILE := $(CC) $(LANGUAGE) $(WARNINGS) $(CODEGEN) $(EXTRA_CFLAGS)
LINK := $(CC) $(CODEGEN) $(if $(SANITIZE),-no-pie) $(EXTRA_CFLAGS) $(LDFLAGS)

# libgcc comes first so that libunwind does not stand in for its _Unwind_*() functions.
LDLIBS := -lgcc_s -Wl,--as-needed $(foreach lib,$(USED_LIBS),$(call lib_flags,$(lib))) -lm

# ---- The binary ----

BPF_SOURCES := $(wildcard util/*/*.bpf.c util/*/*/*.bpf.c)
SOURCES := $(sort $(wildcard *.c lib/*.c arch/*.c arch/*/*.c util/*/*.c util/*/*/*.c \
			     tests/*.c tests/fuzz/targets.c tests/fuzz/runtimes.c tests/hardware/*.c tests/unit/*.c tests/workloads/*.c))
SOURCES := $(filter-out $(BPF_SOURCES),$(SOURCES))
BPF_OBJECTS := $(if $(filter LIBBPF,$(USED_LIBS)),$(BPF_SOURCES:%.c=$(OUT)/%.o))
PAGE_FILES := $(wildcard $(addprefix util/pages/*.,html css js))
OBJECTS := $(SOURCES:%.c=$(OUT)/%.o) $(BPF_OBJECTS:%=%.embed.o) $(PAGE_FILES:%=$(OUT)/%.embed.o)

all: $(PERF)

# With O=, the link 'source' leads 'perf test' to the shell tests.
$(PERF): $(OBJECTS) $(OUT)/link.cmd
	$(call say,LINK,$@)
	$(Q)$(LINK) -o $@ $(OBJECTS) $(LDLIBS)
	$(Q)$(if $(O),ln -sfn $(CURDIR) $(O)/source)

$(OUT)/%.o: %.c $(OUT)/compile.cmd
	$(call say,CC,$<)
	$(Q)mkdir -p $(@D)
	$(Q)$(COMPILE) -MD -MP -c -o $@ $<

# The kernel's UAPI headers are the target's, and lie in its multiarch folder.
BPF_FLAGS = -target bpf -std=gnu11 -O2 -g -Wall $(if $(WERROR),-Werror) -I. \
	    $(shell $(CC) $(EXTRA_CFLAGS) -E -v -x c /dev/null 2>&1 | sed -n 's|^ \(/[^ ]*\)$$|-idirafter \1|p')

$(BPF_OBJECTS): $(OUT)/%.o: %.c $(OUT)/compile.cmd
	$(call say,BPF,$<)
	$(Q)mkdir -p $(@D)
	$(Q)$(CLANG) $(BPF_FLAGS) -MD -MP -c -o $@ $<

# Makes a file's bytes part of the binary: see lib/embed.h.
define embed
$(call say,EMBED,$(<F))
$(Q)mkdir -p $(@D)
$(Q)$(CC) $(EXTRA_CFLAGS) -DNAME=$(subst -,_,$(subst .,_,$(<F))) -DFILE='"$<"' -c -o $@ lib/embed.S
endef

$(OUT)/%.embed.o: $(OUT)/% lib/embed.S $(OUT)/compile.cmd
	$(embed)

$(OUT)/%.embed.o: % lib/embed.S $(OUT)/compile.cmd
	$(embed)

# These two change only when their command does, so that new flags rebuild what they affect.
remember = @mkdir -p $(@D); echo $(call quote,$1) >$@.new; cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(OUT)/compile.cmd: FORCE
	$(call remember,$(COMPILE))

$(OUT)/link.cmd: FORCE
	$(call remember,$(LINK) $(OBJECTS) $(LDLIBS))

-include $(SOURCES:%.c=$(OUT)/%.d) $(BPF_OBJECTS:.o=.d)

# ---- Trying it ----

demo: $(PERF)
	$(PERF) record --call-graph auto -o $(OUT)/demo.data -- $(PERF) test -w profile
	$(PERF) report --stdio --no-children -g caller --percent-limit 5 -i $(OUT)/demo.data

# Tests spend a part of their time waiting, so one more runs than there are CPUs.
RUN_TESTS = test --jobs $(if $(filter 1,$(JOBS)),1,$(shell expr $(JOBS) + 1)) $(TESTS)
CHECKED := $(OUT)/checked

test: $(PERF)
	+$(Q)$(MAKE) test-plain
	+$(Q)$(MAKE) test-checked
	+$(Q)$(MAKE) test-threads

test-plain: $(PERF)
	$(Q)$(PERF) $(RUN_TESTS)

build-checked:
	+$(Q)$(MAKE) O=$(CHECKED) SANITIZE=1 REFCNT_DEBUG=1

build-threads:
	+$(Q)$(MAKE) O=$(OUT)/threads SANITIZE=thread

test-checked: build-checked
	$(Q)$(CHECKED)/perf $(RUN_TESTS)

# PERF_THREADS gives the workers a chance to race even on a machine with one CPU.
test-threads: build-threads
	$(Q)$(if $(TESTS),,grep '^[a-z]' tests/build/threads.txt | xargs -d '\n') env PERF_THREADS=4 $(OUT)/threads/perf $(RUN_TESTS)

test-builds: test-builds-gcc test-builds-clang

test-builds-gcc: $(PERF)
	+$(Q)tests/build/matrix.sh $(OUT) gcc $(OPTIONAL_LIBS)

# Unlike gcc, clang finds what it warns of without optimising. gcc's run tries the libraries one by one, and the build
# without any of them shows clang every other branch of their #ifdefs.
test-builds-clang: $(PERF)
	+$(Q)DEBUG=1 EXTRA_CFLAGS=-g0 ALL_OR_NONE=1 tests/build/matrix.sh $(OUT) $(CLANG) $(OPTIONAL_LIBS)

test-install: $(PERF) man dist
	+$(Q)tests/build/install.sh $(OUT) $(TARBALL) $(TESTS)

test-headers:
	$(Q)tests/build/headers.sh $(call quote,$(SYSROOT)) $(JOBS) $(SOURCES) -- $(CC) $(LANGUAGE) $(WARNINGS)

test-distros: dist
	$(Q)tests/build/distros.sh $(TARBALL) $(DISTROS)

bench: $(PERF)
	$(Q)$(if $(RELEASED_PERF),,tests/build/released.sh $(OUT)/released)
	$(Q)PERF=$(abspath $(PERF)) RELEASED_PERF=$(or $(RELEASED_PERF),$(OUT)/released/perf) tests/bench/run.sh $(BENCH)

SOAK_SECONDS ?= 600

soak: $(PERF)
	$(Q)PERF=$(abspath $(PERF)) tests/soak/run.sh $(SOAK_SECONDS)

FUZZ_SECONDS ?= 60

fuzz: $(PERF)
	+$(Q)$(MAKE) O=$(OUT)/fuzz CC=$(CLANG) SANITIZE=1 EXTRA_CFLAGS=-fsanitize=fuzzer-no-link $(OUT)/fuzz/fuzz
	$(Q)PERF=$(abspath $(PERF)) tests/fuzz/run.sh $(OUT)/fuzz $(FUZZ_SECONDS) $(FUZZ)

ifneq ($(findstring fuzzer,$(EXTRA_CFLAGS)),)
$(OUT)/fuzz: $(filter-out $(OUT)/perf.o $(OUT)/builtin-help.o,$(OBJECTS)) $(OUT)/tests/fuzz/main.o
	$(call say,LINK,$@)
	$(Q)$(LINK) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)
endif

test-large: $(PERF)
	+$(Q)PERF=$(abspath $(PERF)) tests/cross/large.sh $(abspath $(OUT))/i386

IN_GUESTS = PERF=$(abspath $(PERF)) JOBS=$(JOBS) tests/guests/matrix.sh $(abspath $(OUT))

test-guests: $(PERF)
	+$(Q)$(IN_GUESTS)

test-arm64: $(PERF)
	+$(Q)GUESTS=arm64 COMPILERS= $(IN_GUESTS)

# ---- Lint ----

C_FILES = $(SOURCES) $(BPF_SOURCES) $(wildcard *.h lib/*.h arch/*.h arch/*/*.h util/*/*.h util/*/*/*.h tests/*.h tests/*/*.h \
				tests/fuzz/main.c tests/programs/*.c tests/programs/*.cc)
SHELL_FILES = .ci/run $(wildcard packaging/*.sh completion/*.bash scripts/python/bin/* tests/*/*.sh tests/*/*/*.sh)

lint: lint-c lint-shell lint-python lint-web $(SOURCES:%.c=$(OUT)/%.tidy)

lint-c:
	$(call say,FORMAT,'*.[ch]')
	$(Q)clang-format --dry-run -Werror $(C_FILES)
	$(call say,LAYERS,'*.[ch]')
	$(Q)tests/lint/layers.sh $(C_FILES)
	$(call say,TAGS,'*.[ch]')
	$(Q)tests/lint/tags.sh $(C_FILES)

lint-shell:
	$(call say,SHELL,'*.sh')
	$(Q)shellcheck -x -P SCRIPTDIR $(SHELL_FILES)

lint-python:
	$(call say,PYTHON,'*.py')
	$(Q)ruff check --quiet --no-cache --line-length 130 scripts $(wildcard tests/*/*.py tests/*/*/*.py)
	$(Q)mypy --strict --no-error-summary --cache-dir $(OUT)/mypy $(wildcard tests/bench/*.py tests/shell/lib/*.py)

lint-web:
	$(call say,WEB,'*.js')
	$(Q)tests/lint/web.sh $(OUT)

$(OUT)/%.tidy: %.c $(OUT)/%.o .clang-tidy
	$(call say,TIDY,$<)
	$(Q)clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) -DREFCNT_DEBUG >$@.log 2>&1 || { cat $@.log; false; }
	$(Q)mv $@.log $@

format:
	$(Q)clang-format -i $(C_FILES)

# ---- Installing ----

MAN_PAGES := $(patsubst Documentation/%.adoc,$(OUT)/man/man1/%.1,$(wildcard Documentation/perf*.adoc))
TARBALL := $(OUT)/perf-$(VERSION).tar.gz
INSTALL_SH = packaging/install.sh $(call quote,$(DESTDIR)) $(call quote,$(prefix))

man: $(MAN_PAGES)

$(OUT)/man/man1/%.1: Documentation/%.adoc $(wildcard Documentation/include/*.adoc)
	$(call say,MAN,$<)
	$(Q)command -v asciidoctor >/dev/null || { echo "The man pages need asciidoctor: run 'make deps'." >&2; false; }
	$(Q)asciidoctor --failure-level WARN -b manpage -a reproducible -a manmanual='perf Manual' \
		-a mansource='perf $(VERSION)' -o $@ $<

install: $(PERF) $(MAN_PAGES)
	$(call say,INSTALL,$(call quote,$(DESTDIR)$(prefix)))
	$(Q)$(INSTALL_SH) $^

uninstall:
	$(call say,REMOVE,$(call quote,$(DESTDIR)$(prefix)))
	$(Q)$(INSTALL_SH)

dist:
	$(call say,DIST,$(TARBALL))
	$(Q)packaging/dist.sh $(TARBALL)

deb: $(PERF) $(MAN_PAGES)
	$(Q)packaging/deb.sh $(OUT) $(VERSION) $^

# O= may name a folder that holds other things, so only what the build makes is removed from it.
clean:
	$(call say,CLEAN,$(OUT))
	$(Q)$(if $(O),rm -f $(foreach kind,o d tidy,$(SOURCES:%.c=$(OUT)/%.$(kind))) $(OBJECTS) $(MAN_PAGES) $(TARBALL) $(OUT)/perf-fast_*.deb \
		$(BPF_OBJECTS) $(BPF_OBJECTS:.o=.d) $(addprefix $(OUT)/,compile.cmd link.cmd libraries.mk source demo.data demo.data.old),rm -rf build)
	$(Q)rm -f $(PERF)

endif # deps and clean
