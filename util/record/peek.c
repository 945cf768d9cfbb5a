// SPDX-License-Identifier: GPL-2.0
#include "util/record/peek.h"

#include <sys/uio.h>

#include "arch/arch.h"
#include "lib/clock.h"
#include "lib/file.h"
#include "util/event/system.h"

#define PEEK_INTERVAL_MS 1

/* What leaves room for a sample's other fields. */
#define MAX_DUMP_SIZE (62 * KB)
#define MAX_REGS 64

struct last_switch {
	struct thread_id thread;
	s32 cpu;
	u64 time;
	bool has_blocked;
};

struct error *peeker__init(struct peeker *peeker, struct evsel *off_cpu, struct log *log)
{
	struct call_graph *call_graph = &off_cpu->request.call_graph;

	*peeker = (struct peeker){
		.evsel = off_cpu,
		.clock = off_cpu->attr.clockid,
		.at_every_wait = off_cpu->attr.exclude_kernel,
		.stack = xmalloc(MAX_DUMP_SIZE),
	};
	if (!peeker->at_every_wait)
		return NULL;
	log__error(
		log, LOG_LEVEL_WARNING,
		error__hint(
			error__new(
				"waits are timed exactly, but those that are preempted or under %d ms may have "
				"no stack: kernel.perf_event_paranoid is %" PRId64,
				PEEK_INTERVAL_MS, sysctl__kernel("perf_event_paranoid", 2)),
			"Every wait has one with kernel.perf_event_paranoid=1, or for root."));
	if (call_graph->mode != CALL_GRAPH_FP || !arch__of_host())
		return NULL;
	call_graph->mode = CALL_GRAPH_AUTO;
	return call_graph__apply(call_graph, &off_cpu->attr);
}

static void peeker__forget(struct peeker *peeker)
{
	intmap__for_each(entry, &peeker->switched)
		free(entry->value);
	intmap__exit(&peeker->switched);
}

void peeker__exit(struct peeker *peeker)
{
	peeker__forget(peeker);
	free(peeker->stack);
	outbuf__exit(&peeker->record);
}

void peeker__note(struct peeker *peeker, const struct evlist *evlist, const struct record *rec)
{
	struct switch_record change;
	struct last_switch *last;
	struct sample id;

	if (!peeker->at_every_wait || rec->type != PERF_RECORD_SWITCH ||
	    evlist__event_of(evlist, rec) != peeker->evsel ||
	    error__discard(sample__parse(&id, rec, peeker->evsel)) ||
	    error__discard(switch_record__parse(&change, rec)))
		return;
	last = intmap__find(&peeker->switched, id.tid);
	if (!last)
		intmap__set(&peeker->switched, id.tid, last = xnew(struct last_switch));
	if (id.time >= last->time)
		*last = (struct last_switch){
			{ id.pid, id.tid }, id.cpu, id.time, change.out && !change.preempted
		};
}

int peeker__patience_ms(const struct peeker *peeker, int limit_ms)
{
	return peeker->at_every_wait ? min(limit_ms, PEEK_INTERVAL_MS) : limit_ms;
}

/* The file ends with the two pointers, unless it says "running". */
static bool find_pointers(struct thread_id thread, u64 *sp, u64 *pc)
{
	char *text __free = file__read_text("/proc/%d/task/%d/syscall", thread.pid, thread.tid);
	u64 *pointers[] = { pc, sp };

	array__for_each(pointer, pointers) {
		char *space = text ? strrchr(text, ' ') : NULL;

		if (!space)
			return false;
		**pointer = strtoull(space, NULL, 16);
		*space = 0;
	}
	return *pc;
}

/* The copy stops at the end of the stack's mapping. */
static struct sample_bytes peeker__copy_stack(struct peeker *peeker, pid_t tid, u64 sp)
{
	size_t room = min(peeker->evsel->attr.sample_stack_user, MAX_DUMP_SIZE);
	struct iovec ours = { peeker->stack, room }, theirs = { (void *)(uintptr_t)sp, room };

	return (struct sample_bytes){ peeker->stack, max(process_vm_readv(tid, &ours, 1, &theirs, 1, 0), 0) };
}

static struct sample_regs make_regs(u64 mask, u64 sp, u64 pc, u64 *values)
{
	const struct arch *arch = arch__of_host();
	struct sample_regs regs = {
		.abi = sp > UINT32_MAX ? PERF_SAMPLE_REGS_ABI_64 : PERF_SAMPLE_REGS_ABI_32,
		.mask = mask,
		.values.data = (const u8 *)values,
	};

	for (; mask; mask &= mask - 1) {
		s8 dwarf = arch->regs[__builtin_ctzll(mask)].dwarf;

		values[regs.values.nr++] = dwarf == arch->sp ? sp : dwarf == arch->pc ? pc : 0;
	}
	return regs;
}

static struct error *peeker__peek(struct peeker *peeker, struct thread_id thread, s32 cpu,
				  struct record_sink *sink)
{
	struct evsel *evsel = peeker->evsel;
	struct sample sample = {
		.evsel = evsel,
		.cpumode = PERF_RECORD_MISC_USER,
		.pid = thread.pid,
		.tid = thread.tid,
		.cpu = cpu,
		.id = evsel->ids.at[0],
	};
	u64 start = clock__nsec(peeker->clock), sp, values[MAX_REGS];

	if (!find_pointers(thread, &sp, &sample.ip))
		return NULL;
	if (evsel__has_user_stack(evsel)) {
		sample.user_regs = make_regs(evsel->attr.sample_regs_user, sp, sample.ip, values);
		sample.user_stack = peeker__copy_stack(peeker, thread.tid, sp);
	} else {
		values[0] = PERF_CONTEXT_USER;
		values[1] = sample.ip;
		sample.callchain = (struct sample_words){ (const u8 *)values, 2 };
	}
	sample.time = clock__nsec(peeker->clock);
	sample.period = sample.time - start;

	peeker->record.len = 0;
	sample__put_record(&sample, &peeker->record);
	return sink->deliver(sink, peeker->record.data, peeker->record.len);
}

struct error *peeker__visit_latest(struct peeker *peeker, struct record_sink *sink)
{
	intmap__for_each(entry, &peeker->switched) {
		const struct last_switch *last = entry->value;

		if (last->has_blocked)
			TRY(peeker__peek(peeker, last->thread, last->cpu, sink));
	}
	peeker__forget(peeker);
	return NULL;
}

struct error *peeker__visit(struct peeker *peeker, const struct thread_map *threads, struct record_sink *sink)
{
	if (!peeker->evsel || thread_map__is_any(threads))
		return NULL;
	thread_map__for_each(thread, threads)
		TRY(peeker__peek(peeker, *thread, 0, sink));
	return NULL;
}
