// SPDX-License-Identifier: GPL-2.0
#include "util/record/chains.h"

#include <sys/uio.h>
#include <unistd.h>

#include "util/data/marks.h"
#include "util/unwind/state.h"

#define MAX_PAGES_IN_DUMP 17

/*
 * The kernel cannot copy past a page that the thread has never touched, as within a large local buffer. Once
 * we have read such a page it is mapped, to the shared page of zeros, and later dumps are whole.
 */
static void close_gap(const struct sample *sample)
{
	struct iovec pages[MAX_PAGES_IN_DUMP];
	struct unwind_state state;
	u8 bytes[MAX_PAGES_IN_DUMP];
	size_t nr = 0;

	/* In the kernel, an empty dump may mean that the stack is gone, as during an exec. */
	if ((!sample->user_stack.size && sample->cpumode != PERF_RECORD_MISC_USER) ||
	    !unwind_state__init(&state, arch__of_host(), sample))
		return;
	for (u64 at = state.dump_start + sample->user_stack.size;
	     at < state.dump_start + sample->evsel->attr.sample_stack_user && nr < ARRAY_SIZE(pages);
	     at = ALIGN_UP(at + 1, getpagesize()))
		pages[nr++] = (struct iovec){ (void *)(uintptr_t)at, 1 };
	process_vm_readv(sample->tid, &(struct iovec){ bytes, nr }, 1, pages, nr, 0);
}

struct error *chain_builder__unwind(struct chain_builder *builder, struct runtimes *runtimes,
				    struct worker *worker, const struct resolved_sample *resolved,
				    struct sample *sample, enum stack_end *end)
{
	size_t room = RECORD_MAX_SIZE - (resolved->record->size - sample->user_stack_room);
	size_t limit = sample->callchain.nr + room / sizeof(u64);
	u64_vec *chain = &builder->chain;
	struct unwind_guide *guide;
	struct error *err;

	/* A kernel thread has no user part. */
	*end = STACK_COMPLETE;
	if (!sample->user_regs.values.nr)
		return NULL;

	builder->frame_ids.nr = chain->nr = 0;
	guide = runtimes__begin_stack(runtimes, &builder->runtime, resolved->task, sample);
	err = worker__unwind(worker, resolved, sample->evsel->attr.sample_max_stack ?: UNWIND_MAX_FRAMES,
			     guide, &builder->frame_ids, end);
	if (guide)
		runtime_stack__end(&builder->runtime, *end);
	TRY(err);
	if (*end == STACK_DUMP_TOO_SHORT && sample__dump_has_gap(sample))
		close_gap(sample);

	for (u32 i = 0, nr_in_kernel = sample__first_user_entry(sample); i < nr_in_kernel; i++)
		vec__push(chain, load_u64(sample->callchain.data, i));
	if (!runtime_stack__write(&builder->runtime, resolved->frames, &builder->frame_ids, limit, chain))
		*end = STACK_DUMP_TOO_SHORT;
	sample->misc |= builder->runtime.marks | (worker__has_inferred(worker) ? MISC_CALLER_INFERRED : 0);
	sample->callchain = (struct sample_words){ (const u8 *)chain->at, chain->nr };
	return NULL;
}

void chain_builder__exit(struct chain_builder *builder)
{
	vec__exit(&builder->frame_ids);
	runtime_stack__exit(&builder->runtime);
	vec__exit(&builder->chain);
}
