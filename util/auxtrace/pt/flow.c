// SPDX-License-Identifier: GPL-2.0
#ifdef HAVE_LIBIPT
#include "util/auxtrace/pt/flow.h"

/* Where a walk stops short of the next branch that the trace must decide. */
struct walk_goal {
	u64 ip;	    /* before this instruction */
	u64 target; /* before a direct branch to here */
	bool is_ptwrite;
};

void pt_flow__reset(struct pt_flow *flow)
{
	flow->ip = 0;
	flow->is_beginning = false;
	flow->nr_bits = flow->nr_returns = 0;
}

void pt_flow__fail(struct pt_flow *flow, enum trace_error code)
{
	if (!flow->is_duplicate) {
		synth__error(&flow->context, code, flow->ip);
		flow->context.task->returns.nr = 0;
	}
	flow->awaits_psb |= code == TRACE_MISMATCH;
	pt_flow__reset(flow);
}

/* Every target in an object that is missing fails alike. One error stands for a run of them. */
static void pt_flow__lack_code(struct pt_flow *flow, const struct map *map)
{
	const struct object *object = map ? map->object : NULL;
	struct synth_events *events = flow->context.events;

	if (flow->lacks_code && flow->lacking_object == object) {
		pt_flow__reset(flow);
		return;
	}
	if (object && !events->first_missing)
		events->first_missing = xstrdup(object->name);
	flow->lacks_code = true;
	flow->lacking_object = object;
	pt_flow__fail(flow, TRACE_NO_CODE);
}

static void pt_flow__emit_branch(struct pt_flow *flow, u64 from, u64 to, struct traced traced)
{
	traced.flags |= BRANCH_TAKEN | flow->tx_flag;
	if (!flow->is_duplicate)
		synth__branch(&flow->context, from, to, traced);
}

static void pt_flow__emit_beginning(struct pt_flow *flow)
{
	if (likely(!flow->is_beginning))
		return;
	flow->is_beginning = false;
	pt_flow__emit_branch(flow, 0, flow->ip, (struct traced){ .flags = BRANCH_TRACE_BEGIN });
}

static __noinline void pt_flow__sample(struct pt_flow *flow, const struct block *block, u32 nr,
				       u32 last_flags)
{
	for (u32 i = 0, at = 0; i < nr; at += block->lengths[i++]) {
		struct traced traced = { .flags = flow->tx_flag,
					 .insn = block->bytes + at,
					 .insn_len = block->lengths[i] };

		flow->nr_unsampled++;
		if (++flow->progress < flow->next_due)
			continue;
		traced.flags |= i + 1 == block->nr ? last_flags : 0;
		synth__instruction(&flow->context, flow->ip + at, flow->nr_unsampled, traced);
		flow->nr_unsampled = 0;
		flow->next_due = flow->progress - flow->progress % flow->period + flow->period;
	}
}

/* Counts the first `nr` instructions of the block at flow->ip. */
static void pt_flow__retire(struct pt_flow *flow, const struct block *block, u32 nr, u32 last_flags)
{
	struct synth_context *context = &flow->context;

	/* A CYC packet tells the time of the branch that the next packet decides. */
	context->now.nr_instructions += nr;
	if (context->now.nr_cycles != context->timed.nr_cycles && nr == block->nr && block->end > END_DIRECT)
		context->timed = context->now;
	if (!flow->period || flow->is_duplicate)
		return;
	if (flow->progress + nr >= flow->next_due) {
		pt_flow__sample(flow, block, nr, last_flags);
		return;
	}
	flow->progress += nr;
	flow->nr_unsampled += nr;
}

static u64 pt_flow__direct_target(const struct pt_flow *flow, const struct block *block)
{
	u64 target = flow->ip + block->size + block->displacement;

	return flow->mode == ptem_64bit ? target : (u32)target;
}

static u64 pt_flow__pop_return(struct pt_flow *flow)
{
	if (!flow->nr_returns)
		return 0;
	flow->nr_returns--;
	return flow->returns[--flow->top % RETURN_STACK_SIZE];
}

/* Runs the block at flow->ip, whose last instruction goes to `target`. */
static void pt_flow__take(struct pt_flow *flow, const struct block *block, u64 target, u32 more_flags)
{
	u8 len = block->lengths[block->nr - 1];
	struct traced traced = { .flags = block->flags | more_flags,
				 .insn = block->bytes + block->size - len,
				 .insn_len = len };
	u64 next = flow->ip + block->size;

	/* A call to the next instruction only reads the ip, and the processor does not count it. */
	if (block->flags == (BRANCH_TAKEN | BRANCH_CALL) && (block->end != END_DIRECT || target != next)) {
		flow->returns[flow->top++ % RETURN_STACK_SIZE] = next;
		flow->nr_returns += flow->nr_returns < RETURN_STACK_SIZE;
	}
	pt_flow__retire(flow, block, block->nr, traced.flags);
	pt_flow__emit_branch(flow, next - len, target, traced);
	flow->ip = target;
}

static void pt_flow__fall_through(struct pt_flow *flow, const struct block *block)
{
	pt_flow__retire(flow, block, block->nr, block->flags);
	flow->ip += block->size;
}

/* `ip` lies within the block. */
static void pt_flow__stop_within(struct pt_flow *flow, const struct block *block, u64 ip)
{
	u32 nr = 0, at = 0;

	while (at < ip - flow->ip)
		at += block->lengths[nr++];
	if (at != ip - flow->ip) {
		pt_flow__fail(flow, TRACE_MISMATCH);
		return;
	}
	pt_flow__retire(flow, block, nr, 0);
	flow->ip = ip;
}

static const struct block *pt_flow__block(struct pt_flow *flow)
{
	struct maps *maps = address__is_in_kernel(flow->ip) ?
				    flow->context.events->config.machine->kernel_maps :
				    flow->context.thread->maps;
	const struct map *map = maps__find_again(maps, flow->ip, &flow->last_map);
	const struct block *block = map ? pt_code__block(flow->code, map, flow->ip, flow->mode) : NULL;

	if (unlikely(!block))
		pt_flow__lack_code(flow, map);
	else
		flow->lacks_code = false;
	return block;
}

/*
 * Returns the block at flow->ip that stopped the walk; or NULL, at goal->ip or when the ip has become
 * unknown.
 */
static const struct block *pt_flow__walk(struct pt_flow *flow, const struct walk_goal *goal)
{
	u64 checkpoint = 0;

	pt_flow__emit_beginning(flow);
	for (u64 steps = 1; flow->ip && flow->ip != goal->ip; steps++) {
		const struct block *block = pt_flow__block(flow);

		if (!block)
			break;
		if (goal->ip && goal->ip - flow->ip < block->size) {
			pt_flow__stop_within(flow, block, goal->ip);
			break;
		}
		if (block->end > END_DIRECT || (goal->is_ptwrite && block->writes_trace) ||
		    (block->end == END_DIRECT && pt_flow__direct_target(flow, block) == goal->target))
			return block;

		/* Brent's way to find a cycle: the checkpoint moves at each power of two. */
		if (!(steps & (steps - 1)))
			checkpoint = flow->ip;
		if (block->end == END_DIRECT)
			pt_flow__take(flow, block, pt_flow__direct_target(flow, block), 0);
		else
			pt_flow__fall_through(flow, block);
		if (unlikely(flow->ip == checkpoint && flow->ip != goal->ip))
			pt_flow__fail(flow, TRACE_ENDLESS_LOOP);
	}
	return NULL;
}

/* Stops early at an indirect branch: the processor may hold its target back until a TNT packet is full. */
static void pt_flow__consume_bits(struct pt_flow *flow)
{
	const struct block *block;

	while (flow->nr_bits && (block = pt_flow__walk(flow, &(struct walk_goal){})) &&
	       block->end != END_INDIRECT) {
		bool is_taken = flow->bits & BIT(--flow->nr_bits);

		if (block->end == END_CONDITIONAL && is_taken)
			pt_flow__take(flow, block, pt_flow__direct_target(flow, block), 0);
		else if (block->end == END_CONDITIONAL)
			pt_flow__fall_through(flow, block);
		else if (block->end != END_RETURN || !is_taken)
			pt_flow__fail(flow, TRACE_MISMATCH);
		else if (flow->nr_returns)
			pt_flow__take(flow, block, pt_flow__pop_return(flow), 0);
		else /* the call lay in a part that could not be followed, and has had its error */
			pt_flow__reset(flow);
	}
}

void pt_flow__take_bits(struct pt_flow *flow, u64 bits, u8 nr)
{
	if (flow->nr_bits)
		pt_flow__fail(flow, TRACE_MISMATCH);
	if (!flow->ip) {
		flow->nr_returns = 0;
		return;
	}
	flow->bits = bits;
	flow->nr_bits = nr;
	pt_flow__consume_bits(flow);
}

void pt_flow__begin(struct pt_flow *flow, u64 ip)
{
	flow->ip = flow->awaits_psb ? 0 : ip;
	flow->is_beginning = flow->ip;
	flow->nr_bits = 0;
}

void pt_flow__jump(struct pt_flow *flow, u64 target, enum pt_exec_mode mode)
{
	const struct block *block = pt_flow__walk(flow, &(struct walk_goal){});

	if (block && block->end < END_RETURN) {
		pt_flow__fail(flow, TRACE_MISMATCH);
		block = NULL;
	}
	flow->mode = mode;
	if (!block) {
		pt_flow__begin(flow, target);
		return;
	}
	if (block->end == END_RETURN)
		pt_flow__pop_return(flow);
	pt_flow__take(flow, block, target, 0);
	pt_flow__consume_bits(flow);
}

void pt_flow__end(struct pt_flow *flow, u64 target)
{
	const struct block *block = pt_flow__walk(flow, &(struct walk_goal){ .target = target });

	if (block && block->end == END_RETURN)
		pt_flow__pop_return(flow);
	if (block)
		pt_flow__take(flow, block, target, BRANCH_TRACE_END);
	pt_flow__begin(flow, 0);
}

void pt_flow__reach(struct pt_flow *flow, u64 ip)
{
	if (ip && pt_flow__walk(flow, &(struct walk_goal){ .ip = ip }))
		pt_flow__fail(flow, TRACE_MISMATCH);
	if (!flow->ip)
		pt_flow__begin(flow, ip);
}

void pt_flow__take_async_branch(struct pt_flow *flow, u64 target, u32 flags)
{
	if (flow->ip) {
		pt_flow__emit_beginning(flow);
		pt_flow__emit_branch(flow, flow->ip, target, (struct traced){ .flags = flags });
	}
	flow->ip = flow->awaits_psb || (flags & BRANCH_TRACE_END) ? 0 : target;
}

u64 pt_flow__pass_ptwrite(struct pt_flow *flow)
{
	const struct block *block = pt_flow__walk(flow, &(struct walk_goal){ .is_ptwrite = true });

	if (!block || !block->writes_trace)
		return 0;
	pt_flow__fall_through(flow, block);
	return flow->ip - block->lengths[block->nr - 1];
}
#endif
