/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Probes: tracepoints that are put into running code.
 *
 * The kernel makes a probe from one line that is written to uprobe_events or kprobe_events in tracefs. That
 * line has an offset in a file, and says in terms of registers and memory what to fetch. The user has a
 * function, a source line and the names of variables. This folder translates:
 *
 *	probe_definition__parse()	syntax.h	"handle:5 req->id" becomes a *definition*
 *	probe_target__open()		target.h	the *target* is an ELF file, the kernel or a module
 *	probe_target__find_sites()	sites.h		the point becomes *sites*, which are addresses
 *	site_variables__fetch()		arguments.h	each argument becomes a *fetch*: "id=+8(%di):s32"
 *	probes__install()		installed.h	the lines go to the kernel
 *
 * probe_target__translate() takes the third step and the fourth. Lines and variables come from DWARF
 * (source.h), or for the kernel from BTF (btf.h). A probe that is only needed while perf runs is made through
 * temporary.h, and is removed again however perf ends.
 */
#pragma once

#include "util/probe/syntax.h"
#include "util/probe/target.h"

/* One line of uprobe_events or kprobe_events. Several may have one name, if they fetch the same fields. */
struct probe {
	char *group, *event;
	char *place;	   /* "/bin/ls:0x4f10", or "vfs_read+0" */
	char *fetches;	   /* each after a space */
	char *description; /* what the user wrote: "on handle in /bin/server with id"; or NULL */
	bool is_kernel, is_return;
};

typedef VEC(struct probe) probe_vec;

void probe_vec__exit(probe_vec *probes);
#define __probe_vec __cleanup(probe_vec__exit)

/* Its line, without the newline. */
void probe__print(const struct probe *probe, struct outbuf *out);

/* Appends a probe for each site of a definition. */
struct error *probe_target__translate(struct probe_target *target, const struct probe_definition *definition,
				      probe_vec *probes) __must_check;

/* A name that the kernel takes for an event, a group or a field, made from any text. */
char *probe_name__from(const char *text, size_t max_length) __must_check;

/* These leave room for a suffix such as "__return_12". */
#define MAX_EVENT_NAME 51
#define MAX_FIELD_NAME 28
