// SPDX-License-Identifier: GPL-2.0
/* Gathers a sample's frames from wherever it has them: a callchain, a stack dump, or the LBR. */
#include "util/data/marks.h"
#include "util/session/state.h"

#define FIRST_CONTEXT_MARKER ((u64)PERF_CONTEXT_MAX)

struct stack_builder {
	struct session *session;
	struct maps *user_maps;
	u32_vec *ids;
	size_t max_frames;
};

static struct maps *session__maps_for(struct session *session, u8 cpumode, struct maps *user_maps)
{
	if (cpumode == PERF_RECORD_MISC_KERNEL)
		return session->machine->kernel_maps;
	return cpumode == PERF_RECORD_MISC_USER ? user_maps : NULL;
}

static u32 session__intern_anywhere(struct session *session, struct maps *user_maps, u64 address)
{
	return frames__intern_anywhere(&session->frames, session->machine->kernel_maps, user_maps, address);
}

u32 session__frame_at(struct session *session, struct thread *thread, u64 address)
{
	return session__intern_anywhere(session, thread->maps, address);
}

u32 session__intern_leaf(struct session *session, const struct sample *sample, struct maps *maps)
{
	return frames__intern(&session->frames, session__maps_for(session, sample->cpumode, maps), sample->ip,
			      sample->cpumode, FRAME_EXACT);
}

static u8 context__cpumode(u64 marker)
{
	switch (marker) {
	case PERF_CONTEXT_HV:
		return PERF_RECORD_MISC_HYPERVISOR;
	case PERF_CONTEXT_KERNEL:
		return PERF_RECORD_MISC_KERNEL;
	case PERF_CONTEXT_USER:
		return PERF_RECORD_MISC_USER;
	case PERF_CONTEXT_GUEST_KERNEL:
		return PERF_RECORD_MISC_GUEST_KERNEL;
	case PERF_CONTEXT_GUEST_USER:
		return PERF_RECORD_MISC_GUEST_USER;
	default:
		return PERF_RECORD_MISC_CPUMODE_UNKNOWN;
	}
}

/*
 * Each context starts with the instruction that was interrupted. In user space the rest are return
 * addresses; the kernel's part also has an interrupted one below each interrupt, which nothing marks.
 */
static void builder__add_callchain(struct stack_builder *builder, struct sample_words chain,
				   size_t max_user_frames)
{
	u8 cpumode = PERF_RECORD_MISC_USER;
	struct maps *maps = builder->user_maps;
	enum frame_kind kind = FRAME_EXACT;

	for (u32 i = 0; i < chain.nr && builder->ids->nr < builder->max_frames; i++) {
		u64 address = load_u64(chain.data, i);

		if (address == KERNEL_CONTEXT_USER_DEFERRED)
			return;
		if (address >= FIRST_CONTEXT_MARKER) {
			cpumode = context__cpumode(address);
			maps = session__maps_for(builder->session, cpumode, builder->user_maps);
			kind = FRAME_EXACT;
			continue;
		}
		if (cpumode == PERF_RECORD_MISC_USER && !max_user_frames--)
			return;
		vec__push(builder->ids,
			  frames__intern(&builder->session->frames, maps, address, cpumode, kind));
		kind = cpumode == PERF_RECORD_MISC_USER ? FRAME_RETURN : FRAME_EXACT;
	}
}

/* Even after inject. Such a call chain is as long as --itrace allowed, whatever the frame pointers. */
static bool sample__is_from_trace(const struct sample *sample)
{
	const struct perf_event_attr *attr = &sample->evsel->attr;

	return sample->id >= FIRST_SYNTH_ID && !attr->freq && attr->type == PERF_TYPE_HARDWARE &&
	       attr->config == PERF_COUNT_HW_INSTRUCTIONS;
}

static enum stack_end builder__recorded_end(const struct stack_builder *builder, const struct sample *sample)
{
	size_t kernel_limit = sample->evsel->attr.sample_max_stack ?: PERF_MAX_STACK_DEPTH;

	if (builder->ids->nr == builder->max_frames || sample__is_from_trace(sample))
		return STACK_AT_LIMIT;
	if (evsel__was_unwound(sample->evsel))
		return sample__marked_stack_end(sample) ?: STACK_COMPLETE;
	return builder->ids->nr == kernel_limit ? STACK_AT_KERNEL_LIMIT : STACK_AS_RECORDED;
}

/* In call-stack mode the LBR holds the calls that have not returned yet. */
static void builder__add_lbr(struct stack_builder *builder, const struct sample_branches *calls)
{
	for (u32 i = 0; i < calls->nr && builder->ids->nr < builder->max_frames; i++)
		vec__push(builder->ids, session__intern_anywhere(builder->session, builder->user_maps,
								 sample_branches__entry(calls, i).from));
}

static struct error *builder__add_unwound(struct stack_builder *builder, struct resolved_sample *resolved)
{
	struct session *session = builder->session;
	struct session_state *state = session->state;

	if (!state->unwinder)
		TRY(unwinder__new(session->config->unwind_style, session->arch, &session->frames,
				  &state->unwinder));
	resolved->stack_end = unwinder__walk(state->unwinder, resolved->sample, builder->user_maps,
					     builder->max_frames, builder->ids);
	return NULL;
}

struct error *session__intern_stack(struct session *session, const struct sample_context *context,
				    struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	struct stack_builder builder = {
		.session = session,
		.user_maps = context->maps,
		.ids = &session->state->frame_ids,
		.max_frames = session->config->max_stack ?: UNWIND_MAX_FRAMES,
	};

	builder.ids->nr = 0;
	if (session->arch && evsel__has_user_stack(sample->evsel) && sample->user_regs.values.nr) {
		builder__add_callchain(&builder, sample->callchain, 0);
		TRY(builder__add_unwound(&builder, resolved));
	} else if (evsel__has_lbr_stack(sample->evsel) && sample->branches.nr && sample->callchain.nr) {
		builder__add_callchain(&builder, sample->callchain, 1);
		builder__add_lbr(&builder, &sample->branches);
		resolved->stack_end = STACK_AT_LIMIT;
	} else {
		builder__add_callchain(&builder, sample->callchain, SIZE_MAX);
		builder__add_callchain(&builder, context->user_callchain, SIZE_MAX);
		resolved->stack_end = builder__recorded_end(&builder, sample);
	}

	session->stats.nr_by_stack_end[resolved->stack_end]++;
	resolved->stack = frames__intern_stack(&session->frames, builder.ids->at, builder.ids->nr);
	return NULL;
}
