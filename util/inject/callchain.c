// SPDX-License-Identifier: GPL-2.0
/* --convert-callchain: replaces each sample's registers and stack dump by the callchain unwound from them. */
#include "lib/text.h"
#include "util/data/marks.h"
#include "util/inject/pass.h"

struct callchain_pass {
	struct inject_pass pass;
	u64 nr_taken, nr_written, nr_cut;
	u64_vec last_written; /* by event, the number of its latest sample */
	u64_vec chain;
};

#define to_callchain_pass(pass_) container_of(pass_, struct callchain_pass, pass)

/* The size of the dumps stays, as the sign that evsel__was_unwound() looks for. */
static void callchain__edit_event(struct inject_pass *pass __maybe_unused, struct evsel *evsel)
{
	struct perf_event_attr *attr = &evsel->attr;

	if (!evsel__has_user_stack(evsel))
		return;
	attr->sample_type &= ~(u64)(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr->sample_regs_user = 0;
	attr->exclude_callchain_user = false;
}

static bool callchain__intercept(struct inject_pass *pass, const struct record *rec,
				 const struct sample *sample)
{
	bool is_ours = rec->type == PERF_RECORD_SAMPLE && sample && evsel__has_user_stack(sample->evsel);

	to_callchain_pass(pass)->nr_taken += is_ours;
	return is_ours;
}

static u64 cpumode__context(u8 cpumode)
{
	static const u64 markers[PERF_RECORD_MISC_CPUMODE_MASK + 1] = {
		[PERF_RECORD_MISC_KERNEL] = PERF_CONTEXT_KERNEL,
		[PERF_RECORD_MISC_USER] = PERF_CONTEXT_USER,
		[PERF_RECORD_MISC_HYPERVISOR] = PERF_CONTEXT_HV,
		[PERF_RECORD_MISC_GUEST_KERNEL] = PERF_CONTEXT_GUEST_KERNEL,
		[PERF_RECORD_MISC_GUEST_USER] = PERF_CONTEXT_GUEST_USER,
	};

	return markers[cpumode] ?: (u64)PERF_CONTEXT_GUEST;
}

/* A marker goes before each address that is no return address, so also where a signal interrupted. */
static void chain__fill(u64_vec *chain, const struct frames *frames, u32 stack, size_t max_words)
{
	chain->nr = 0;
	stack__for_each_frame(id, frames, stack) {
		const struct frame *frame = frames__frame(frames, id);
		bool is_marked = frame->kind == FRAME_EXACT || !chain->nr;

		if (chain->nr + is_marked >= max_words)
			return;
		if (is_marked)
			vec__push(chain, cpumode__context(frame->cpumode));
		vec__push(chain, frame->address);
	}
}

static void callchain__sample(struct inject_pass *pass, const struct resolved_sample *resolved)
{
	struct callchain_pass *self = to_callchain_pass(pass);
	struct session *session = pass->inject->session;
	struct inject_output *output = &pass->inject->output;
	struct evsel *evsel = evlist__event_of(session->evlist, resolved->record);
	u64 number = session__event_stats(session, evsel)->nr_samples;
	u64 *last_written = vec__slot(&self->last_written, evsel->index);
	size_t start = output->records.len, room;
	struct sample sample;

	/* A group read is delivered once for each member, and as that member's. */
	if (!evsel__has_user_stack(evsel) || *last_written == number ||
	    error__discard(sample__parse(&sample, resolved->record, evsel)))
		return;
	*last_written = number;

	sample.evsel = evlist__at(&output->evlist, evsel->index);
	sample.misc = (sample.misc & ~MISC_STACK_END_MASK) | resolved->stack_end << MISC_STACK_END_SHIFT;
	sample.misc |= resolved->is_inferred ? MISC_CALLER_INFERRED : 0;
	sample.callchain = (struct sample_words){};
	sample__put_record(&sample, &output->records);
	room = RECORD_MAX_SIZE - (output->records.len - start);
	output->records.len = start;

	chain__fill(&self->chain, &session->frames, resolved->stack, room / sizeof(u64));
	sample.callchain = (struct sample_words){ (const u8 *)self->chain.at, self->chain.nr };
	sample__put_record(&sample, &output->records);
	self->nr_written++;
	self->nr_cut += resolved->stack_end == STACK_NO_OBJECT;
}

static void callchain__finish(struct inject_pass *pass)
{
	const struct callchain_pass *self = to_callchain_pass(pass);
	const struct session *session = pass->inject->session;
	u64 nr_cut = self->nr_cut, nr_idle = self->nr_taken - self->nr_written;

	if (nr_cut)
		log__error(session->log, LOG_LEVEL_WARNING,
			   error__hint(
				   error__new("%" PRIu64 " of %" PRIu64
					      " stacks end at an object that is not to be had",
					      nr_cut, self->nr_written),
				   "Keep the input: the output no longer has what it takes to unwind them."));
	if (nr_idle)
		log__warning(session->log,
			     "left out %" PRIu64 " sample%s in which no counter of the group had moved",
			     nr_idle, text__plural(nr_idle));
}

static void callchain__delete(struct inject_pass *pass)
{
	struct callchain_pass *self = to_callchain_pass(pass);

	vec__exit(&self->last_written);
	vec__exit(&self->chain);
	free(self);
}

static struct error *session__check_stack_dumps(const struct session *session)
{
	bool has_dumps = false;

	evlist__for_each(evsel, session->evlist)
		has_dumps |= evsel__has_user_stack(evsel);
	if (!has_dumps)
		return error__hint(error__new("%s has no stack dumps", reader__name(session->reader)),
				   "Record with --call-graph dwarf.");
	return session->arch ? NULL :
			       error__new("the stacks of the recording's architecture cannot be unwound");
}

struct error *inject_pass__new_callchain(struct inject *inject, struct inject_pass **pass)
{
	if (!inject->config->convert_callchain)
		return NULL;
	TRY(error__prefix(session__check_stack_dumps(inject->session), "--convert-callchain"));
	*pass = &xnew(struct callchain_pass)->pass;
	**pass = (struct inject_pass){
		.wants_stacks = true,
		.edit_event = callchain__edit_event,
		.intercept = callchain__intercept,
		.sample = callchain__sample,
		.finish = callchain__finish,
		.delete = callchain__delete,
	};
	return NULL;
}
