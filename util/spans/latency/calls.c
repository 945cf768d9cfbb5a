// SPDX-License-Identifier: GPL-2.0
#include "util/spans/latency/calls.h"

#include "lib/file.h"

/* In a tracepoint's common_flags. */
#define IN_HARDWARE_INTERRUPT 0x08
#define IN_SOFTWARE_INTERRUPT 0x10

enum { FIELD_SITE, FIELD_SP, FIELD_CALLER, FIELD_GOROUTINE, FIELD_TOP };
enum { FIELD_WOKEN, FIELD_FLAGS };

struct hit {
	s64 sp; /* in Go, from the top of the stack */
	u64 caller, time;
};

struct open_call {
	u32 function;
	struct hit start;
	size_t first_piece;
	bool is_hijacked, restarts;

	/* Of its latest jump to unknown code, which was its end if no return follows: */
	u64 jump_time;
	size_t jump_piece;

	struct record entry; /* the sample of its start, which is unwound only if the call is slow */
};

/* A thread, or a goroutine. */
struct calling_thread {
	VEC(struct open_call) calls; /* the outermost first */
	call_piece_vec pieces;
	struct task_view task;

	/* While it is off its CPU: */
	u64 off_since, woken_at;
	struct call_piece wait;
};

static void call_timer__keep_if_slow(struct call_timer *timer, struct calling_thread *caller,
				     const struct open_call *call, u64 nsec, size_t end_piece)
{
	struct timed_function *function = &timer->functions.at[call->function];
	struct slow_call slow = { call->start.time, nsec, caller->task.comm, caller->task.tid };
	struct sample sample = {};

	if (function->slowest.nr == timer->nr_slowest) {
		if (!timer->nr_slowest || nsec <= vec__last(&function->slowest).nsec)
			return;
		vec__exit(&function->slowest.at[--function->slowest.nr].pieces);
	}
	if (!error__discard(sample__parse(&sample, &call->entry,
					  evlist__event_of(timer->run.session->evlist, &call->entry))))
		slow.stack = live_run__unwind(&timer->run, timer->unwinder, &sample, &caller->task);
	for (size_t i = call->first_piece; i < end_piece; i++)
		vec__push(&slow.pieces, caller->pieces.at[i]);
	vec__push(&function->slowest, slow);
	for (struct slow_call *at = &vec__last(&function->slowest);
	     at > function->slowest.at && at[-1].nsec < nsec; at--)
		swap(at[-1], at[0]);
}

static void calling_thread__pop(struct calling_thread *caller)
{
	chunk__put(caller->calls.at[--caller->calls.nr].entry.chunk);
	if (!caller->calls.nr)
		caller->pieces.nr = caller->off_since = 0;
}

static void call_timer__end_call(struct call_timer *timer, struct calling_thread *caller, u64 time,
				 size_t end_piece)
{
	const struct open_call *call = &vec__last(&caller->calls);
	struct timed_function *function = &timer->functions.at[call->function];
	u64 nsec = time - min(time, call->start.time);

	span_distribution__add(&function->times, nsec);
	span_histogram__add(&function->histogram, nsec);
	call_timer__keep_if_slow(timer, caller, call, nsec, end_piece);
	calling_thread__pop(caller);
}

/* For the innermost call, whose return will not be seen. */
static void call_timer__give_up(struct call_timer *timer, struct calling_thread *caller, enum call_fate fate)
{
	const struct open_call *call = &vec__last(&caller->calls);
	struct timed_function *function = &timer->functions.at[call->function];

	if (call->jump_time && fate != FATE_LOST) {
		function->nr_cut_short++;
		call_timer__end_call(timer, caller, call->jump_time, call->jump_piece);
	} else {
		function->nr_by_fate[fate]++;
		calling_thread__pop(caller);
	}
}

static void call_timer__give_up_all(struct call_timer *timer, struct calling_thread *caller,
				    enum call_fate fate)
{
	while (caller && caller->calls.nr)
		call_timer__give_up(timer, caller, fate);
}

/* The innermost call if it has this frame. Those with deeper frames are over. */
static struct open_call *call_timer__call_at(struct call_timer *timer, struct calling_thread *caller, s64 sp)
{
	while (caller->calls.nr && vec__last(&caller->calls).start.sp < sp)
		call_timer__give_up(timer, caller, FATE_UNWOUND);
	return caller->calls.nr && vec__last(&caller->calls).start.sp == sp ? &vec__last(&caller->calls) :
									      NULL;
}

static bool calling_thread__has_call(const struct calling_thread *caller, u32 function, s64 sp)
{
	for (size_t i = caller->calls.nr; i-- && caller->calls.at[i].start.sp == sp;) {
		if (caller->calls.at[i].function == function && !caller->calls.at[i].is_hijacked)
			return true;
	}
	return false;
}

/* A call in the frame of an open one is a tail call from that, or else shows that it is over. */
static void call_timer__enter(struct call_timer *timer, struct calling_thread *caller,
			      const struct call_site *site, const struct hit *hit,
			      const struct resolved_sample *resolved)
{
	struct open_call *call, fresh = { site->entered, *hit, .is_hijacked = site->is_hijacked };

	while ((call = call_timer__call_at(timer, caller, hit->sp))) {
		bool has_same_caller = call->start.caller == hit->caller;

		if (call->function == site->entered && call->restarts && has_same_caller) {
			call->restarts = false;
			return;
		}
		/* The kernel has replaced a hijacked call's return address, so a tail call shows another. */
		if (call->is_hijacked ?
			    !has_same_caller && call->function != site->entered :
			    has_same_caller && timer->functions.at[call->function].may_jump_away &&
				    !calling_thread__has_call(caller, site->entered, hit->sp))
			break;
		call_timer__give_up(timer, caller, FATE_UNWOUND);
	}
	if (!caller->task.thread || !task_view__equals(&caller->task, resolved->task)) {
		task_view__exit(&caller->task);
		caller->task = task_view__keep(resolved->task);
	}
	fresh.first_piece = caller->pieces.nr;
	if (timer->nr_slowest)
		fresh.entry = record__copy(resolved->record);
	vec__push(&caller->calls, fresh);
}

static void call_timer__leave(struct call_timer *timer, struct calling_thread *caller, enum exit_kind kind,
			      const struct hit *hit)
{
	struct open_call *call = call_timer__call_at(timer, caller, hit->sp);

	if (call && kind == EXIT_RESTART)
		call->restarts = true;
	for (size_t i = caller->calls.nr;
	     kind == EXIT_JUMP && i-- && caller->calls.at[i].start.sp == hit->sp;) {
		caller->calls.at[i].jump_time = caller->calls.at[i].is_hijacked ? 0 : hit->time;
		caller->calls.at[i].jump_piece = caller->pieces.nr;
	}
	for (; call && kind == EXIT_RETURN && !call->is_hijacked;
	     call = call_timer__call_at(timer, caller, hit->sp)) {
		if (call->start.caller == hit->caller)
			call_timer__end_call(timer, caller, hit->time, caller->pieces.nr);
		else
			call_timer__give_up(timer, caller, FATE_UNWOUND);
	}
}

/* On x86 the return has taken its address off the stack. */
static void call_timer__return(struct call_timer *timer, struct calling_thread *caller, u32 function,
			       const struct hit *hit)
{
	s64 sp = hit->sp - (timer->run.session->arch->link == NO_DWARF_REG ? (s64)sizeof(u64) : 0);
	const struct open_call *call;

	while ((call = call_timer__call_at(timer, caller, sp)) && call->function != function)
		call_timer__give_up(timer, caller, FATE_UNWOUND);
	if (call)
		call_timer__end_call(timer, caller, hit->time, caller->pieces.nr);
}

static void take_hit(struct span_tool *tool, const struct span_sample *sample)
{
	struct call_timer *timer = container_of(tool, struct call_timer, tool);
	const struct hit hit = {
		(s64)(span_sample__number(sample, FIELD_SP) - span_sample__number(sample, FIELD_TOP)),
		span_sample__number(sample, FIELD_CALLER) & timer->run.session->arch->code_address_mask,
		sample->sample->time
	};
	u64 index = span_sample__number(sample, FIELD_SITE),
	    goroutine = span_sample__number(sample, FIELD_GOROUTINE);
	const struct call_site *site;
	struct calling_thread *caller;

	if (index >= timer->sites.nr)
		return;
	site = &timer->sites.at[index];
	caller = intmap__findnew(&timer->callers,
				 goroutine ? hash__pair(sample->sample->pid, goroutine) :
					     (u32)sample->sample->tid,
				 sizeof(*caller));
	timer->first_time = timer->first_time ?: hit.time;
	if (site->entered != NO_FUNCTION)
		call_timer__enter(timer, caller, site, &hit, sample->resolved);
	if (site->is_exit)
		call_timer__leave(timer, caller, site->exit, &hit);
	if (site->returned != NO_FUNCTION)
		call_timer__return(timer, caller, site->returned, &hit);
}

/* NULL unless the thread is in a call. */
static struct calling_thread *call_timer__busy_caller(const struct call_timer *timer, u32 tid)
{
	struct calling_thread *caller = intmap__find(&timer->callers, tid);

	return caller && caller->calls.nr ? caller : NULL;
}

static void take_stack(struct span_tool *tool, const struct span_sample *sample)
{
	struct call_timer *timer = container_of(tool, struct call_timer, tool);
	struct calling_thread *caller = call_timer__busy_caller(timer, sample->sample->tid);
	u32 stack;

	if (!caller)
		return;
	stack = live_run__unwind(&timer->run, timer->unwinder, sample->sample, sample->resolved->task);
	if (evsel__is_clock(sample->sample->evsel))
		vec__push(&caller->pieces, (struct call_piece){ PIECE_SAMPLE, stack, 1 });
	else
		caller->wait.stack = stack;
}

/* The name of a waker outside the target is not among the records. */
static void take_wakeup(struct span_tool *tool, const struct span_sample *sample)
{
	struct call_timer *timer = container_of(tool, struct call_timer, tool);
	struct calling_thread *caller =
		call_timer__busy_caller(timer, span_sample__number(sample, FIELD_WOKEN));
	u64 flags = span_sample__number(sample, FIELD_FLAGS);
	const char *comm = sample->resolved->task->comm;
	char *waker __free = NULL, *stranger __free = NULL;

	if (!caller || !caller->off_since || caller->woken_at)
		return;
	if (flags & (IN_HARDWARE_INTERRUPT | IN_SOFTWARE_INTERRUPT)) {
		waker = xstrdup(flags & IN_HARDWARE_INTERRUPT ? "an interrupt, such as a timer's" :
								"a soft interrupt, such as the network's");
	} else {
		stranger = *comm == ':' ? file__read_text("/proc/%d/comm", sample->sample->tid) : NULL;
		waker = xasprintf("%s/%d", stranger ?: comm, sample->sample->tid);
	}
	caller->woken_at = sample->sample->time;
	caller->wait.waker = strpool__intern_escaped(&timer->wakers, waker);
}

/* From its wakeup on, a thread only waits for a CPU. */
static void calling_thread__switch(struct calling_thread *caller, const struct switch_record *change,
				   u64 time)
{
	if (change->out) {
		caller->off_since = time;
		caller->woken_at = change->preempted ? time : 0;
		return;
	}
	if (caller->off_since) {
		caller->wait.amount = (caller->woken_at ?: time) - caller->off_since;
		if (caller->wait.amount)
			vec__push(&caller->pieces, caller->wait);
		if (caller->woken_at)
			vec__push(&caller->pieces,
				  (struct call_piece){ PIECE_PREEMPTED, .amount = time - caller->woken_at });
	}
	caller->off_since = 0;
	caller->wait = (struct call_piece){};
}

static void calling_thread__exit(void *item)
{
	struct calling_thread *caller = item;

	while (caller->calls.nr)
		calling_thread__pop(caller);
	vec__exit(&caller->calls);
	vec__exit(&caller->pieces);
	task_view__exit(&caller->task);
}

/* After a loss, a return could be that of a later call whose start is missing. */
static struct error *call_timer__take_record(struct tool *tool, const struct record *rec,
					     const struct sample *id)
{
	struct call_timer *timer = container_of(tool, struct call_timer, tool.tool);
	struct calling_thread *caller = id ? intmap__find(&timer->callers, (u32)id->tid) : NULL;
	struct switch_record change;

	if (rec->type == PERF_RECORD_LOST) {
		intmap__for_each(entry, &timer->callers)
			call_timer__give_up_all(timer, entry->value, FATE_LOST);
	} else if (caller && rec->type == PERF_RECORD_EXIT) {
		call_timer__give_up_all(timer, caller, FATE_THREAD_EXITED);
		calling_thread__exit(caller);
		free(intmap__remove(&timer->callers, (u32)id->tid));
	} else if (caller && caller->calls.nr &&
		   (rec->type == PERF_RECORD_SWITCH || rec->type == PERF_RECORD_SWITCH_CPU_WIDE)) {
		TRY(switch_record__parse(&change, rec));
		calling_thread__switch(caller, &change, id->time);
	}
	return NULL;
}

static const struct span_handler handlers[] = {
	{ "*:" CALL_EVENT "_*", take_hit, { "site", "sp", "caller", "goroutine", "top" } },
	{ CLOCK_EVENT "*", take_stack },
	{ SWITCH_EVENT "*", take_stack },
	{ "sched:sched_waking", take_wakeup, { "pid", "common_flags" } },
	{},
};

struct error *call_timer__run(struct call_timer *timer, const struct session_config *config, struct log *log)
{
	span_tool__init(&timer->tool, handlers);
	timer->tool.tool.record = call_timer__take_record;
	TRY(live_run__open(&timer->run, config, log));
	TRY(live_run__new_unwinder(&timer->run, &timer->unwinder));
	call_timer__measure_cost(timer);
	TRY(live_run__follow(&timer->run, &timer->tool.tool));
	intmap__for_each(entry, &timer->callers)
		call_timer__give_up_all(timer, entry->value, FATE_STILL_RUNNING);
	return NULL;
}

void call_timer__exit(struct call_timer *timer)
{
	vec__for_each(function, &timer->functions) {
		vec__for_each(slow, &function->slowest)
			vec__exit(&slow->pieces);
		vec__exit(&function->slowest);
		span_distribution__exit(&function->times);
		span_histogram__exit(&function->histogram);
		free(function->name);
		free(function->object);
	}
	vec__exit(&timer->functions);
	vec__exit(&timer->sites);
	intmap__delete_items(&timer->callers, calling_thread__exit);
	strpool__exit(&timer->wakers);
	unwinder__delete(timer->unwinder);
	live_run__exit(&timer->run);
	span_tool__exit(&timer->tool);
}
