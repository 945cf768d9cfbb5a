// SPDX-License-Identifier: GPL-2.0
#include "util/record/proc-sampler.h"

#include <sys/uio.h>

#include "arch/arch.h"
#include "lib/clock.h"
#include "lib/file.h"
#include "util/event/system.h"

#define POLL_INTERVAL_MS 1

/* What leaves room for a sample's other fields. */
#define MAX_DUMP_SIZE (62 * KB)
#define MAX_REGS 64

struct last_switch {
	struct thread_id thread;
	s32 cpu;
	u64 time;
	bool has_blocked;
};

struct error *proc_sampler__init(struct proc_sampler *sampler, struct evsel *off_cpu, struct log *log)
{
	struct call_graph *call_graph = &off_cpu->request.call_graph;

	*sampler = (struct proc_sampler){
		.evsel = off_cpu,
		.clock = off_cpu->attr.clockid,
		.at_every_wait = off_cpu->attr.exclude_kernel,
		.stack = xmalloc(MAX_DUMP_SIZE),
	};
	if (!sampler->at_every_wait)
		return NULL;
	log__error(
		log, LOG_LEVEL_WARNING,
		error__hint(
			error__new(
				"waits are timed exactly, but those that are preempted or under %d ms may have "
				"no stack: kernel.perf_event_paranoid is %" PRId64,
				POLL_INTERVAL_MS, sysctl__kernel("perf_event_paranoid", 2)),
			"Every wait has one with kernel.perf_event_paranoid=1, or for root."));
	if (call_graph->mode != CALL_GRAPH_FP || !arch__of_host())
		return NULL;
	call_graph->mode = CALL_GRAPH_AUTO;
	return call_graph__apply(call_graph, &off_cpu->attr);
}

static void proc_sampler__forget(struct proc_sampler *sampler)
{
	intmap__for_each(entry, &sampler->switched)
		free(entry->value);
	intmap__exit(&sampler->switched);
}

void proc_sampler__exit(struct proc_sampler *sampler)
{
	proc_sampler__forget(sampler);
	free(sampler->stack);
	outbuf__exit(&sampler->record);
}

void proc_sampler__note(struct proc_sampler *sampler, const struct evlist *evlist, const struct record *rec)
{
	struct switch_record change;
	struct last_switch *last;
	struct sample id;

	if (!sampler->at_every_wait || rec->type != PERF_RECORD_SWITCH ||
	    evlist__event_of(evlist, rec) != sampler->evsel ||
	    error__discard(sample__parse(&id, rec, sampler->evsel)) ||
	    error__discard(switch_record__parse(&change, rec)))
		return;
	last = intmap__find(&sampler->switched, id.tid);
	if (!last)
		intmap__set(&sampler->switched, id.tid, last = xnew(struct last_switch));
	if (id.time >= last->time)
		*last = (struct last_switch){
			{ id.pid, id.tid }, id.cpu, id.time, change.out && !change.preempted
		};
}

int proc_sampler__timeout_ms(const struct proc_sampler *sampler, int limit_ms)
{
	return sampler->at_every_wait ? min(limit_ms, POLL_INTERVAL_MS) : limit_ms;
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
static struct sample_bytes proc_sampler__copy_stack(struct proc_sampler *sampler, pid_t tid, u64 sp)
{
	size_t room = min(sampler->evsel->attr.sample_stack_user, MAX_DUMP_SIZE);
	struct iovec ours = { sampler->stack, room }, theirs = { (void *)(uintptr_t)sp, room };

	return (struct sample_bytes){ sampler->stack,
				      max(process_vm_readv(tid, &ours, 1, &theirs, 1, 0), 0) };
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

static struct error *proc_sampler__sample(struct proc_sampler *sampler, struct thread_id thread, s32 cpu,
					  struct record_sink *sink)
{
	struct evsel *evsel = sampler->evsel;
	struct sample sample = {
		.evsel = evsel,
		.cpumode = PERF_RECORD_MISC_USER,
		.pid = thread.pid,
		.tid = thread.tid,
		.cpu = cpu,
		.id = evsel->ids.at[0],
	};
	u64 start = clock__nsec(sampler->clock), sp, values[MAX_REGS];

	if (!find_pointers(thread, &sp, &sample.ip))
		return NULL;
	if (evsel__has_user_stack(evsel)) {
		sample.user_regs = make_regs(evsel->attr.sample_regs_user, sp, sample.ip, values);
		sample.user_stack = proc_sampler__copy_stack(sampler, thread.tid, sp);
	} else {
		values[0] = PERF_CONTEXT_USER;
		values[1] = sample.ip;
		sample.callchain = (struct sample_words){ (const u8 *)values, 2 };
	}
	sample.time = clock__nsec(sampler->clock);
	sample.period = sample.time - start;

	sampler->record.len = 0;
	sample__put_record(&sample, &sampler->record);
	return sink->deliver(sink, sampler->record.data, sampler->record.len);
}

struct error *proc_sampler__sample_blocked(struct proc_sampler *sampler, struct record_sink *sink)
{
	intmap__for_each(entry, &sampler->switched) {
		const struct last_switch *last = entry->value;

		if (last->has_blocked)
			TRY(proc_sampler__sample(sampler, last->thread, last->cpu, sink));
	}
	proc_sampler__forget(sampler);
	return NULL;
}

struct error *proc_sampler__sample_all(struct proc_sampler *sampler, const struct thread_map *threads,
				       struct record_sink *sink)
{
	if (!sampler->evsel || thread_map__is_any(threads))
		return NULL;
	thread_map__for_each(thread, threads)
		TRY(proc_sampler__sample(sampler, *thread, 0, sink));
	return NULL;
}
