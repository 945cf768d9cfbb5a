// SPDX-License-Identifier: GPL-2.0
#include "util/hist/branch-keys.h"

#include "lib/text.h"
#include "util/hist/sort-keys.h"

static u64 frame_key__index(const char *name)
{
	u64 index = 0;

	while (!text__equals(sort_keys[index].name, name))
		index++;
	return index;
}

static u64 target_of(struct column_state *state, const struct column *column,
		     const struct resolved_sample *resolved __maybe_unused)
{
	struct branch_targets *targets = &state->targets;
	u32 frame = hist_frames__expand(&state->hist_frames, state->branch.target).own;
	u64 key[] = { column->base_index,
		      column->of_frame(&state->hist_frames, hist_frames__at(&state->hist_frames, frame)) };
	u32 id = tuples__id(&targets->keys, key);

	if (id == targets->hist_frames.nr)
		vec__push(&targets->hist_frames, frame);
	return id;
}

/* The cell as the key of frames would have it. */
static const struct column *cell__of_target(const struct cell *cell, struct cell *target)
{
	const struct branch_targets *targets = &cell->state->targets;

	*target = *cell;
	target->frame = hist_frames__at(&cell->state->hist_frames, targets->hist_frames.at[cell->value]);
	target->value = tuples__value(&targets->keys, cell->value, 1);
	return &sort_keys[tuples__value(&targets->keys, cell->value, 0)];
}

static void print_target(const struct cell *cell, struct outbuf *out)
{
	struct cell target;

	cell__of_target(cell, &target)->print(&target, out);
}

static int compare_targets(const struct cell *a, const struct cell *b)
{
	struct cell first, second;

	cell__of_target(a, &first);
	return cell__of_target(b, &second)->compare(&first, &second);
}

void branch_key__complete(struct column *column)
{
	const struct column *base;

	if (!column->base)
		return;
	column->base_index = frame_key__index(column->base);
	base = &sort_keys[column->base_index];
	column->of_frame = base->of_frame;
	column->needs_lines = base->needs_lines;
	column->print = column->print ?: base->print;
	column->compare = column->compare ?: base->compare;
}

#define BRANCH_KEY(name, expression)                                                            \
	static u64 name(struct column_state *state, const struct column *column __maybe_unused, \
			const struct resolved_sample *resolved __maybe_unused)                  \
	{                                                                                       \
		const struct perf_branch_entry *branch = &state->branch.entry;                  \
                                                                                                \
		return (uintptr_t)(expression);                                                 \
	}

BRANCH_KEY(mispredict_of, branch->mispred ? "Y" : branch->predicted ? "N" : "N/A")
BRANCH_KEY(abort_of, branch->abort ? "A" : ".")
BRANCH_KEY(transaction_of, branch->in_tx ? "T" : ".")
BRANCH_KEY(cycles_of, branch->cycles)

static void print_cycles(const struct cell *cell, struct outbuf *out)
{
	if (cell->value)
		outbuf__unsigned(out, cell->value, 0);
	else
		outbuf__putc(out, '-');
}

static u64 site_of(struct hist_frames *table, const struct hist_frame *frame)
{
	return hist_frames__instruction(table, frame);
}

static struct branch_site cell__site(const struct cell *cell)
{
	return branch_stats__site(&cell->state->branch_stats, cell->frame->object, cell->frame->offset);
}

static void print_predicted(const struct cell *cell, struct outbuf *out)
{
	struct branch_site site = cell__site(cell);
	double percent = branch_site__percent_predicted(&site);

	if (percent < 0)
		outbuf__putc(out, '-');
	else
		outbuf__printf(out, "%.1f%%", percent);
}

static void print_aborts(const struct cell *cell, struct outbuf *out)
{
	outbuf__unsigned(out, cell__site(cell).nr_aborted, 0);
}

static void print_mean_cycles(const struct cell *cell, struct outbuf *out)
{
	struct branch_site site = cell__site(cell);

	print_cycles(&(struct cell){ .value = site.cycles / (site.nr_timed ?: 1) }, out);
}

static void print_no_ipc(const struct cell *cell __maybe_unused, struct outbuf *out)
{
	outbuf__puts(out, "-      -");
}

static void print_ipc(const struct cell *cell, struct outbuf *out)
{
	const struct hist_config *config = cell->state->config;
	const struct hist_frame *frame = cell->frame;

	if (!frame->symbol || !config->print_ipc ||
	    !config->print_ipc(frame->object, frame->symbol, &cell->state->branch_stats, out))
		print_no_ipc(cell, out);
}

/* Less than the header's, which spares each function a second disassembly. */
static int ipc_width(const struct cell *cell __maybe_unused)
{
	return 0;
}

#define OF_SOURCE(name_, header_, base_)                                                    \
	{                                                                                   \
		.name = (name_), .header = (header_), .kind = KEY_OF_FRAME, .base = (base_) \
	}
#define OF_BRANCH(name_, header_, fn) \
	.name = (name_), .header = (header_), .kind = KEY_OF_SAMPLE, .of_sample = (fn)
#define OF_TARGET(name_, header_, base_)                                                      \
	{                                                                                     \
		OF_BRANCH(name_, header_, target_of), .base = (base_), .print = print_target, \
						      .compare = compare_targets              \
	}

const struct column branch_keys[] = {
	OF_SOURCE("dso_from", "Source Shared Object", "dso"),
	OF_TARGET("dso_to", "Target Shared Object", "dso"),
	OF_SOURCE("symbol_from", "Source Symbol", "symbol"),
	OF_TARGET("symbol_to", "Target Symbol", "symbol"),
	OF_SOURCE("srcline_from", "From Source:Line", "srcline"),
	OF_TARGET("srcline_to", "To Source:Line", "srcline"),
	OF_SOURCE("addr_from", "Source Address", "symoff"),
	OF_TARGET("addr_to", "Target Address", "symoff"),
	{ OF_BRANCH("mispredict", "Branch Mispredicted", mispredict_of), AS_TEXT },
	{ OF_BRANCH("abort", "Transaction abort", abort_of), AS_TEXT },
	{ OF_BRANCH("in_tx", "Branch in transaction", transaction_of), AS_TEXT },
	{ OF_BRANCH("cycles", "Basic Block Cycles", cycles_of), .print = print_cycles },
	{},
};

#define FROM_STATS(name_, header_, printer)                                             \
	.name = (name_), .header = (header_), .kind = KEY_OF_FRAME, .print = (printer), \
	.needs_branch_stats = true, .sample_fields = PERF_SAMPLE_BRANCH_STACK, .remedy = "Record with -b."

const struct column branch_site_keys[] = {
	{ FROM_STATS("callchain_branch_predicted", "Predicted", print_predicted), .of_frame = site_of },
	{ FROM_STATS("callchain_branch_abort", "Abort", print_aborts), .of_frame = site_of },
	{ FROM_STATS("callchain_branch_cycles", "Cycles", print_mean_cycles), .of_frame = site_of },
	{ FROM_STATS("ipc_lbr", "IPC   [IPC Coverage]", print_ipc), .base = "symbol", .width = ipc_width },
	{ .name = "ipc_null",
	  .header = "IPC   [IPC Coverage]",
	  .kind = KEY_OF_FRAME,
	  .base = "symbol",
	  .print = print_no_ipc },
	{},
};
