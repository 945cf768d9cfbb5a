// SPDX-License-Identifier: GPL-2.0
#include "util/record/history.h"

#include "lib/clock.h"
#include "util/data/marks.h"
#include "util/machine/describe.h"

#define BATCH_SIZE (512 * KB)
#define TRIM_INTERVAL NSEC_PER_SEC

/* A full history drops this share of its time at once. */
#define TRIM_STEPS 16

static bool record__is_about_task(const struct record *rec)
{
	if (rec->type == PERF_RECORD_MMAP || rec->type == PERF_RECORD_MMAP2)
		return record__cpumode(rec) == PERF_RECORD_MISC_USER;
	return rec->type == PERF_RECORD_COMM || rec->type == PERF_RECORD_FORK ||
	       rec->type == PERF_RECORD_EXIT;
}

/* These are few, and the machine cannot tell them again. */
static bool record__outlasts_window(const struct record *rec)
{
	return rec->type == PERF_RECORD_KSYMBOL || rec->type == PERF_RECORD_BPF_EVENT ||
	       rec->type == PERF_RECORD_CGROUP;
}

static struct error *history__pass_on(struct history *history)
{
	size_t size = history->out.len;

	history->out.len = 0;
	return size ? history->config.next->deliver(history->config.next, history->out.data, size) : NULL;
}

static void history__describe(struct history *history, s32 pid, u64 time)
{
	const struct sample id = { .evsel = evlist__at(history->config.evlist, 0), .time = time };

	if (pid > 0 && !intmap__set(&history->described, pid, history))
		machine__describe_process(history->machine, pid, &id, &history->out);
}

/* Returns whether the record is one to write. */
static bool history__apply(struct history *history, const struct record *rec, u64 time)
{
	struct cursor body = record__body(rec);
	s32 pid = (s32)cursor__u32(&body), parent = (s32)cursor__u32(&body);

	error__discard(machine__apply(history->machine, rec, time));
	if (rec->type == PERF_RECORD_FORK && pid != parent)
		intmap__remove(&history->described, pid);
	return intmap__find(&history->described, pid);
}

static void history__write(struct history *history, const struct record *rec, struct evsel *evsel)
{
	struct sample sample;

	if (error__discard(sample__parse(&sample, rec, evsel)))
		return;
	if (record__is_about_task(rec)) {
		if (!history__apply(history, rec, sample.time))
			return;
	} else if (rec->type == PERF_RECORD_SAMPLE && sample.time && sample.time < history->horizon) {
		history->nr_outdated++;
		return;
	} else {
		history__describe(history, sample.pid, sample.time);
	}

	/* A wait's sample comes at its end. The part that lies before the window must not count. */
	if (rec->type == PERF_RECORD_SAMPLE && evsel__is_off_cpu(evsel) &&
	    sample.time > history->window_start && sample.period > sample.time - history->window_start) {
		sample.period = sample.time - history->window_start;
		sample__put_record(&sample, &history->out);
		return;
	}
	outbuf__write(&history->out, rec->data, rec->size);
}

static struct error *history__write_until(struct history *history, u64 limit)
{
	struct error *err = NULL;
	struct record rec;
	u32 event;

	order__begin_release(&history->order, limit);
	while (order__pop(&history->order, &rec, &event)) {
		history__write(history, &rec, evlist__at(history->config.evlist, event));
		if (history->out.len >= BATCH_SIZE)
			err = error__first(err, history__pass_on(history));
	}
	if (history->out.len)
		record__end(&history->out, record__begin(&history->out, USER_RECORD_FINISHED_ROUND, 0));
	return error__first(err, history__pass_on(history));
}

static void history__drop_until(struct history *history, u64 limit)
{
	struct record rec;
	u32 event;

	history->window_start = limit;
	order__begin_release(&history->order, limit);
	while (order__pop(&history->order, &rec, &event)) {
		u64 time = record__time(&rec, evlist__at(history->config.evlist, event));

		if (!record__is_about_task(&rec))
			continue;
		history->horizon = max(history->horizon, time);
		if (history__apply(history, &rec, time))
			intmap__exit(&history->described);
	}
}

static struct error *history__make_room(struct history *history)
{
	while (history->order.bytes_held > history->config.max_size && history->order.entries.nr) {
		u64 limit = order__time_at_share(&history->order, TRIM_STEPS);

		if (history->config.mode == HISTORY_STREAMS) {
			TRY(history__write_until(history, limit));
		} else {
			history__drop_until(history, limit);
			history->cut_time = limit;
		}
	}
	return NULL;
}

/* By the recording's clock. */
static u64 history__now(const struct history *history)
{
	return history->latest_time + (clock__now() - history->latest_arrival);
}

static void history__drop_old(struct history *history)
{
	u64 now = history__now(history);

	history->last_trim = clock__now();
	if (history->config.window && now > history->config.window)
		history__drop_until(history, now - history->config.window);
}

static void history__age(struct history *history)
{
	if (clock__now() - history->last_trim >= TRIM_INTERVAL)
		history__drop_old(history);
	if (machine__is_due_to_forget(history->machine)) {
		struct strpool old_names __cleanup(strpool__exit) = {};

		machine__forget_unused(history->machine, &old_names);
	}
}

static struct error *history__end_round(struct history *history)
{
	u64 limit = order__end_round(&history->order);

	if (history->config.mode == HISTORY_WATCHES)
		history__drop_until(history, limit);
	return history->config.mode == HISTORY_STREAMS ? history__write_until(history, limit) : NULL;
}

static struct error *history__take(struct history *history, const struct record *rec)
{
	const struct evsel *evsel =
		record__is_from_kernel(rec) ? evlist__event_of(history->config.evlist, rec) : NULL;
	bool watches = history->config.mode == HISTORY_WATCHES, is_about_task = record__is_about_task(rec);
	u64 time = evsel ? record__time(rec, evsel) : 0;

	if (watches)
		outbuf__write(&history->out, rec->data, rec->size);
	if (rec->type == USER_RECORD_FINISHED_ROUND)
		return history__end_round(history);
	if (watches && !is_about_task)
		return NULL;

	/* What has no time describes the start, unless the events are sampled without times. */
	if (!evsel || record__outlasts_window(rec) ||
	    (!time && !is_about_task && rec->type != PERF_RECORD_SAMPLE)) {
		outbuf__write(&history->out, rec->data, rec->size);
	} else if (!time && is_about_task && !history->order.entries.nr) {
		if (history__apply(history, rec, 0) && !watches)
			outbuf__write(&history->out, rec->data, rec->size);
	} else {
		order__push(&history->order, rec, time, evsel->index);
	}
	if (time > history->latest_time) {
		history->latest_time = time;
		history->latest_arrival = 0;
	}
	return NULL;
}

static struct error *history__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct history *history = container_of(sink, struct history, sink);
	struct record rec;

	for (size_t at = 0; at < size; at += rec.size) {
		rec = record__at((const u8 *)records + at);
		TRY(history__take(history, &rec));
	}
	history->latest_arrival = history->latest_arrival ?: clock__now();
	if (!history->is_dumping) {
		TRY(history__make_room(history));
		history__age(history);
	}
	return history__pass_on(history);
}

struct error *history__init(struct history *history, const struct history_config *config)
{
	*history = (struct history){ .config = *config, .sink.deliver = history__deliver };
	return machine__new(&history->symbols, NULL, &history->machine);
}

void history__exit(struct history *history)
{
	machine__put(history->machine);
	order__exit(&history->order);
	intmap__exit(&history->described);
	outbuf__exit(&history->out);
}

static void history__report_cut(struct history *history)
{
	u64 reach = history__now(history) - history->cut_time;

	if (history->cut_time && reach < history->config.window)
		log__error(history->config.log, LOG_LEVEL_WARNING,
			   error__hint(error__new("the dump holds only the last %.1f s of the %g s to keep: "
						  "more does not fit into %zu MB",
						  (double)reach / NSEC_PER_SEC,
						  (double)history->config.window / NSEC_PER_SEC,
						  (size_t)(history->config.max_size / MB)),
				       "A lower rate (-F) reaches further back."));
	history->cut_time = 0;
}

struct error *history__flush(struct history *history)
{
	if (!history->machine)
		return NULL;
	history->is_dumping = false;
	if (history->config.mode == HISTORY_WATCHES) {
		history__drop_until(history, UINT64_MAX);
		return NULL;
	}
	history__report_cut(history);
	history__drop_old(history);
	return history__write_until(history, UINT64_MAX);
}

struct error *history__begin_file(struct history *history)
{
	u32_vec pids __cleanup(vec__exit) = {};

	intmap__exit(&history->described);
	if (history->config.mode != HISTORY_WATCHES)
		return NULL;
	intmap__for_each(entry, &history->machine->threads) {
		const struct thread *thread = entry->value;

		if (!thread->has_exited)
			vec__push(&pids, thread->pid);
	}
	vec__for_each(pid, &pids)
		history__describe(history, (s32)*pid, 0);
	return history__pass_on(history);
}
