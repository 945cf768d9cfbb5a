/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Annotation: a function's instructions, with their samples and their source lines.
 *
 * While a recording is read, counts.h adds up the samples at each offset of each symbol. To show one symbol,
 * annotation__init() finds its machine code (in its file, a jitdump or the kernel's memory), disassembles it
 * with capstone or objdump, names what the instructions refer to, and puts the source lines between them.
 * annotation__set_counts() then gives each instruction its samples. An *annotator* holds what all the
 * annotations of one command share, such as source files that have been read. Printing is left to util/ui.
 */
#pragma once

#include "util/annotate/branches.h"
#include "util/annotate/counts.h"
#include "util/annotate/data-names.h"
#include "util/annotate/disassemble.h"
#include "util/annotate/sources.h"

/* What annotations share. It must outlive them. */
struct annotator {
	const struct annotate_config *config;
	struct sources sources;
	struct intmap data_names; /* by the object's id */
};

void annotator__init(struct annotator *annotator, const struct annotate_config *config);
void annotator__exit(struct annotator *annotator);

enum line_kind {
	LINE_INSTRUCTION,
	LINE_SOURCE,
	LINE_INLINED, /* says which function the lines below it are of, and who called that */
};

struct annotation_line {
	enum line_kind kind;
	u32 instruction;  /* the line's own, or else the next */
	u32 number;	  /* of a source line */
	const char *file; /* likewise */
	const char *text; /* escaped; NULL for an instruction, and for a source line that cannot be read */
};

struct annotation {
	struct object *object;
	const struct symbol *symbol;
	struct code code;
	VEC(struct annotation_line) lines;
	struct error *caveat; /* why some of it is missing or doubtful; or NULL */

	VEC(struct counted_event) events;
	VEC(struct counts) counts;	   /* by instruction, then by event */
	instruction_branches_vec branches; /* by instruction; empty without branch records */
};

/* Fails if the code is not to be had. Call annotation__exit() either way. */
struct error *annotation__init(struct annotation *annotation, struct annotator *annotator,
			       struct object *object, const struct symbol *symbol) __must_check;
void annotation__exit(struct annotation *annotation);

/* A sample within an instruction counts for that instruction, so the shares add up to the symbol's. */
void annotation__set_counts(struct annotation *annotation, const struct symbol_counts *counts);

static inline const struct instruction *annotation__instruction(const struct annotation *annotation,
								u32 index)
{
	return &annotation->code.instructions.at[index];
}

static inline struct counts annotation__counts(const struct annotation *annotation, u32 instruction,
					       u32 member)
{
	return annotation->counts.at[instruction * annotation->events.nr + member];
}

double annotation__percent(const struct annotation *annotation, u32 instruction, u32 member,
			   struct percent_type type);

/* The highest of an instruction's percentages. */
double annotation__heat(const struct annotation *annotation, u32 instruction, struct percent_type type);

/* Lists the instructions that have samples, the hottest first. */
void annotation__rank(const struct annotation *annotation, struct percent_type type, u32_vec *ranked);

/* For annotation__init(): makes the lines, from the instructions and their sources. */
void annotation__interleave(struct annotation *annotation, struct sources *sources);
