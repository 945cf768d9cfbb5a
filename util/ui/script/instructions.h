/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The instructions at samples' addresses. Each is decoded once, for the session's frames. A zeroed table is
 * empty.
 */
#pragma once

#include "util/session/session.h"

#define MAX_INSTRUCTION_SIZE 15

struct sampled_instruction {
	bool is_looked_up;
	u8 size; /* 0 if it is not known */
	u8 bytes[MAX_INSTRUCTION_SIZE];
	char *text; /* or NULL */
};

struct sampled_instructions {
	VEC(struct sampled_instruction) by_frame;
	const struct object *unreadable; /* the first whose code was not found */
	struct error *failure;		 /* the disassembler's first */
};

void sampled_instructions__exit(struct sampled_instructions *table);

/* The result lasts until the next call. */
const struct sampled_instruction *sampled_instructions__at(struct sampled_instructions *table,
							   const struct resolved_sample *resolved, u32 frame);

/* The instruction's bytes, which a trace's decoder has at hand. *size is 0 if they are not known. */
const u8 *sampled_instructions__bytes(struct sampled_instructions *table,
				      const struct resolved_sample *resolved, u32 *size);

static inline const struct sampled_instruction *sampled_instructions__find(
	struct sampled_instructions *table, const struct resolved_sample *resolved)
{
	return sampled_instructions__at(table, resolved, resolved->leaf);
}

/* Says why some were not known. */
void sampled_instructions__warn(struct sampled_instructions *table, struct log *log);
