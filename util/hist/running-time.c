// SPDX-License-Identifier: GPL-2.0
#include "util/hist/running-time.h"

#include "util/data/marks.h"
#include "util/hist/counts.h"

/*
 * A thread that seems to have run for more sampling intervals than this without a sample was not being
 * watched: records were lost or filtered out, or the events were disabled.
 */
#define MAX_INTERVALS 16

/* Without switches, a thread is taken to have run throughout if its samples are at most this far apart. */
#define MAX_INTERVALS_UNWATCHED 2

/* Every thread's first sample is an estimate, so a little of that deserves no warning. */
#define MIN_PERCENT_TO_WARN 5

struct thread_time {
	u64 since;   /* its last sample or switch */
	u64 earlier; /* what it ran between its last sample and `since` */
	bool has_sample;
};

bool evsel__is_timed_counter(const struct evsel *evsel)
{
	return evsel->attr.type != PERF_TYPE_SOFTWARE && evsel->attr.type != PERF_TYPE_TRACEPOINT &&
	       evsel->attr.freq && evsel->attr.sample_freq && !evsel__is_off_cpu(evsel);
}

bool evsel__tells_running_time(const struct evsel *evsel)
{
	return evsel__is_timed_counter(evsel) || (evsel__is_clock(evsel) && !evsel__is_off_cpu(evsel));
}

u64 evsel__sampling_interval(const struct evsel *evsel)
{
	if (!evsel__tells_running_time(evsel))
		return 0;
	return evsel->attr.freq ? NSEC_PER_SEC / max(evsel->attr.sample_freq, 1) : evsel->attr.sample_period;
}

/* NULL for the idle task, which runs on many CPUs at once, and for a task that is not known. */
static struct thread_time *running_time__thread(struct running_time *time, s32 tid)
{
	struct thread_time *thread = tid > 0 ? intmap__find(&time->threads, tid) : NULL;

	if (!thread && tid > 0) {
		thread = arena__new(&time->arena, struct thread_time);
		intmap__set(&time->threads, tid, thread);
	}
	return thread;
}

static u64 thread_time__since(const struct thread_time *thread, u64 now)
{
	return now - min(thread->since, now);
}

static void thread_time__stop(struct thread_time *thread, u64 now)
{
	thread->earlier += thread_time__since(thread, now);
	thread->since = now;
}

void running_time__note_record(struct running_time *time, const struct record *rec, const struct sample *id)
{
	bool is_switch = rec->type == PERF_RECORD_SWITCH || rec->type == PERF_RECORD_SWITCH_CPU_WIDE;
	struct thread_time *thread = is_switch && id ? running_time__thread(time, id->tid) : NULL;

	if (!thread)
		return;
	if (rec->misc & PERF_RECORD_MISC_SWITCH_OUT)
		thread_time__stop(thread, id->time);
	else
		thread->since = id->time;
}

void running_time__note_wait(struct running_time *time, const struct sample *wait)
{
	struct thread_time *thread = running_time__thread(time, wait->tid);

	if (thread) {
		thread_time__stop(thread, wait->time - min(wait->period, wait->time));
		thread->since = wait->time;
	}
}

static u64 running_time__estimate(const struct running_time *time, const struct sample *sample, u64 interval)
{
	double by_rate;

	if (!time->timed_events || !evsel__samples(sample->evsel, PERF_SAMPLE_PERIOD))
		return sample->period == 1 ? 0 : interval; /* the kernel starts a counter at a period of 1 */
	by_rate = (double)sample->period * time->timed_nsec / time->timed_events;
	return by_rate < (double)interval ? (u64)by_rate : interval;
}

struct sample_time running_time__of_sample(struct running_time *time, const struct sample *sample)
{
	u64 interval = evsel__sampling_interval(sample->evsel), unbroken = UINT64_MAX, running = 0;
	u64 limit = interval * (time->knows_switches ? MAX_INTERVALS : MAX_INTERVALS_UNWATCHED);
	struct thread_time *thread = running_time__thread(time, sample->tid);
	bool is_timed = false;

	if (thread) {
		unbroken = thread_time__since(thread, sample->time);
		running = thread->earlier + unbroken;
		is_timed = thread->has_sample && running <= limit;
		*thread = (struct thread_time){ .since = sample->time, .has_sample = true };
	}
	if (is_timed) {
		time->timed_nsec += (double)running;
		time->timed_events += (double)sample->period;
	} else {
		running = running_time__estimate(time, sample, interval);
	}

	time->total_nsec += running;
	time->estimated_nsec += is_timed && time->knows_switches ? 0 : running;
	return (struct sample_time){ running, min(unbroken, running) };
}

void running_time__warn(const struct running_time *time, struct log *log)
{
	double percent = percent_of(time->estimated_nsec, time->total_nsec);

	if (percent < MIN_PERCENT_TO_WARN)
		return;
	if (time->knows_switches)
		log__error(
			log, LOG_LEVEL_WARNING,
			error__hint(
				error__new("%.0f%% of the running time is estimated from a counter's periods",
					   percent),
				"Record with -e cpu-clock to measure it."));
	else
		log__error(
			log, LOG_LEVEL_WARNING,
			error__hint(
				error__new(
					"running times are estimated: a counter does not tell when a task slept"),
				"Record with -e cpu-clock or with --switch-events, and read every CPU."));
}

void running_time__exit(struct running_time *time)
{
	intmap__exit(&time->threads);
	arena__exit(&time->arena);
}
