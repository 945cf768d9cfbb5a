// SPDX-License-Identifier: GPL-2.0
#include "util/annotate/config.h"

#include "lib/text.h"

static struct error *option__percent_type(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { "local-period", "local-hits", "global-period", "global-hits",
					     NULL };
	int index;

	TRY(option__choose(arg, names, "type of percentage", &index));
	*(struct percent_type *)field = (struct percent_type){ .is_global = index / 2, .of_hits = index % 2 };
	return NULL;
}

static struct error *option__hide_source(void *field, const char *arg, bool negated)
{
	return option__tristate(field, arg, !negated);
}

static struct error *option__offset_level(void *field, const char *arg, bool negated __maybe_unused)
{
	u64 level;

	if (!text__to_u64(arg, &level) || !level)
		return error__new("'%s' is not a level of 1 or more", arg);
	*(int *)field = (int)min(level, 3) - 1;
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

	SETTING("annotate.disassembler_style", "disassembler-style"),
	SETTING("annotate.objdump", "objdump"),
	SETTING_CALLBACK_FLAG("annotate.hide_src_code", source, option__hide_source),
	SETTING_BOOL("annotate.show_nr_samples", shows_nr_samples),
	SETTING_BOOL("annotate.show_total_period", shows_period),
	SETTING_BOOL("annotate.show_linenr", shows_line_numbers),
	SETTING_BOOL("annotate.show_nr_jumps", shows_jump_counts),
	SETTING_TRISTATE("annotate.use_offset", offsets),
	SETTING_TRISTATE("annotate.jump_arrows", jump_arrows),
	SETTING_CALLBACK("annotate.offset_level", label_level, option__offset_level),
	OPT_END(),
};
