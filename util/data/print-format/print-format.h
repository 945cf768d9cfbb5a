/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Compiled print formats.
 *
 * Each tracepoint has a print format: a printf string, and C expressions over the event's fields.
 * libtraceevent parses it into a tree, and can print an event by interpreting that tree, which is slow.
 * So the tree is compiled once into a list of steps, each of which is some literal text and one conversion.
 * Field names become offsets, constants are folded, and the tables of flags become numbers.
 *
 * A compiled format prints exactly what the library would. It never changes, so any number of threads may
 * print with it at once. It does not have to cover everything: a format with a rare construct does not
 * compile, and a compiled one declines an event that is out of the ordinary, such as one that is too short.
 * util/data/tracepoint.c then asks the library.
 */
#pragma once

#include "lib/intmap.h"
#include "lib/outbuf.h"

struct print_format;
struct tep_event;

/* Names the kernel function that holds *address, and changes that to its start. NULL if there is none. */
typedef char *function_resolver(void *context, unsigned long long *address, char **module);

/* What formats need to know of the kernel that they came from. */
struct kernel_names {
	struct intmap strings;		     /* constant strings, by their addresses */
	function_resolver *resolve_function; /* or NULL; called on any thread that prints */
	void *context;
};

/* NULL if the format does not compile. The result borrows from both arguments. */
struct print_format *print_format__compile(struct tep_event *event, const struct kernel_names *names)
	__must_check;
void print_format__delete(struct print_format *format);

/* Appends an event's text, escaped and without a final newline; or appends nothing, and returns false. */
bool print_format__print(const struct print_format *format, const u8 *data, u32 size, struct outbuf *out);
