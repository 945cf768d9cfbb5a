// SPDX-License-Identifier: GPL-2.0
#include "util/scripting/call-stack.h"

#include "util/auxtrace/auxtrace.h"

static struct traced_call *call_stack__push(struct call_stack *stack, struct code_place place,
					    const struct traced_branch *branch, u32 flags,
					    struct call_tables *tables)
{
	u64 parent_path = stack->calls.nr ? vec__last(&stack->calls).path :
					    tables->path(tables, 0, (struct code_place){});

	vec__push(&stack->calls, (struct traced_call){
					 .path = tables->path(tables, parent_path, place),
					 .parent_path = parent_path,
					 .symbol = place.symbol,
					 .call_time = branch->time,
					 .call_sample = branch->id,
					 .work = stack->work,
					 .flags = flags,
				 });
	return &vec__last(&stack->calls);
}

/* `sample` is the row of the return, or 0 if none was seen. */
static void call_stack__pop(struct call_stack *stack, u64 sample, struct call_tables *tables)
{
	struct traced_call call = stack->calls.at[--stack->calls.nr];

	call.id = call.id ?: ++tables->nr_calls;
	if (stack->calls.nr) {
		struct traced_call *parent = &vec__last(&stack->calls);

		call.parent_id = parent->id = parent->id ?: ++tables->nr_calls;
	}
	call.return_time = stack->last_time;
	call.return_sample = sample;
	call.work.nr_branches = stack->work.nr_branches - call.work.nr_branches;
	call.work.nr_instructions = stack->work.nr_instructions - call.work.nr_instructions;
	call.work.nr_cycles = stack->work.nr_cycles - call.work.nr_cycles;
	if (!sample)
		call.flags |= RETURN_WAS_UNSEEN;
	tables->add(tables, &call, stack->owner);
}

void call_stack__flush(struct call_stack *stack, struct call_tables *tables)
{
	while (stack->calls.nr)
		call_stack__pop(stack, 0, tables);
}

/* How many calls are left after the return, or -1 if it belongs to none that was seen. */
static ssize_t call_stack__match(const struct call_stack *stack, const struct traced_branch *branch)
{
	for (size_t depth = stack->calls.nr; depth--;) {
		const struct traced_call *call = &stack->calls.at[depth];

		if (!(call->flags & CALL_WAS_UNSEEN) && call->return_address == branch->to.address)
			return (ssize_t)depth;
	}
	return -1;
}

static void call_stack__return(struct call_stack *stack, const struct traced_branch *branch,
			       struct call_tables *tables)
{
	ssize_t depth = call_stack__match(stack, branch);

	if (depth >= 0) {
		/* Those above it were left by a longjmp or an exception. */
		while ((ssize_t)stack->calls.nr > depth + 1)
			call_stack__pop(stack, 0, tables);
	} else if (vec__last(&stack->calls).symbol != branch->from.symbol) {
		call_stack__push(stack, branch->from, branch, CALL_WAS_UNSEEN, tables);
	}
	call_stack__pop(stack, branch->id, tables);
	if (!stack->calls.nr && branch->to.address)
		call_stack__push(stack, branch->to, branch, CALL_WAS_UNSEEN, tables);
}

void call_stack__take(struct call_stack *stack, const struct traced_branch *branch,
		      struct call_tables *tables)
{
	u64 next_address = branch->from.address + (branch->flags & BRANCH_ASYNC ? 0 : branch->size);

	stack->last_time = branch->time;
	if (!stack->calls.nr)
		call_stack__push(stack, branch->from.address ? branch->from : branch->to, branch,
				 CALL_WAS_UNSEEN, tables);
	stack->work.nr_branches++;
	stack->work.nr_instructions += branch->nr_instructions;
	stack->work.nr_cycles += branch->nr_cycles;

	if (branch->flags & BRANCH_TRACE_BEGIN) {
		if (vec__last(&stack->calls).is_gap)
			call_stack__pop(stack, branch->id, tables);
	} else if ((branch->flags & BRANCH_TRACE_END) && !(branch->flags & (BRANCH_CALL | BRANCH_RETURN))) {
		call_stack__push(stack, (struct code_place){}, branch, 0, tables)->is_gap = true;
	} else if ((branch->flags & BRANCH_CALL) && branch->to.address) {
		struct traced_call *call = call_stack__push(stack, branch->to, branch, 0, tables);

		call->return_address = next_address;
		call->is_gap = branch->flags & BRANCH_TRACE_END;
	} else if (branch->flags & BRANCH_RETURN) {
		call_stack__return(stack, branch, tables);
	}
}
