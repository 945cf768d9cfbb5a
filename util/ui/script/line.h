/* SPDX-License-Identifier: GPL-2.0 */
/* What the printer of a field is given. */
#pragma once

#include "util/ui/script/frame-text.h"
#include "util/ui/script/instructions.h"
#include "util/ui/script/script.h"

/* How the samples of one event are printed. */
struct layout {
	u64 fields;
	bool shows_stack, is_narrow;
	int event_width;
	int data_src_width;	      /* the widest so far */
	int object_width, call_width; /* likewise */
	struct frame_texts *target_texts;
	struct frame_texts *texts;		   /* shared by the events that have one style */
	struct sampled_instructions *instructions; /* shared by all */
};

struct line {
	struct outbuf *out;
	struct session *session;
	struct layout *layout;
	const struct sample *sample;
	const struct resolved_sample *resolved; /* NULL for any other record */
	const struct record *record;
	const char *comm;
	u64 time; /* as it is to be shown */
	int decimals;
};

/* trace-fields.c */
typedef void field_printer(const struct line *line);
field_printer line__print_flags, line__print_call_indent, line__print_synth, line__print_target,
	line__print_insn_length, line__print_insn, line__print_disassembly;
