// SPDX-License-Identifier: GPL-2.0
#include "util/hist/annotate/config.h"

static struct error *option__percent_type(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { "local-period", "local-hits", "global-period", "global-hits",
					     NULL };
	int index;

	TRY(option__choose(arg, names, "type of percentage", &index));
	*(struct percent_type *)field = (struct percent_type){ .is_global = index / 2, .of_hits = index % 2 };
	return NULL;
}

#define OPTION_STRUCT struct annotate_config
const struct option annotate_options[] = {
	OPT_STRING('M', "disassembler-style", style, "style",
		   "the syntax of assembly code: att (default) or intel"),
	OPT_STRING(0, "objdump", objdump, "program", "disassemble with this objdump"),
	OPT_TRISTATE(0, "source", source, "show source lines between the instructions (default)"),
	OPT_BOOL(0, "asm-raw", shows_bytes, "show the bytes of each instruction"),
	OPT_STRING(0, "prefix", prefix, "directory", "look for source files under this directory"),
	OPT_U32(0, "prefix-strip", prefix_strip, "n",
		"drop the first n folders of source paths, for --prefix"),
	OPT_CALLBACK(0, "percent-type", percent_type, "{local,global}-{period,hits}",
		     "what an instruction's share is of (default: local-period)", option__percent_type),
	OPT_END(),
};
