// SPDX-License-Identifier: GPL-2.0
#include "util/hist/branch-keys.h"

#include "lib/text.h"
#include "util/hist/profile.h"

static u64 site_key__index(const char *name)
{
	u64 index = 0;

	while (!text__equals(sort_keys[index].name, name))
		index++;
	return index;
}

static u64 target_of(struct profile *profile, const struct column *column,
		     const struct resolved_sample *resolved __maybe_unused)
{
	struct branch_targets *targets = &profile->targets;
	u32 site = profile__frame_sites(profile, profile->branch.target).own;
	u64 key[] = { column->base_index, column->of_site(profile, profile__site(profile, site)) };
	u32 id = tuples__id(&targets->keys, key);

	if (id == targets->sites.nr)
		vec__push(&targets->sites, site);
	return id;
}

/* The cell as the key of sites would have it. */
static const struct column *cell__of_target(const struct cell *cell, struct cell *target)
{
	const struct branch_targets *targets = &cell->profile->targets;

	*target = *cell;
	target->site = profile__site(cell->profile, targets->sites.at[cell->value]);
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
	column->base_index = site_key__index(column->base);
	base = &sort_keys[column->base_index];
	column->of_site = base->of_site;
	column->detail = base->detail;
	column->print = column->print ?: base->print;
	column->compare = column->compare ?: base->compare;
}

#define BRANCH_KEY(name, expression)                                                         \
	static u64 name(struct profile *profile, const struct column *column __maybe_unused, \
			const struct resolved_sample *resolved __maybe_unused)               \
	{                                                                                    \
		const struct perf_branch_entry *branch = &profile->branch.entry;             \
                                                                                             \
		return (uintptr_t)(expression);                                              \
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

#define OF_SOURCE(name_, header_, base_)                                                   \
	{                                                                                  \
		.name = (name_), .header = (header_), .kind = KEY_OF_SITE, .base = (base_) \
	}
#define OF_BRANCH(name_, header_, fn) \
	.name = (name_), .header = (header_), .kind = KEY_OF_SAMPLE, .of_sample = (fn)
#define OF_TARGET(name_, header_, base_)                                                      \
	{                                                                                     \
		OF_BRANCH(name_, header_, target_of), .base = (base_), .print = print_target, \
						      .compare = compare_targets              \
	}
#define AS_TEXT .print = cell__print_text, .compare = cell__compare_texts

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
