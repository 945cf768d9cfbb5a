// SPDX-License-Identifier: GPL-2.0
/* The options of every command that reads a recording. */
#include "util/session/session.h"

static struct error *option__unwind_style(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = {
		[UNWIND_LIBDW] = "libdw", [UNWIND_LIBUNWIND] = "libunwind", NULL
	};
	int style;

	TRY(option__choose(arg, names, "unwinder", &style));
	*(enum unwind_style *)field = style;
	return NULL;
}

#define OPTION_STRUCT struct session_config
const struct option session_options[] = {
	OPT_STRING('i', "input", input, "file",
		   "read this recording; - is standard input (default: perf.data)"),
	OPT_BOOL('f', "force", force, "read a recording that another user owns"),
	OPT_STRING(0, "time", time, "ranges",
		   "use only the samples in these times: start,stop or 10%/2,50%-60%"),
	OPT_STRING('C', "cpu", cpus, "cpus", "use only the samples from these CPUs"),
	OPT_U32(0, "max-stack", max_stack, "n", "keep only the innermost n frames of each stack"),
	OPT_BOOL(0, "runtime-internals", all_frames,
		 "keep the native frames that only run a runtime's functions"),
	OPT_BOOL(0, "stitch-lbr", stitches_lbr,
		 "lengthen the LBR's call stacks from each thread's earlier samples"),
	OPT_CALLBACK(0, "unwind-style", unwind_style, "style", "unwind with libdw (the default) or libunwind",
		     option__unwind_style),
	OPT_CALLBACK_ATTACHED(0, "itrace", itrace, "letters", "which events to make of a hardware trace",
			      option__itrace),
	OPT_INCLUDE(symbols, struct symbol_config, symbol_options),
	OPT_END(),
};
