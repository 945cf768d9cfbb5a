// SPDX-License-Identifier: GPL-2.0
/* Gathers a sample's frames from wherever it has them: a callchain, a stack dump, or the LBR. */
#include "util/data/marks.h"
#include "util/session/state.h"
#include "util/symbol/runtime-function.h"
#include "util/unwind/leaf-caller.h"

#define FIRST_CONTEXT_MARKER ((u64)PERF_CONTEXT_MAX)

struct stack_builder {
	const struct resolved_sample *resolved;
	u32_vec *ids;
	size_t first, end; /* of this stack's room in `ids` */
};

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
	const struct task_view *task = builder->resolved->task;
	const struct maps *maps = task->maps;
	enum frame_kind kind = FRAME_EXACT;

	for (u32 i = 0; i < chain.nr && builder->ids->nr < builder->end; i++) {
		u64 address = load_u64(chain.data, i);

		if (address == KERNEL_CONTEXT_USER_DEFERRED)
			return;
		if (address >= FIRST_CONTEXT_MARKER) {
			cpumode = context__cpumode(address);
			maps = task_view__maps_for(task, cpumode);
			kind = FRAME_EXACT;
			continue;
		}
		if (cpumode == PERF_RECORD_MISC_USER && !max_user_frames--)
			return;
		vec__push(builder->ids,
			  frames__intern(builder->resolved->frames, maps, address, cpumode, kind));
		kind = cpumode == PERF_RECORD_MISC_USER ? FRAME_RETURN : FRAME_EXACT;
	}
}

/* Reads the callchain of a sample with MISC_HAS_RUNTIME. Set `chain` and `folds`, and leave the rest zero. */
struct runtime_chain {
	struct sample_words chain;
	bool folds;
	u32 next;
	u8 cpumode;
	bool is_folding;
};

static u32 runtime_chain__next(struct runtime_chain *in, const struct resolved_sample *resolved)
{
	for (u32 nr_markers = 0; in->next < in->chain.nr;) {
		u64 address = load_u64(in->chain.data, in->next++);
		bool is_native = !address__is_runtime_line(address);

		if (address >= FIRST_CONTEXT_MARKER) {
			in->cpumode = context__cpumode(address);
			nr_markers += in->cpumode == PERF_RECORD_MISC_USER;
			continue;
		}
		in->is_folding ^= nr_markers >= 2;
		if (!is_native || !in->is_folding || !in->folds)
			return frames__intern(
				resolved->frames, task_view__maps_for(resolved->task, in->cpumode), address,
				in->cpumode,
				is_native && in->cpumode == PERF_RECORD_MISC_USER && nr_markers % 2 == 0 ?
					FRAME_RETURN :
					FRAME_EXACT);
		nr_markers = 0;
	}
	return NO_FRAME;
}

static struct runtime_chain worker__runtime_chain(const struct worker *worker, const struct sample *sample)
{
	const struct session *session = worker->session;

	return (struct runtime_chain){ .chain = sample->callchain,
				       .folds = !session->config->all_frames &&
						!session->state->tool->never_folds };
}

void worker__fold_leaf(const struct worker *worker, const struct batch_item *item,
		       struct resolved_sample *resolved)
{
	struct runtime_chain in = worker__runtime_chain(worker, &item->sample);
	u32 first;

	if (!evsel__was_unwound(item->sampled) || in.chain.nr < 2 || !in.folds ||
	    item->sample.cpumode != PERF_RECORD_MISC_USER)
		return;
	first = runtime_chain__next(&in, resolved);
	if (first != NO_FRAME &&
	    frames__frame(resolved->frames, first)->address != load_u64(in.chain.data, 1))
		resolved->leaf = first;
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

	if (builder->ids->nr == builder->end || sample__is_from_trace(sample))
		return STACK_AT_LIMIT;
	if (evsel__was_unwound(sample->evsel))
		return sample__marked_stack_end(sample) ?: STACK_COMPLETE;
	return builder->ids->nr - builder->first == kernel_limit ? STACK_AT_KERNEL_LIMIT : STACK_AS_RECORDED;
}

/* In call-stack mode the LBR holds the calls that have not returned yet. */
static void builder__add_lbr(struct stack_builder *builder, const struct sample_branches *calls)
{
	for (u32 i = 0; i < calls->nr && builder->ids->nr < builder->end; i++)
		vec__push(builder->ids, resolved_sample__frame_at(builder->resolved,
								  sample_branches__entry(calls, i).from));
}

struct error *worker__gather_chain(struct worker *worker, const struct batch_item *item, u32_vec *chains,
				   struct resolved_sample *resolved)
{
	const struct session *session = worker->session;
	struct sample room;
	const struct sample *sample = batch_item__as_sampled(item, &room);
	struct stack_builder builder = {
		.resolved = resolved,
		.ids = chains,
		.first = chains->nr,
		.end = chains->nr + (session->config->max_stack ?: UNWIND_MAX_FRAMES),
	};

	if (session->arch && evsel__has_user_stack(sample->evsel) && sample->user_regs.values.nr) {
		builder__add_callchain(&builder, sample->callchain, 0);
		TRY(worker__unwind(worker, resolved, builder.end, NULL, chains, &resolved->stack_end));
		resolved->is_inferred = worker__has_inferred(worker);
	} else if (evsel__has_lbr_stack(sample->evsel) && sample->branches.nr && sample->callchain.nr) {
		struct sample_branches calls =
			session->config->stitches_lbr ?
				lbr_stitcher__extend(&session->state->stitcher, sample) :
				sample->branches;

		builder__add_callchain(&builder, sample->callchain, 1);
		builder__add_lbr(&builder, &calls);
		resolved->stack_end = STACK_AT_LIMIT;
	} else if (sample__has_mark(sample, MISC_HAS_RUNTIME)) {
		struct runtime_chain in = worker__runtime_chain(worker, sample);

		for (u32 id; chains->nr < builder.end && (id = runtime_chain__next(&in, resolved));)
			vec__push(chains, id);
		resolved->stack_end = builder__recorded_end(&builder, sample);
	} else {
		builder__add_callchain(&builder, sample->callchain, SIZE_MAX);
		builder__add_callchain(&builder, item->user_callchain.words, SIZE_MAX);
		resolved->stack_end = builder__recorded_end(&builder, sample);
		if (unlikely(sample__may_lack_leaf_caller(sample, session->arch))) {
			TRY(worker__make_unwinder(worker));
			unwinder__add_leaf_caller(worker->unwinder, sample, resolved->task->maps,
						  builder.first, builder.end, chains);
		}
	}

	resolved->is_inferred |= sample__has_mark(sample, MISC_CALLER_INFERRED);
	resolved->chain_length = chains->nr - builder.first;
	resolved->chain = resolved->chain_length ? chains->at + builder.first : NULL;
	return NULL;
}
