// SPDX-License-Identifier: GPL-2.0
/* report -D: the words of AUXTRACE_INFO. */
#include "lib/escape.h"
#include "util/ui/dump/record.h"

static void print_pt_info(struct cursor *in, struct outbuf *out)
{
	static const struct {
		const char *label;
		bool is_mask;
	} words[NR_PT_INFO_WORDS] = {
		{ "PMU Type" },
		{ "Time Shift" },
		{ "Time Multiplier" },
		{ "Time Zero" },
		{ "Cap Time Zero" },
		{ "TSC bit", true },
		{ "NoRETComp bit", true },
		{ "Have sched_switch" },
		{ "Snapshot mode" },
		{ "Per-cpu maps" },
		{ "MTC bit", true },
		{ "MTC freq bits", true },
		{ "TSC:CTC numerator" },
		{ "TSC:CTC denominator" },
		{ "CYC bit", true },
		{ "Max non-turbo ratio" },
		{ "Filter string len." },
	};
	u64 value = 0;

	array__for_each(word, words) {
		if (cursor__left(in) < sizeof(value))
			return;
		value = cursor__u64(in);
		outbuf__printf(out, word->is_mask ? "  %-19s %#" PRIx64 "\n" : "  %-19s %" PRIu64 "\n",
			       word->label, value);
	}
	outbuf__printf(out, "  %-19s ", "Filter string");
	outbuf__escaped(out, value ? cursor__cstr(in) : "");
	outbuf__putc(out, '\n');
}

void record__print_auxtrace_info(struct record_view *view)
{
	u32 kind = cursor__u32(&view->in);

	outbuf__printf(view->out, " type: %u\n", kind);
	cursor__skip(&view->in, sizeof(u32));
	if (kind == AUX_INTEL_PT)
		print_pt_info(&view->in, view->out);
}
