// SPDX-License-Identifier: GPL-2.0
#include "util/auxtrace/synth.h"

#define ID_FIELDS (PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_IDENTIFIER)
#define ERROR_TYPE_TRACE 1
#define ERROR_FORMAT_TIMED 1

static struct evsel *synth_events__add_one(struct synth_events *events, const struct evsel *traced, u32 type,
					   u64 config, u64 fields)
{
	struct evlist *evlist = &events->config.reader->evlist;
	const struct perf_event_attr *model = &traced->attr;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config,
		.sample_period = 1,
		.sample_type = fields | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			       (model->sample_type & (ID_FIELDS | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU)),
		.read_format = model->read_format,
		.exclude_user = model->exclude_user,
		.exclude_kernel = model->exclude_kernel,
		.exclude_hv = model->exclude_hv,
		.exclude_host = model->exclude_host,
		.exclude_guest = model->exclude_guest,
		.sample_id_all = model->sample_id_all,
		.branch_sample_type = fields & PERF_SAMPLE_BRANCH_STACK ? PERF_SAMPLE_BRANCH_ANY : 0,
	};
	struct evsel *evsel = evsel__new(&attr, sizeof(attr));
	u64 id = FIRST_SYNTH_ID;

	while (evlist__find_id(evlist, id))
		id++;
	evlist__add(evlist, evsel);
	evlist__add_id(evlist, evsel, id);
	return evsel;
}

void synth_events__add(struct synth_events *events, const struct evsel *traced, u32 raw_configs)
{
	static const char *const raw_names[NR_SYNTH_CONFIGS] = { "ptwrite", "mwait", "pwre", "exstop",
								 "pwrx",    "cbr",   "psb" };
	const struct itrace *itrace = &events->config.itrace;
	u64 history = (itrace->callchain_size ? PERF_SAMPLE_CALLCHAIN : 0) |
		      (itrace->nr_last_branches ? PERF_SAMPLE_BRANCH_STACK : 0);

	events->branch_mask =
		(itrace->kinds & ITRACE_BRANCHES ? BRANCH_TAKEN : 0) |
		(itrace->kinds & ITRACE_CALLS ? BRANCH_CALL | BRANCH_ASYNC | BRANCH_TRACE_END : 0) |
		(itrace->kinds & ITRACE_RETURNS ? BRANCH_RETURN | BRANCH_TRACE_BEGIN : 0);
	if (events->branch_mask)
		events->branches = synth_events__add_one(events, traced, PERF_TYPE_HARDWARE,
							 PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
							 PERF_SAMPLE_ADDR | PERF_SAMPLE_PERIOD);
	if (itrace->kinds & ITRACE_INSTRUCTIONS) {
		events->instructions =
			synth_events__add_one(events, traced, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS,
					      history | PERF_SAMPLE_PERIOD);
		events->instructions->attr.sample_period = itrace->period;
	}
	if (itrace->kinds & ITRACE_TRANSACTIONS) {
		events->transactions = synth_events__add_one(events, traced, PERF_TYPE_HARDWARE,
							     PERF_COUNT_HW_INSTRUCTIONS, history);
		evsel__set_name(events->transactions, "transactions");
	}
	for (u32 config = 0; config < NR_SYNTH_CONFIGS; config++) {
		if (!(raw_configs & BIT(config)) ||
		    !(itrace->kinds & (config == SYNTH_PTWRITE ? ITRACE_PTWRITES : ITRACE_POWER)))
			continue;
		events->raw[config] =
			synth_events__add_one(events, traced, EVENT_TYPE_SYNTH, config, PERF_SAMPLE_RAW);
		evsel__set_name(events->raw[config], raw_names[config]);
	}
}

void synth_events__exit(struct synth_events *events)
{
	synth_events__forget_tasks(events);
	vec__exit(&events->callchain);
	vec__exit(&events->last_branches);
	error__delete(events->failure);
	free(events->first_missing);
}

static struct sample_words synth_context__callchain(const struct synth_context *context, u64 ip)
{
	const u64_vec *returns = &context->task->returns;
	size_t nr = min(returns->nr + 1, (size_t)context->events->config.itrace.callchain_size);
	u64_vec *chain = &context->events->callchain;
	u64 marker = 0;

	chain->nr = 0;
	for (size_t i = 0; i < nr; i++) {
		u64 address = i ? returns->at[returns->nr - i] : ip;
		u64 own = address__is_in_kernel(address) ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;

		if (own != marker)
			vec__push(chain, marker = own);
		vec__push(chain, address);
	}
	return (struct sample_words){ (const u8 *)chain->at, chain->nr };
}

/* Each branch appears in the branch stack of only one sample. */
static struct sample_branches synth_context__take_branches(const struct synth_context *context)
{
	struct synth_events *events = context->events;
	struct traced_task *task = context->task;

	events->last_branches.nr = 0;
	while (task->branches.nr && events->last_branches.nr < events->config.itrace.nr_last_branches)
		vec__push(&events->last_branches, task->branches.at[--task->branches.nr]);
	task->branches.nr = 0;
	return (struct sample_branches){ .entries = (const u8 *)events->last_branches.at,
					 .nr = events->last_branches.nr };
}

/* The caller has set the event, the ip and what is particular to the event. */
static void synth_context__deliver(struct synth_context *context, struct sample *sample,
				   const struct traced *traced)
{
	struct synth_events *events = context->events;

	if (events->failure)
		return;
	if (events->nr_skipped < events->config.itrace.nr_skipped &&
	    sample->evsel->attr.type != EVENT_TYPE_SYNTH) {
		events->nr_skipped++;
		return;
	}
	sample->cpumode = address__is_in_kernel(sample->ip ?: sample->addr) ? PERF_RECORD_MISC_KERNEL :
									      PERF_RECORD_MISC_USER;
	sample->misc = sample->cpumode;
	sample->pid = context->pid;
	sample->tid = context->tid;
	sample->cpu = context->cpu;
	sample->time = context->time;
	sample->id = sample->stream_id = sample->evsel->ids.at[0];
	sample->period = sample->period ?: 1;
	if (evsel__samples(sample->evsel, PERF_SAMPLE_CALLCHAIN))
		sample->callchain = synth_context__callchain(context, sample->ip);
	if (evsel__samples(sample->evsel, PERF_SAMPLE_BRANCH_STACK))
		sample->branches = synth_context__take_branches(context);
	events->failure = events->config.sink->sample(events->config.sink, sample, traced);
}

static void synth_context__add_progress(const struct synth_context *context, struct synth_progress *told,
					struct traced *traced)
{
	traced->nr_instructions = context->timed.nr_instructions - told->nr_instructions;
	traced->nr_cycles = context->timed.nr_cycles - told->nr_cycles;
	*told = context->timed;
}

void synth__branch(struct synth_context *context, u64 from, u64 to, struct traced traced)
{
	struct synth_events *events = context->events;

	traced_task__branch(context->task, from, to, &traced, events->config.itrace.nr_last_branches);
	if (!(traced.flags & events->branch_mask))
		return;
	traced.depth = context->task->returns.nr;
	synth_context__add_progress(context, &context->at_last_branch, &traced);
	synth_context__deliver(context, &(struct sample){ .evsel = events->branches, .ip = from, .addr = to },
			       &traced);
}

void synth__instruction(struct synth_context *context, u64 ip, u64 period, struct traced traced)
{
	synth_context__add_progress(context, &context->at_last_instruction, &traced);
	synth_context__deliver(
		context,
		&(struct sample){ .evsel = context->events->instructions, .ip = ip, .period = period },
		&traced);
}

void synth__transaction(struct synth_context *context, u64 ip, u32 flags)
{
	struct sample sample = { .evsel = context->events->transactions, .ip = ip };

	if (sample.evsel)
		synth_context__deliver(context, &sample, &(struct traced){ .flags = flags });
}

void synth__raw(struct synth_context *context, enum synth_config config, u64 ip, u32 head, u64 payload)
{
	struct {
		u32 head;
		u64 payload;
	} __packed raw = { head, payload };
	struct sample sample = {
		.evsel = context->events->raw[config],
		.ip = ip,
		.raw = { (const u8 *)&raw, config == SYNTH_EXSTOP ? sizeof(head) : sizeof(raw) },
	};

	if (sample.evsel)
		synth_context__deliver(context, &sample, &(struct traced){});
}

void synth__error(struct synth_context *context, enum trace_error code, u64 ip)
{
	static const char *const texts[] = {
		[TRACE_BAD_PACKET] = "Bad packet",
		[TRACE_NO_CODE] = "Failed to get instruction",
		[TRACE_MISMATCH] = "Trace doesn't match instruction",
		[TRACE_OVERFLOW] = "Overflow packet",
		[TRACE_LOST] = "Lost trace data",
		[TRACE_ENDLESS_LOOP] = "Never-ending loop",
	};
	const u32 words[] = { ERROR_TYPE_TRACE, code,	      context->cpu,
			      context->pid,	context->tid, ERROR_FORMAT_TIMED };
	struct synth_events *events = context->events;
	const struct itrace *itrace = &events->config.itrace;
	struct outbuf bytes __outbuf = {};
	struct record rec;

	if ((code == TRACE_OVERFLOW && itrace->hides_overflows) ||
	    (code == TRACE_LOST && itrace->hides_losses))
		return;
	events->nr_errors++;
	if (!(itrace->kinds & ITRACE_ERRORS) || events->failure)
		return;

	record__begin(&bytes, USER_RECORD_AUXTRACE_ERROR, 0);
	outbuf__write(&bytes, words, sizeof(words));
	outbuf__put_u64(&bytes, ip);
	outbuf__put_u64(&bytes, context->time);
	record__put_string(&bytes, texts[code], sizeof(u64));
	record__end(&bytes, 0);
	rec = record__at(bytes.data);
	events->failure = events->config.sink->error(events->config.sink, &rec);
}
