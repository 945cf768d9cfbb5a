/* SPDX-License-Identifier: GPL-2.0 */
/* Made-up recordings of the scheduler. Task N is called "tN", unless it is given a name. */
#pragma once

#include "lib/log.h"
#include "tests/fake.h"
#include "tests/test.h"
#include "util/sched/events.h"

/* Times are given in microseconds after this one. */
#define FAKE_EPOCH (100 * NSEC_PER_SEC)

#define MAX_FAKE_CPUS 64

/* The old kernel has sched_wakeup, names in arrays, and other state bits; the new, sched_waking. */
enum fake_kernel { KERNEL_NEW, KERNEL_OLD };

struct fake_sched {
	struct fake fake;
	enum fake_kernel kernel;
	struct evsel *events[NR_SCHED_EVENT_KINDS];
	struct intmap names;
	s32 current[MAX_FAKE_CPUS]; /* by CPU */
	u64 last_switch[MAX_FAKE_CPUS];
	s32 special_tid, special_prio; /* of one task that has another priority than the rest */
};

void fake_sched__init(struct fake_sched *sched, enum fake_kernel kernel);
void fake_sched__exit(struct fake_sched *sched);
#define __fake_sched __cleanup(fake_sched__exit)

/* The name must outlive the fake. */
void fake_sched__name(struct fake_sched *sched, s32 tid, const char *name);

/* The state is one of R, + (preempted), S, D, I and Z. */
void fake_sched__switch(struct fake_sched *sched, u64 usec, s32 cpu, char state, s32 next);
void fake_sched__wake(struct fake_sched *sched, u64 usec, s32 cpu, s32 tid, s32 to_cpu, bool in_interrupt);

/* The fork, and the child's first wakeup. */
void fake_sched__fork(struct fake_sched *sched, u64 usec, s32 cpu, s32 child);
void fake_sched__migrate(struct fake_sched *sched, u64 usec, s32 cpu, s32 tid, s32 from_cpu, s32 to_cpu);
void fake_sched__charge(struct fake_sched *sched, u64 usec, s32 cpu, u64 runtime_usec);

/* A switch, after a charge for all of the run. */
void fake_sched__run_until(struct fake_sched *sched, u64 usec, s32 cpu, char state, s32 next);

/* A packet for the loopback device, and a wakeup by a soft interrupt. */
void fake_sched__send(struct fake_sched *sched, u64 usec, s32 cpu);
void fake_sched__deliver(struct fake_sched *sched, u64 usec, s32 cpu, s32 tid);

/* The start of a call of x86-64's, and at the same time its end if it has returned. */
void fake_sched__call(struct fake_sched *sched, u64 usec, s32 cpu, struct sched_call call);
void fake_sched__lose(struct fake_sched *sched, u64 usec, s32 cpu, u64 nr);

/* A transcript of `perf sched COMMAND` on what has been added so far. */
struct sched_output {
	struct log log;
	struct outbuf out, warnings;
};

void sched_output__exit(struct sched_output *output);
#define __sched_output __cleanup(sched_output__exit)

struct error *fake_sched__try(struct fake_sched *sched, const char *command, struct sched_output *output);

/* It must succeed. The text lasts until `output` is used again. */
const char *fake_sched__run(struct fake_sched *sched, const char *command, struct sched_output *output);

#define CHECK_HAS(text, part) \
	(strstr(text, part) ? (void)0 : test__fail(__FILE__, __LINE__, "no '%s' in:\n%s", part, text))
