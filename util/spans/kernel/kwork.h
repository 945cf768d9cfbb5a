/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf kwork: the work that the kernel does apart from any task's own, which is interrupts, soft interrupts
 * and the items of work queues. Each is raised, which an interrupt does not tell, entered, and left.
 */
#pragma once

#include "util/spans/handlers.h"
#include "util/spans/spans.h"

enum work_class { WORK_IRQ, WORK_SOFTIRQ, WORK_QUEUE, WORK_SCHED, NR_WORK_CLASSES };
enum kwork_view { KWORK_REPORT, KWORK_LATENCY, KWORK_TIMEHIST, KWORK_TOP };

struct kwork_config {
	enum kwork_view view;
	u32 classes;	  /* a bit for each */
	const char *name; /* only the work of this name; or NULL */
	string_vec sort_keys;
	bool with_summary, with_stacks;
	u32 max_stack;
};

/* One interrupt, or one item, on one CPU; or for the class WORK_SCHED, a thread. */
struct work {
	enum work_class kind;
	s32 cpu;
	u64 id;
	char *name;	     /* without its kind and number */
	struct span_sum sum; /* of its runs or of its delays, as the view has it */
	u64 max_start;
	u64 ranks[3];
};

/* Work that is pending, or that runs. */
struct work_state {
	struct work *work;
	u64 raised, entered;
};

struct kwork_cpu {
	u64 switch_time;	       /* of its latest switch */
	u64 interrupted;	       /* since that switch */
	u64 by_class[NR_WORK_CLASSES]; /* for WORK_SCHED, the time of all tasks but the idle one */
	u64 idle;
	u64 unknown; /* the time whose switches were lost */
};

struct kwork {
	struct span_tool tool;
	const struct kwork_config *config;
	struct session *session;
	struct outbuf *out;
	struct intmap works;
	struct intmap states;
	VEC(struct kwork_cpu) cpus;
	u64 first_time, last_time;
	u64 nr_lone_entries, nr_lone_exits;
	bool has_header;
};

/* The tracepoints of a class, with commas between them. */
const char *work_class__events(enum work_class kind);

/* Set `session` before the tool runs. */
void kwork__init(struct kwork *kwork, const struct kwork_config *config, struct outbuf *out);
void kwork__exit(struct kwork *kwork);

/* kwork-print.c */
bool kwork_config__wants(const struct kwork_config *config, const struct work *work);
struct error *kwork_config__check(const struct kwork_config *config) __must_check;
void kwork__print_run(struct kwork *kwork, const struct work *work, const struct work_state *run,
		      const struct resolved_sample *end);
void kwork__print(struct kwork *kwork);
