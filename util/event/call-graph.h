/* SPDX-License-Identifier: GPL-2.0 */
/* How a sample gets its callers. */
#pragma once

#include "lib/error.h"
#include "util/event/abi.h"

enum call_graph_mode {
	CALL_GRAPH_UNSET,
	CALL_GRAPH_NONE,
	CALL_GRAPH_FP,
	CALL_GRAPH_DWARF,
	CALL_GRAPH_LBR,
	CALL_GRAPH_AUTO, /* DWARF with the largest dumps, which the recorder unwinds */
};

/* From CALL_GRAPH_NONE on, and then NULL. */
extern const char *const call_graph_mode_names[];

struct call_graph {
	enum call_graph_mode mode;
	u32 stack_size;	  /* bytes of user stack, where that is dumped; 0 for the default */
	u16 max_stack;	  /* frames that the kernel walks; 0 for its limit */
	bool is_deferred; /* the kernel walks the user frames only on its way back to user space */
	bool has_go;	  /* the target has goroutines, whose callers a stack dump may lack */
};

/* "auto[,bytes]", "fp[,frames][,defer]", "dwarf[,bytes]", "lbr" or "no". */
struct error *call_graph__parse(struct call_graph *call_graph, const char *text) __must_check;
struct error *call_graph__parse_stack_size(struct call_graph *call_graph, const char *text) __must_check;
struct error *call_graph__parse_max_stack(struct call_graph *call_graph, const char *text) __must_check;

/* Fills in what `call_graph` leaves open. */
void call_graph__default_to(struct call_graph *call_graph, const struct call_graph *defaults);

struct error *call_graph__apply(const struct call_graph *call_graph, struct perf_event_attr *attr)
	__must_check;
