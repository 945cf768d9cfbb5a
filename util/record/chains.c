// SPDX-License-Identifier: GPL-2.0
#include "util/record/chains.h"

/* Each new process brings new frames, which keep its mappings alive. At this many, we start afresh. */
#define MAX_FRAMES_KEPT (256 * 1024)

static void chains__forget(struct chains *chains)
{
	if (!chains->unwinder)
		return;
	unwinder__delete(take(chains->unwinder));
	frames__exit(&chains->frames);
}

static struct error *chains__get_ready(struct chains *chains)
{
	if (chains->unwinder && chains->frames.frames.nr < MAX_FRAMES_KEPT)
		return NULL;
	chains__forget(chains);
	TRY(unwinder__new(UNWIND_LIBDW, arch__of_host(), &chains->frames, &chains->unwinder));
	frames__init(&chains->frames);
	return NULL;
}

struct error *chains__unwind(struct chains *chains, struct sample *sample, struct maps *maps, size_t room,
			     enum stack_end *end)
{
	size_t limit = sample->callchain.nr + room / sizeof(u64);
	u64_vec *chain = &chains->chain;

	/* A kernel thread has no user part. */
	*end = STACK_COMPLETE;
	if (!sample->user_regs.values.nr)
		return NULL;

	TRY(chains__get_ready(chains));
	chains->ids.nr = chain->nr = 0;
	*end = unwinder__walk(chains->unwinder, sample, maps,
			      sample->evsel->attr.sample_max_stack ?: UNWIND_MAX_FRAMES, &chains->ids);

	for (u32 i = 0; i < sample->callchain.nr; i++)
		vec__push(chain, load_u64(sample->callchain.data, i));
	vec__for_each(id, &chains->ids) {
		const struct frame *frame = frames__frame(&chains->frames, *id);

		if (chain->nr + 2 > limit) {
			*end = STACK_DUMP_TOO_SHORT;
			break;
		}
		if (frame->kind == FRAME_EXACT)
			vec__push(chain, PERF_CONTEXT_USER);
		vec__push(chain, frame->address);
	}
	sample->callchain = (struct sample_words){ (const u8 *)chain->at, chain->nr };
	return NULL;
}

void chains__exit(struct chains *chains)
{
	chains__forget(chains);
	vec__exit(&chains->ids);
	vec__exit(&chains->chain);
}
