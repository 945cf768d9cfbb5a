// SPDX-License-Identifier: GPL-2.0
#include "util/record/rewriter.h"

#include "lib/clock.h"
#include "util/data/marks.h"
#include "util/record/backlog.h"
#include "util/record/chains.h"
#include "util/record/sampling.h"
#include "util/record/waits.h"
#include "util/record/wakeup-events.h"
#include "util/session/compact.h"
#include "util/session/session.h"

/* Rounds can be a millisecond short. The next sink gets this much at once, or what there is at this interval.
 */
#define BATCH_SIZE (512 * KB)
#define BATCH_NSEC (100 * NSEC_PER_MSEC)

_Static_assert(NR_STACK_ENDS - 1 <= MISC_STACK_END_MASK >> MISC_STACK_END_SHIFT, "a stack's end has no mark");

struct rewriter {
	struct rewriter_config config;
	struct evlist stored;
	const struct evsel *off_cpu; /* of the open events, or NULL */

	struct record_sink sink;
	struct session_config session_config;
	struct session *session;
	struct tool tool;
	struct waits waits;
	struct chain_builder builders[MAX_WORKERS];
	struct runtimes runtimes;
	struct outbuf out;
	struct outbuf announced; /* the same records, with the mappings of the runtimes' functions */
	u64 last_pass;
	bool round_has_records, last_round_was_empty; /* of those that were fed */
};

static bool evsel__is_auto(const struct evsel *evsel)
{
	return evsel->request.call_graph.mode == CALL_GRAPH_AUTO && evsel__has_user_stack(evsel);
}

bool rewriter__is_needed(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel__is_auto(evsel))
			return true;
	}
	return evlist__off_cpu_event(evlist);
}

static struct error *rewriter__pass_on(struct rewriter *rewriter)
{
	struct record_sink *next = rewriter->config.next;
	size_t size = rewriter->out.len;

	rewriter->out.len = rewriter->announced.len = 0;
	if (!size || !rewriter->runtimes.last_sampled)
		return size ? next->deliver(next, rewriter->out.data, size) : NULL;
	runtime_functions__announce(&rewriter->runtimes.functions, &rewriter->stored, rewriter->out.data,
				    size, &rewriter->announced);
	return next->deliver(next, rewriter->announced.data, rewriter->announced.len);
}

/* Writes a sample that has a stack dump as it is to be stored. This runs on any worker. */
static struct error *rewriter__unwind(struct tool *tool, struct worker *worker,
				      const struct resolved_sample *resolved, struct outbuf *out)
{
	struct rewriter *rewriter = container_of(tool, struct rewriter, tool);
	struct sample sample;
	enum stack_end end;

	if (!evsel__is_auto(resolved->sample->evsel))
		return NULL;
	sample = *resolved->sample;
	TRY(chain_builder__unwind(&rewriter->builders[worker__index(worker)], &rewriter->runtimes, worker,
				  resolved, &sample, &end));

	/* A sample from /proc lacks most registers, and no larger dump would help. */
	if (end == STACK_DUMP_TOO_SHORT && sample.evsel == rewriter->off_cpu && sample__is_from_proc(&sample))
		end = STACK_BAD_FRAME;
	sample.misc |= end << MISC_STACK_END_SHIFT | (sample__dump_has_gap(&sample) ? MISC_DUMP_HAS_GAP : 0);
	sample.evsel = evlist__at(&rewriter->stored, sample.evsel->index);
	sample__put_record(&sample, out);
	return NULL;
}

static struct error *rewriter__pass_on_if_full(struct rewriter *rewriter)
{
	return rewriter->out.len < BATCH_SIZE ? NULL : rewriter__pass_on(rewriter);
}

static struct error *rewriter__take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct rewriter *rewriter = container_of(tool, struct rewriter, tool);
	struct record rec =
		resolved->formatted.size ? record__at(resolved->formatted.data) : *resolved->record;
	struct sample sample;

	if (resolved->sample->evsel != rewriter->off_cpu) {
		outbuf__write(&rewriter->out, rec.data, rec.size);
		return rewriter__pass_on_if_full(rewriter);
	}
	TRY(sample__parse(&sample, &rec, rewriter->waits.evsel));
	waits__note_sample(&rewriter->waits, &sample);
	return rewriter__pass_on_if_full(rewriter);
}

static struct error *rewriter__end_round(struct rewriter *rewriter)
{
	if (!rewriter->out.len)
		return NULL;
	rewriter->last_pass = clock__now();
	record__end(&rewriter->out, record__begin(&rewriter->out, USER_RECORD_FINISHED_ROUND, 0));
	return rewriter__pass_on(rewriter);
}

static struct error *rewriter__take_record(struct tool *tool, const struct record *rec,
					   const struct sample *id)
{
	struct rewriter *rewriter = container_of(tool, struct rewriter, tool);
	struct switch_record change;

	if ((rec->type == PERF_RECORD_SWITCH || rec->type == PERF_RECORD_SWITCH_CPU_WIDE) &&
	    id->evsel == rewriter->off_cpu) {
		TRY(switch_record__parse(&change, rec));
		waits__note_switch(&rewriter->waits, &change, id);
		return NULL;
	}
	if (rec->type == USER_RECORD_FINISHED_ROUND)
		return clock__now() - rewriter->last_pass < BATCH_NSEC ? NULL : rewriter__end_round(rewriter);
	runtimes__note(&rewriter->runtimes, rec);
	if (rewriter->off_cpu && id)
		waits__note_record(&rewriter->waits, rec, id);
	outbuf__write(&rewriter->out, rec->data, rec->size);
	return NULL;
}

static struct error *rewriter__forget_unused(struct rewriter *rewriter)
{
	struct strpool old_names __cleanup(strpool__exit) = {};

	if (!machine__is_due_to_forget(rewriter->session->machine))
		return NULL;
	TRY(session__sync(rewriter->session));
	runtimes__forget_unused(&rewriter->runtimes, rewriter->session->machine);
	session__forget_unused(rewriter->session, NULL, &old_names);
	return NULL;
}

static struct error *rewriter__deliver_span(struct record_sink *sink, const struct record_span *span)
{
	struct rewriter *rewriter = container_of(sink, struct rewriter, sink);
	struct record rec;

	for (struct record_span rest = *span; record_span__next(&rest, &rec);) {
		bool ends_round = rec.type == USER_RECORD_FINISHED_ROUND;

		rewriter->last_round_was_empty = ends_round && !rewriter->round_has_records;
		rewriter->round_has_records = !ends_round;
		TRY(session__feed(rewriter->session, &rec));
	}

	TRY(rewriter__forget_unused(rewriter));

	/* The workers run on for as long as there is a backlog. An empty round may be the last for a long
	 * time. */
	if (backlog__has_more_than(rewriter->config.backlog, span))
		return NULL;
	TRY(session__sync(rewriter->session));
	return rewriter->last_round_was_empty ? rewriter__end_round(rewriter) : NULL;
}

/* Only what a file's header tells of an event is copied. */
static void rewriter__describe_event(struct rewriter *rewriter, const struct evsel *live)
{
	struct evsel *evsel = evsel__new(&live->newer, sizeof(live->newer));
	struct perf_event_attr *attr = &evsel->attr;

	evsel__set_name(evsel, live->name);
	evsel->group_name = live->group_name ? xstrdup(live->group_name) : NULL;
	evlist__add(&rewriter->stored, evsel);
	vec__for_each(id, &live->ids)
		evlist__add_id(&rewriter->stored, evsel, *id);

	attr->context_switch &= live != rewriter->off_cpu;
	if (!evsel__is_auto(live))
		return;
	attr->sample_type &= ~PERF_SAMPLE_STACK_USER;
	attr->exclude_callchain_user = 0;
	if (!rewriter->config.keeps_user_regs) {
		attr->sample_type &= ~PERF_SAMPLE_REGS_USER;
		attr->sample_regs_user = 0;
	}
}

static void rewriter__describe_events(struct rewriter *rewriter)
{
	evlist__for_each(live, rewriter->config.evlist)
		rewriter__describe_event(rewriter, live);
	evlist__for_each(live, rewriter->config.evlist) {
		if (live->nr_members > 1)
			evlist__group(&rewriter->stored, live->index, live->nr_members);
	}
}

struct error *rewriter__new(const struct rewriter_config *config, struct rewriter **rewriter)
{
	struct rewriter *self = xnew(struct rewriter);
	struct error *err;

	*self = (struct rewriter){
		.config = *config,
		.session_config.symbols.cache = config->cache,
		.off_cpu = evlist__off_cpu_event(config->evlist),
		.sink.deliver_span = rewriter__deliver_span,
		.tool = { .record = rewriter__take_record,
			  .format = rewriter__unwind,
			  .sample = rewriter__take_sample,
			  .may_lag = true,
			  .ignores_leaf = true,
			  .ignores_reads = true },
		.runtimes.log = config->log,
		.waits = { .out = &self->out, .counts_from_fork = evlist__has_wakeups(config->evlist) },
	};
	rewriter__describe_events(self);
	if (self->off_cpu)
		self->waits.evsel = evlist__at(&self->stored, self->off_cpu->index);

	/* No log: the marks let a reader say why stacks end early, once it knows how many do. */
	err = session__new_live(&self->session_config, config->evlist, NULL, &self->session);
	err = err ?: session__begin(self->session, &self->tool);
	if (err)
		rewriter__delete(take(self));
	*rewriter = self;
	return err;
}

void rewriter__delete(struct rewriter *rewriter)
{
	if (!rewriter)
		return;
	session__stop(rewriter->session);
	runtimes__exit(&rewriter->runtimes);
	session__put(rewriter->session);
	waits__exit(&rewriter->waits);
	array__for_each(builder, rewriter->builders)
		chain_builder__exit(builder);
	outbuf__exit(&rewriter->out);
	outbuf__exit(&rewriter->announced);
	evlist__exit(&rewriter->stored);
	free(rewriter);
}

struct record_sink *rewriter__sink(struct rewriter *rewriter)
{
	return &rewriter->sink;
}

const struct evlist *rewriter__evlist(const struct rewriter *rewriter)
{
	return &rewriter->stored;
}

int rewriter__timeout_ms(const struct rewriter *rewriter, int limit_ms)
{
	return rewriter ? runtimes__timeout_ms(&rewriter->runtimes, limit_ms) : limit_ms;
}

struct error *rewriter__flush(struct rewriter *rewriter)
{
	TRY(session__flush(rewriter->session));
	return rewriter__pass_on(rewriter);
}

struct error *rewriter__cut_waits(struct rewriter *rewriter, bool go_on)
{
	u64 now = rewriter->off_cpu ? clock__nsec(rewriter->off_cpu->attr.clockid) : 0;

	TRY(rewriter__flush(rewriter));
	waits__cut(&rewriter->waits, now, go_on);
	TRY(rewriter__pass_on(rewriter));
	runtime_functions__forget_announced(&rewriter->runtimes.functions);
	return NULL;
}
