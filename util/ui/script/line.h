/* SPDX-License-Identifier: GPL-2.0 */
/* What the printer of a field is given. */
#pragma once

#include "util/event/metrics/metrics.h"
#include "util/ui/script/frame-text.h"
#include "util/ui/script/instructions.h"
#include "util/ui/script/sample-words.h"
#include "util/ui/script/script.h"
#include "util/ui/script/source-text.h"

/* How the samples of one event are printed. */
struct line_layout {
	u64 fields;
	bool shows_stack, is_narrow;
	int event_width;
	u32 max_blocks;		 /* of the path to a sample; 0 for all */
	u32 style, target_style; /* indices into a printer's texts */

	/* The widest so far. Only fields that are printed in order have such widths. */
	int data_src_width, object_width, call_width;
};

struct group_count {
	const struct evsel *evsel;
	u64 time, count;
};

/* What one worker remembers from line to line. */
struct line_printer {
	VEC(struct frame_texts) texts; /* by style */
	struct sampled_instructions instructions;
	struct filter_verdicts verdicts;
	struct source_texts sources;
	struct intmap last_source_lines; /* by the thread's serial */
	VEC(struct group_count) group;	 /* the members of the latest group read, so far */
	struct metrics metrics;		 /* made on first use */
};

struct line {
	struct outbuf *out;
	const struct session *session;
	struct line_layout *layout;
	struct line_printer *printer;
	const struct sample *sample;
	const struct resolved_sample *resolved; /* NULL for any other record */
	const struct record *record;
	const char *comm;
	u64 time; /* as it is to be shown */
	int decimals;
};

/* Prints those of the layout's fields that are in the mask. */
static inline void line__print_fields(const struct line *line, u64 mask)
{
	for (u64 fields = line->layout->fields & mask; fields; fields &= fields - 1) {
		const struct field_spec *spec = &field_specs[__builtin_ctzll(fields)];

		if (spec->print)
			spec->print(line);
	}
}

/* trace-fields.c */
typedef void field_printer(const struct line *line);
field_printer line__print_flags, line__print_call_indent, line__print_synth, line__print_target,
	line__print_insn_length, line__print_insn, line__print_disassembly;

/* extra-lines.c */
field_printer line__print_bpf_output, line__print_source_code, line__print_metrics;

/* branch-path.c */
field_printer line__print_branch_path, line__print_ipc;
