/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The formulas of metrics, in the language of the kernel's event files. From the weakest binding up:
 *
 *	A if CONDITION else B     |     ^     &     < >     + -     * / %     -A
 *
 * An operand is a number, a formula in parentheses, min(A, B), max(A, B), d_ratio(A, B), which is 0 where B
 * is, or a name. In a name, a backslash takes the next character as it is, and @ stands for a slash. What a
 * name means is up to the caller: an event, another formula, or a constant, such as #num_cpus or
 * has_event(E).
 *
 * Formulas are compiled into one list of terms, in which each comes after its operands, so that they can
 * share parts. What is constant is worked out at once, so the events of a branch not taken are not needed.
 */
#pragma once

#include "lib/error.h"
#include "lib/vec.h"

struct metric_term {
	char kind; /* TERM_*, or the operator's character */
	u32 operands[3];
	double number;
	char *event;
};

enum { TERM_NUMBER = 1, TERM_EVENT, TERM_MIN, TERM_MAX, TERM_RATIO, TERM_CHOICE };

/* Starts zeroed. */
struct metric_expr {
	VEC(struct metric_term) terms;
	u32 nr_events, depth;
};

/* Gives a name its term. `function` is NULL, or what the name is the argument of. */
struct name_resolver {
	struct error *(*resolve)(struct name_resolver *resolver, const char *function, const char *name,
				 u32 *term);
};

struct error *metric_expr__parse(struct metric_expr *expression, const char *text,
				 struct name_resolver *resolver, u32 *term) __must_check;
void metric_expr__exit(struct metric_expr *expression);

/* For resolvers. An event has one term, however often it is named. */
u32 metric_expr__number(struct metric_expr *expression, double number);
u32 metric_expr__event(struct metric_expr *expression, const char *name);

/* Appends the terms of the events that a term needs, from left to right. */
void metric_expr__list_events(const struct metric_expr *expression, u32 term, u32_vec *events);

/* `values` has room for each term, and holds those of the events. NaN stands for what is not known. */
void metric_expr__evaluate(const struct metric_expr *expression, double *values);
