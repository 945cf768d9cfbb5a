// SPDX-License-Identifier: GPL-2.0
#include "util/ui/version.h"

/* True if the macro is defined as 1: only then does its expansion differ from its name. */
#define TEXT_OF(macro) #macro
#define IS_DEFINED(macro) (sizeof(TEXT_OF(macro)) == sizeof("1"))

/* The names and the layout are upstream's, since other programs look for these lines. */
static const struct build_option {
	const char *name;
	const char *macro;
	bool on;
} build_options[] = {
	{ "aio", "HAVE_AIO_SUPPORT", false },
	{ "bpf", "HAVE_LIBBPF_SUPPORT", IS_DEFINED(HAVE_LIBBPF) },
	{ "debuginfod", "HAVE_DEBUGINFOD_SUPPORT", IS_DEFINED(HAVE_DEBUGINFOD) },
	{ "dwarf", "HAVE_LIBDW_SUPPORT", true },
	{ "dwarf-unwind", "HAVE_DWARF_UNWIND_SUPPORT", true },
	{ "libcapstone", "HAVE_LIBCAPSTONE_SUPPORT", IS_DEFINED(HAVE_CAPSTONE) },
	{ "libdw-dwarf-unwind", "HAVE_LIBDW_SUPPORT", true },
	{ "libelf", "HAVE_LIBELF_SUPPORT", true },
	{ "libipt", "HAVE_LIBIPT_SUPPORT", IS_DEFINED(HAVE_LIBIPT) },
	{ "libperl", "HAVE_LIBPERL_SUPPORT", false },
	{ "libpfm4", "HAVE_LIBPFM", IS_DEFINED(HAVE_LIBPFM4) },
	{ "libpython", "HAVE_LIBPYTHON_SUPPORT", false },
	{ "libslang", "HAVE_SLANG_SUPPORT", IS_DEFINED(HAVE_SLANG) },
	{ "libtraceevent", "HAVE_LIBTRACEEVENT", true },
	{ "libunwind", "HAVE_LIBUNWIND_SUPPORT", IS_DEFINED(HAVE_LIBUNWIND) },
	{ "lzma", "HAVE_LZMA_SUPPORT", true },
	{ "zlib", "HAVE_ZLIB_SUPPORT", true },
	{ "zstd", "HAVE_ZSTD_SUPPORT", true },
	{ "refcnt-debug", "REFCNT_DEBUG", IS_DEFINED(REFCNT_DEBUG) },
};

void version__print(struct outbuf *out, bool with_build_options)
{
	outbuf__puts(out, "perf version " PERF_VERSION "\n");
	if (!with_build_options)
		return;
	array__for_each(option, build_options)
		outbuf__printf(out, "%22s: [ %s ]  # %s\n", option->name, option->on ? "on " : "OFF",
			       option->macro);
}
