// SPDX-License-Identifier: GPL-2.0
/* Setting the model up, and feeding it from a session. */
#include "util/sched/transitions.h"

/* What it may take a recorder to disable all events, on hundreds of busy CPUs. */
#define MAX_STOPPING_NSEC NSEC_PER_SEC

#define HOW_TO_RECORD "Record them with 'perf sched record -- COMMAND'."

static struct error *sched_model__on_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct sched_model *model = container_of(tool, struct sched_model, tool);
	const struct sample *sample = resolved->sample;
	struct outbuf *out = model->consumer->out;
	struct sched_event event;

	sched_tasks__see_sample(&model->tasks, sample);
	if (unlikely(sample->evsel->index >= model->decoder.formats.nr))
		sched_decoder__learn(&model->decoder, model->session->evlist);
	if (!sched_decoder__decode(&model->decoder, sample, &event))
		return NULL;
	if (unlikely(sample->cpu < 0 || sample->cpu > CPU_MAX || !sample->time))
		return error__hint(
			error__new("a sample of '%s' has no valid CPU or time", sample->evsel->name),
			"Scheduler events need both. " HOW_TO_RECORD);

	/* The runs that a view shows rest on the scheduler's events alone, whatever else was recorded. */
	if (event.kind == SCHED_EVENT_PACKET) {
		sched_packet__note(&vec__slot(&model->cpus, sample->cpu)->packet, &event,
				   max(model->now, sample->time));
		return NULL;
	}
	if ((event.kind == SCHED_EVENT_CALL || event.kind == SCHED_EVENT_RETURN) && !model->consumer->call)
		return NULL;

	model->now = max(model->now, sample->time);
	model->first_time = model->first_time ?: model->now;
	sched_model__apply(model, &event, sample->cpu, resolved->stack);
	return out && unlikely(out->write_errno) ? outbuf__flush(out) : NULL;
}

static struct error *sched_model__on_record(struct tool *tool, const struct record *rec,
					    const struct sample *id)
{
	struct sched_model *model = container_of(tool, struct sched_model, tool);
	struct task_record fork;

	TRY(sched_tasks__see_record(&model->tasks, rec));
	if (!id || !model->now)
		return NULL;
	if (rec->type == PERF_RECORD_LOST)
		sched_model__apply_loss(model, id->cpu, max(id->time, model->now));

	if (rec->type == PERF_RECORD_FORK && !model->decoder.has[SCHED_EVENT_FORK] && id->cpu >= 0 &&
	    id->cpu <= CPU_MAX) {
		struct sched_event event = { .kind = SCHED_EVENT_FORK };

		TRY(task_record__parse(&fork, rec));
		event.current = fork.ptid;
		event.task.tid = fork.tid;
		model->now = max(model->now, id->time);
		if (!fork.already_running)
			sched_model__apply(model, &event, id->cpu, EMPTY_STACK);
	}
	return NULL;
}

static struct error *evlist__explain_no_switches(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->attr.type == PERF_TYPE_TRACEPOINT && !evsel->format)
			return error__hint(error__new("the recording lacks the formats of its tracepoints"),
					   "They are at the end of the file, so it was probably cut short.");
	}
	return error__hint(error__new("the recording has no scheduler events (sched:sched_switch)"),
			   HOW_TO_RECORD);
}

struct error *sched_model__init(struct sched_model *model, struct session *session)
{
	*model = (struct sched_model){ .session = session };
	TRY(sched_tasks__init(&model->tasks));
	sched_decoder__learn(&model->decoder, session->evlist);
	return model->decoder.has[SCHED_EVENT_SWITCH] ? NULL : evlist__explain_no_switches(session->evlist);
}

void sched_model__exit(struct sched_model *model)
{
	sched_decoder__exit(&model->decoder);
	sched_tasks__exit(&model->tasks);
	vec__exit(&model->cpus);
}

struct tool *sched_model__start(struct sched_model *model, struct sched_consumer *consumer)
{
	model->consumer = consumer;
	model->tool = (struct tool){
		.sample = sched_model__on_sample,
		.record = sched_model__on_record,
		.may_lag = true,
		.keeps_exited_names = true,
		.ignores_tasks = !consumer->wants_stacks,
		.ignores_leaf = !consumer->wants_stacks,
		.wants_stacks = consumer->wants_stacks,
		.wants_symbols = consumer->wants_stacks,
	};
	return &model->tool;
}

/*
 * A recorder disables one event after the other, so some may outlast the switches. Those that are missing
 * after a CPU's last one, this close to the end, were not lost: the recording was ending.
 */
static void sched_model__count_last_misses(struct sched_model *model)
{
	vec__for_each(cpu, &model->cpus) {
		if (model->now - cpu->first_miss > MAX_STOPPING_NSEC)
			model->nr_missed_switches += cpu->nr_missed_switches;
	}
}

void sched_model__finish(struct sched_model *model)
{
	struct log *log = model->session->log;
	const bool *has = model->decoder.has;

	sched_model__cut_intervals(model);
	sched_model__count_last_misses(model);
	if (!model->nr_switches)
		log__warning(log, "the recording holds no context switch");
	if (!has[SCHED_EVENT_WAKING] && !has[SCHED_EVENT_WAKEUP])
		log__error(
			log, LOG_LEVEL_WARNING,
			error__hint(error__new("the recording has no wakeups, so their delays are unknown"),
				    HOW_TO_RECORD));
	if (model->nr_missed_switches)
		log__warning(log,
			     "at least %" PRIu64 " context switch%s missing (%" PRIu64
			     " recorded); the delays around %s are left out",
			     model->nr_missed_switches, model->nr_missed_switches == 1 ? " is" : "es are",
			     model->nr_switches, model->nr_missed_switches == 1 ? "it" : "them");
}

struct error *sched_model__run(struct sched_model *model, struct sched_consumer *consumer)
{
	TRY(session__run(model->session, sched_model__start(model, consumer)));
	sched_model__finish(model);
	return NULL;
}

static struct cursor sched_model__feature(const struct sched_model *model, unsigned int feature)
{
	const struct reader *reader = model->session->reader;

	return reader ? features__body(&reader->features, feature) : (struct cursor){};
}

u32 sched_model__nr_cpus(const struct sched_model *model)
{
	struct cursor in = sched_model__feature(model, FEATURE_NRCPUS);
	u32 nr_available = cursor__u32(&in);

	return max(nr_available <= CPU_MAX ? nr_available : 0, model->cpus.nr);
}

struct error *sched_model__parse_window(const struct sched_model *model, const char *text,
					struct time_range *window)
{
	struct cursor in = sched_model__feature(model, FEATURE_SAMPLE_TIME);
	time_ranges ranges __cleanup(vec__exit) = {};
	u64 first = cursor__u64(&in), last = cursor__u64(&in);

	*window = (struct time_range){ 0, UINT64_MAX };
	if (!text)
		return NULL;
	TRY(error__prefix(
		time_ranges__parse(&ranges, text,
				   last && first <= last ? &(struct time_range){ first, last } : NULL),
		"--time"));
	if (ranges.nr != 1)
		return error__usage("--time takes one range here, not %zu", ranges.nr);
	*window = ranges.at[0];
	if (last && (window->first > last || window->last < first))
		log__warning(model->session->log,
			     "--time is outside the recording, which goes from %.6f to %.6f",
			     (double)first / NSEC_PER_SEC, (double)last / NSEC_PER_SEC);
	return NULL;
}
