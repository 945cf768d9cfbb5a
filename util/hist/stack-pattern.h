/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Picks one function out of each stack: by a regular expression for --parent and --ignore-callees, or by a
 * text.
 */
#pragma once

#include <regex.h>

#include "util/hist/hist-frames.h"

struct stack_pattern {
	bool is_set;
	bool picks_outermost; /* of several matches */
	regex_t regex;
	char *text; /* or NULL: in place of the expression, a part of a name, of an inlined function's too */
	VEC(enum tristate) matches; /* by function */
	u32_vec picked;		    /* by stack */
};

/* `option` is for the message. A zeroed pattern may be passed to stack_pattern__exit(). */
struct error *stack_pattern__init(struct stack_pattern *pattern, const char *expression, const char *option,
				  bool picks_outermost) __must_check;
void stack_pattern__init_text(struct stack_pattern *pattern, const char *text);

/* It leaves the pattern zeroed. */
void stack_pattern__exit(struct stack_pattern *pattern);

/* The outer part of a stack, which ends in the function that is picked; EMPTY_STACK if none matches. */
u32 stack_pattern__pick(struct stack_pattern *pattern, struct hist_frames *table, u32 stack);

/* A pattern that is not set keeps every stack. */
static inline bool stack_pattern__keeps(struct stack_pattern *pattern, struct hist_frames *table, u32 stack)
{
	return !pattern->is_set || stack_pattern__pick(pattern, table, stack) != EMPTY_STACK;
}

/* Call when the profile's stacks and functions get new ids. */
static inline void stack_pattern__forget(struct stack_pattern *pattern)
{
	pattern->matches.nr = pattern->picked.nr = 0;
}
