// SPDX-License-Identifier: GPL-2.0
#include "util/ui/version.h"

#include "lib/color.h"

/* True if the macro is defined as 1: only then does its expansion differ from its name. */
#define TEXT_OF(macro) #macro
#define IS_DEFINED(macro) (sizeof(TEXT_OF(macro)) == sizeof("1"))

/* The names and the layout are upstream's, since other programs look for these lines. */
const struct build_option build_options[] = {
	{ "aio", "HAVE_AIO_SUPPORT", true },
	{ "bpf", "HAVE_LIBBPF_SUPPORT", IS_DEFINED(HAVE_LIBBPF) },
	{ "bpf_skeletons", "HAVE_BPF_SKEL", false },
	{ "debuginfod", "HAVE_DEBUGINFOD_SUPPORT", IS_DEFINED(HAVE_DEBUGINFOD) },
	{ "dwarf", "HAVE_LIBDW_SUPPORT", true },
	{ "dwarf_getlocations", "HAVE_LIBDW_SUPPORT", true },
	{ "dwarf-unwind", "HAVE_DWARF_UNWIND_SUPPORT", true },
	{ "libbfd", "HAVE_LIBBFD_SUPPORT", false },
	{ "babeltrace2-ctf-writer", "HAVE_BABELTRACE2_CTF_WRITER_SUPPORT", false },
	{ "libbpf-strings", "HAVE_LIBBPF_STRINGS_SUPPORT", false },
	{ "libcapstone", "HAVE_LIBCAPSTONE_SUPPORT", IS_DEFINED(HAVE_CAPSTONE) },
	{ "libdeflate", "HAVE_LIBDEFLATE_SUPPORT", false },
	{ "libdw-dwarf-unwind", "HAVE_LIBDW_SUPPORT", true },
	{ "libelf", "HAVE_LIBELF_SUPPORT", true },
	{ "libipt", "HAVE_LIBIPT_SUPPORT", IS_DEFINED(HAVE_LIBIPT) },
	{ "libisal", "HAVE_LIBISAL_SUPPORT", IS_DEFINED(HAVE_LIBDEFLATE) },
	{ "libLLVM", "HAVE_LIBLLVM_SUPPORT", false },
	{ "libnuma", "HAVE_LIBNUMA_SUPPORT", false },
	{ "libopencsd", "HAVE_CSTRACE_SUPPORT", false },
	{ "libperl", "HAVE_LIBPERL_SUPPORT", false },
	{ "libpfm4", "HAVE_LIBPFM", IS_DEFINED(HAVE_LIBPFM4) },
	{ "libpython", "HAVE_LIBPYTHON_SUPPORT", !IS_DEFINED(LACKS_LIBPYTHON) },
	{ "libslang", "HAVE_SLANG_SUPPORT", IS_DEFINED(HAVE_SLANG) },
	{ "libtraceevent", "HAVE_LIBTRACEEVENT", true },
	{ "libunwind", "HAVE_LIBUNWIND_SUPPORT", IS_DEFINED(HAVE_LIBUNWIND) },
	{ "lzma", "HAVE_LZMA_SUPPORT", true },
	{ "numa_num_possible_cpus", "HAVE_LIBNUMA_SUPPORT", false },
	{ "zlib", "HAVE_ZLIB_SUPPORT", true },
	{ "zstd", "HAVE_ZSTD_SUPPORT", true },
	{ "rust", "HAVE_RUST_SUPPORT", false },
	{ "refcnt-debug", "REFCNT_DEBUG", IS_DEFINED(REFCNT_DEBUG) },
	{},
};

void build_option__print(const struct build_option *option, struct outbuf *out)
{
	enum color color = option->on ? COLOR_GREEN : COLOR_RED;

	outbuf__printf(out, "%22s: [ ", option->name);
	outbuf__begin_color(out, color);
	outbuf__puts(out, option->on ? "on " : "OFF");
	outbuf__end_color(out, color);
	outbuf__printf(out, " ]  # %s\n", option->macro);
}

void version__print(struct outbuf *out, bool with_build_options)
{
	outbuf__puts(out, "perf version " PERF_VERSION "\n");
	for (const struct build_option *option = build_options; with_build_options && option->name; option++)
		build_option__print(option, out);
}
