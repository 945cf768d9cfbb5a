// SPDX-License-Identifier: GPL-2.0
#include "util/ui/dump/describe.h"

#include "lib/names.h"

/* perf's decoders of hardware traces use the lowest of a branch entry's reserved bits. */
#define BRANCH_NOT_TAKEN 1

static const char *const branch_types[] = {
	"",	  "COND",      "UNCOND",   "IND",  "CALL", "IND_CALL", "RET",	"SYSCALL",
	"SYSRET", "COND_CALL", "COND_RET", "ERET", "IRQ",  "SERROR",   "NO_TX",
};
static const char *const extended_branch_types[] = {
	"FAULT_ALGN", "FAULT_DATA", "FAULT_INST", "ARCH_1", "ARCH_2", "ARCH_3", "ARCH_4", "ARCH_5",
};
static const char *const speculations[] = { [1] = "SPEC_WRONG_PATH",
					    "NON_SPEC_CORRECT_PATH",
					    "SPEC_CORRECT_PATH" };

static const char *branch__type(const struct perf_branch_entry *entry)
{
	if (entry->type == PERF_BR_EXTEND_ABI)
		return names__find(NAMES(extended_branch_types), entry->new_type, "");
	return branch_types[entry->type];
}

void branch_flags__print(const struct perf_branch_entry *entry, struct outbuf *out)
{
	outbuf__puts(out, entry->predicted ? "/P" : entry->mispred ? "/M" : "/-");
	outbuf__puts(out, entry->reserved & BRANCH_NOT_TAKEN ? "N" : "");
	outbuf__puts(out, entry->in_tx ? "/X" : "/-");
	outbuf__puts(out, entry->abort ? "/A/" : "/-/");
	outbuf__unsigned(out, entry->cycles, 0);
	outbuf__putc(out, '/');
	outbuf__puts(out, branch__type(entry));
	outbuf__putc(out, '/');
	outbuf__puts(out, names__find(NAMES(speculations), entry->spec, "-"));
	outbuf__putc(out, ' ');
}

void branch_flags__dump(const struct perf_branch_entry *entry, struct outbuf *out)
{
	outbuf__printf(out, "%u cycles %c%c%c%c %x %s %s", (unsigned int)entry->cycles,
		       entry->mispred ? 'M' : ' ', entry->predicted ? 'P' : ' ', entry->abort ? 'A' : ' ',
		       entry->in_tx ? 'T' : ' ', (unsigned int)entry->reserved >> 1, branch__type(entry),
		       names__find(NAMES(speculations), entry->spec, ""));
}
