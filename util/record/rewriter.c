// SPDX-License-Identifier: GPL-2.0
#include "util/record/rewriter.h"

#include "lib/clock.h"
#include "util/data/marks.h"
#include "util/record/chains.h"
#include "util/record/relay.h"
#include "util/record/sampling.h"
#include "util/record/waits.h"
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
	struct relay relay;

	/* These belong to the relay's thread. */
	struct session_config session_config;
	struct session *session;
	struct tool tool;
	struct waits waits;
	struct chains chains;
	struct outbuf out;
	u64 last_pass;
	bool round_has_records;
	struct {
		const u8 *data;
		u64 time;
	} last_sample;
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

/* The kernel sets the whole room for a dump aside, and usually fills a small part. A gap stays visible. */
static void rewriter__append_trimmed(struct rewriter *rewriter, const struct record *rec,
				     const struct sample *sample)
{
	u64 room = min(ALIGN_UP(sample->user_stack.size + 1, sizeof(u64)), sample->user_stack_room);
	size_t dump_start = sample->user_stack.data - rec->data,
	       dump_end = dump_start + sample->user_stack_room;
	struct perf_event_header header = { rec->type, rec->misc,
					    rec->size - (sample->user_stack_room - room) };
	u8 *copy = relay__append(&rewriter->relay, header.size);

	memcpy(copy, rec->data, dump_start + room);
	memcpy(copy + dump_start + room, rec->data + dump_end, rec->size - dump_end);
	memcpy(copy, &header, sizeof(header));
	memcpy(copy + dump_start - sizeof(room), &room, sizeof(room));
}

static struct error *rewriter__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct rewriter *rewriter = container_of(sink, struct rewriter, sink);
	struct record rec = {};

	for (size_t at = 0; at < size; at += rec.size) {
		struct evsel *evsel;
		struct sample sample;

		rec = record__at((const u8 *)records + at);
		evsel = rec.type == PERF_RECORD_SAMPLE ? evlist__event_of(rewriter->config.evlist, &rec) :
							 NULL;
		if (evsel && evsel__is_auto(evsel) && !error__discard(sample__parse(&sample, &rec, evsel)) &&
		    sample.user_stack_room)
			rewriter__append_trimmed(rewriter, &rec, &sample);
		else
			memcpy(relay__append(&rewriter->relay, rec.size), rec.data, rec.size);
	}
	return rec.type == USER_RECORD_FINISHED_ROUND ? relay__send(&rewriter->relay) : NULL;
}

static struct error *rewriter__pass_on(struct rewriter *rewriter)
{
	struct record_sink *next = rewriter->config.next;
	size_t size = rewriter->out.len;

	rewriter->out.len = 0;
	return size ? next->deliver(next, rewriter->out.data, size) : NULL;
}

static struct error *rewriter__unwind(struct rewriter *rewriter, const struct resolved_sample *resolved,
				      struct sample *sample)
{
	size_t room = RECORD_MAX_SIZE - (resolved->record->size - sample->user_stack_room);
	enum stack_end end;

	TRY(chains__unwind(&rewriter->chains, sample, resolved->task->maps, room, &end));

	/* What a peek lacks is a register, and no larger dump would help. */
	if (end == STACK_DUMP_TOO_SHORT && sample->evsel == rewriter->off_cpu && sample__is_peek(sample))
		end = STACK_BAD_FRAME;
	sample->misc |= end << MISC_STACK_END_SHIFT | (sample__dump_has_gap(sample) ? MISC_DUMP_HAS_GAP : 0);
	return NULL;
}

/* Where events are per CPU, a task's last switches come after its EXIT record. */
static bool rewriter__has_exited(const struct rewriter *rewriter, s32 tid)
{
	const struct thread *thread = machine__find_thread(rewriter->session->machine, tid);

	return thread && thread->has_exited;
}

static struct error *rewriter__take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct rewriter *rewriter = container_of(tool, struct rewriter, tool);
	const struct record *rec = resolved->record;
	struct sample sample = *resolved->sample;
	bool is_auto;

	/* A record that reads counters comes once for each of them, with that counter's event and period. */
	if (sample.read.nr) {
		if (rec->data == rewriter->last_sample.data && sample.time == rewriter->last_sample.time)
			return NULL;
		rewriter->last_sample.data = rec->data;
		rewriter->last_sample.time = sample.time;
		TRY(sample__parse(&sample, rec, evlist__event_of(rewriter->config.evlist, rec)));
	}

	is_auto = evsel__is_auto(sample.evsel);
	if (is_auto)
		TRY(rewriter__unwind(rewriter, resolved, &sample));
	if (sample.evsel == rewriter->off_cpu) {
		if (!rewriter__has_exited(rewriter, sample.tid))
			waits__note_sample(&rewriter->waits, &sample);
	} else if (is_auto) {
		sample.evsel = evlist__at(&rewriter->stored, sample.evsel->index);
		sample__put_record(&sample, &rewriter->out);
	} else {
		outbuf__write(&rewriter->out, rec->data, rec->size);
	}
	return rewriter->out.len < BATCH_SIZE ? NULL : rewriter__pass_on(rewriter);
}

/* An empty round may be the last for a long time. */
static struct error *rewriter__end_round(struct rewriter *rewriter, const struct record *marker)
{
	bool was_empty = !rewriter->round_has_records;
	u64 now = clock__now();

	rewriter->round_has_records = false;
	if (!rewriter->out.len || (!was_empty && now - rewriter->last_pass < BATCH_NSEC))
		return NULL;
	rewriter->last_pass = now;
	outbuf__write(&rewriter->out, marker->data, marker->size);
	return rewriter__pass_on(rewriter);
}

static struct error *rewriter__take_record(struct tool *tool, const struct record *rec,
					   const struct sample *id)
{
	struct rewriter *rewriter = container_of(tool, struct rewriter, tool);
	struct switch_record change;
	struct task_record task;

	if ((rec->type == PERF_RECORD_SWITCH || rec->type == PERF_RECORD_SWITCH_CPU_WIDE) &&
	    id->evsel == rewriter->off_cpu) {
		TRY(switch_record__parse(&change, rec));
		if (!rewriter__has_exited(rewriter, id->tid))
			waits__note_switch(&rewriter->waits, &change, id);
		return NULL;
	}
	if (rec->type == PERF_RECORD_EXIT && !error__discard(task_record__parse(&task, rec)))
		waits__note_exit(&rewriter->waits, task.tid);
	if (rec->type == USER_RECORD_FINISHED_ROUND)
		return rewriter__end_round(rewriter, rec);
	outbuf__write(&rewriter->out, rec->data, rec->size);
	return NULL;
}

static struct error *rewriter__consume(struct relay *relay, const struct record *rec)
{
	struct rewriter *rewriter = container_of(relay, struct rewriter, relay);

	rewriter->round_has_records |= rec->type != USER_RECORD_FINISHED_ROUND;
	return session__feed(rewriter->session, rec);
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
		.off_cpu = evlist__off_cpu_event(config->evlist),
		.sink.deliver = rewriter__deliver,
		.relay.consume = rewriter__consume,
		.tool = { .record = rewriter__take_record,
			  .sample = rewriter__take_sample,
			  .ignores_leaf = true },
		.waits.out = &self->out,
	};
	rewriter__describe_events(self);
	if (self->off_cpu)
		self->waits.evsel = evlist__at(&self->stored, self->off_cpu->index);

	/* No log: the marks let a reader say why stacks end early, once it knows how many do. */
	err = session__new_live(&self->session_config, config->evlist, NULL, &self->session);
	err = err ?: session__begin(self->session, &self->tool);
	err = err ?: relay__start(&self->relay);
	if (err)
		rewriter__delete(take(self));
	*rewriter = self;
	return err;
}

void rewriter__stop(struct rewriter *rewriter)
{
	relay__exit(&rewriter->relay);
}

void rewriter__delete(struct rewriter *rewriter)
{
	if (!rewriter)
		return;
	rewriter__stop(rewriter);
	session__put(rewriter->session);
	waits__exit(&rewriter->waits);
	chains__exit(&rewriter->chains);
	outbuf__exit(&rewriter->out);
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

struct error *rewriter__flush(struct rewriter *rewriter)
{
	TRY(relay__sync(&rewriter->relay));
	TRY(session__flush(rewriter->session));
	return rewriter__pass_on(rewriter);
}

struct error *rewriter__cut_waits(struct rewriter *rewriter, bool go_on)
{
	u64 now = rewriter->off_cpu ? clock__nsec(rewriter->off_cpu->attr.clockid) : 0;

	TRY(rewriter__flush(rewriter));
	waits__cut(&rewriter->waits, now, go_on);
	return rewriter__pass_on(rewriter);
}
