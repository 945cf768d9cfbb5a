/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Timing every call of some functions.
 *
 * plan.c puts a probe on each function's start and on the instructions that leave it. calls.c pairs the hits
 * by their stack pointers, so recursion nests, and a call that an exception or a longjmp has left is noticed.
 * While a thread is in a call, its samples and its switches are kept as *pieces*, and those of the slowest
 * calls explain them. print.c writes the result.
 */
#pragma once

#include "util/probe/exits.h"
#include "util/probe/temporary.h"
#include "util/spans/handlers.h"
#include "util/spans/live.h"
#include "util/spans/spans.h"

#define NO_FUNCTION UINT32_MAX

/* What the events are called, within the probes' group or by themselves. */
#define CALL_EVENT "call"
#define CLOCK_EVENT "cpu-clock"
#define SWITCH_EVENT "context-switches"

enum call_piece_kind { PIECE_BLOCKED, PIECE_PREEMPTED, PIECE_SAMPLE };

struct call_piece {
	enum call_piece_kind kind;
	u32 stack;
	u64 amount;	   /* nanoseconds, or samples */
	const char *waker; /* of a blocked thread; NULL if unknown */
};

typedef VEC(struct call_piece) call_piece_vec;

struct slow_call {
	u64 start, nsec;
	const char *comm;
	s32 tid;
	u32 stack;
	call_piece_vec pieces;
};

/* Why a call has no time. */
enum call_fate { FATE_UNWOUND, FATE_THREAD_EXITED, FATE_STILL_RUNNING, FATE_LOST, NR_CALL_FATES };

struct timed_function {
	char *name, *object;
	bool is_go;
	bool may_jump_away; /* it can end by jumping to another function */

	struct span_distribution times;
	struct span_histogram histogram;
	VEC(struct slow_call) slowest; /* the slowest first */
	u64 nr_by_fate[NR_CALL_FATES];
	u64 nr_cut_short; /* timed only up to a jump to unknown code */
};

/* What a probe's hit means. One address may both start a function and leave it. */
struct call_site {
	u32 entered, returned; /* the function, or NO_FUNCTION; the second is for the kernel's return probe */
	/* The function that is entered has the kernel's return probe, and none on its exits. */
	bool is_hijacked;
	bool is_exit;
	enum exit_kind exit;
};

struct call_timer {
	struct span_tool tool;
	struct live_run run;
	u32 nr_slowest; /* to keep of each function; with 0, no stacks and no switches are recorded */
	VEC(struct timed_function) functions;
	VEC(struct call_site) sites;
	u64 probe_cost; /* of a call's two hits, in nanoseconds; 0 if unknown */
	u64 first_time;

	struct unwinder *unwinder;
	struct intmap callers; /* by tid, or by the address of a goroutine */
	struct strpool wakers;
};

struct latency_plan {
	string_vec functions, objects;
	struct temporary_probes *probes;
};

/* plan.c: makes the probes and their events. The run's target and command are set. */
struct error *call_timer__plan(struct call_timer *timer, const struct latency_plan *plan) __must_check;

/* plan.c: once the events are open, times a function of perf's own that has such probes too. */
void call_timer__measure_cost(struct call_timer *timer);

struct error *call_timer__run(struct call_timer *timer, const struct session_config *config, struct log *log)
	__must_check;
void call_timer__exit(struct call_timer *timer);

/* print.c */
void call_timer__print(struct call_timer *timer, struct outbuf *out);
void call_timer__print_json(struct call_timer *timer, struct outbuf *out);
