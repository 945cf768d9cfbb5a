// SPDX-License-Identifier: GPL-2.0
#include "util/hist/parallelism.h"

#include "util/hist/counts.h"

/* So that small periods can be divided too. */
#define LATENCY_SCALE 1024

#define SERIAL_PERCENT 99

/* A thread's state is the address of one of these. */
static char running, waiting;

void parallelism__exit(struct parallelism *parallelism)
{
	intmap__exit(&parallelism->states);
}

static void parallelism__note(struct parallelism *parallelism, s32 tid, char *state)
{
	/* Neither the idle task nor one that is not known is at work. */
	if (tid <= 0)
		return;
	parallelism->nr_running -= intmap__find(&parallelism->states, tid) == &running;
	parallelism->nr_running += state == &running;
	intmap__set(&parallelism->states, tid, state);
}

void parallelism__follow(struct parallelism *parallelism, const struct record *rec, const struct sample *id)
{
	if (!id)
		return;
	parallelism->is_of_tasks |= rec->type == PERF_RECORD_SWITCH;
	if (rec->type == PERF_RECORD_SWITCH || rec->type == PERF_RECORD_SWITCH_CPU_WIDE)
		parallelism__note(parallelism, id->tid,
				  rec->misc & PERF_RECORD_MISC_SWITCH_OUT ? &waiting : &running);
	else if (rec->type == PERF_RECORD_EXIT)
		parallelism__note(parallelism, id->tid, &waiting);
}

void parallelism__count_sample(struct parallelism *parallelism, const struct sample *sample)
{
	/* A thread that ran when the recording began was never switched in. */
	if (!intmap__find(&parallelism->states, (u32)sample->tid))
		parallelism__note(parallelism, sample->tid, &running);

	parallelism->nr_samples++;
	parallelism->nr_serial_samples += parallelism->nr_running <= 1;
}

u64 parallelism__latency(struct parallelism *parallelism, u64 period)
{
	u64 scaled = period * LATENCY_SCALE + parallelism->remainder;

	parallelism->remainder = scaled % parallelism__level(parallelism);
	return scaled / parallelism__level(parallelism);
}

bool parallelism__matters(const struct parallelism *parallelism)
{
	return parallelism->is_of_tasks &&
	       percent_of(parallelism->nr_serial_samples, parallelism->nr_samples) < SERIAL_PERCENT;
}
