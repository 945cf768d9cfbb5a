// SPDX-License-Identifier: GPL-2.0
#include "util/hist/branch-stats.h"

#include "util/hist/counts.h"

static struct location location_at(const struct resolved_sample *resolved, u64 address)
{
	u32 frame = resolved_sample__frame_at(resolved, address);

	return *frames__location(resolved->frames, frames__frame(resolved->frames, frame)->location);
}

static void branch_stats__add_block(struct branch_stats *stats, struct location start, struct location end,
				    u32 event, u64 cycles)
{
	struct branch_block *block;

	if (start.object != end.object || end.offset - start.offset > MAX_BLOCK_SIZE)
		return;
	stats->block_keys.width = 4;
	block = vec__slot(&stats->blocks,
			  tuples__id(&stats->block_keys,
				     (u64[]){ (uintptr_t)end.object, start.offset, end.offset, event }));
	if (!block->nr_runs++)
		*block = (struct branch_block){ end.object, start.offset, end.offset, event, .nr_runs = 1 };
	block->nr_timed += cycles > 0;
	block->cycles += cycles;
	block->sum_of_squares += (double)(cycles * cycles);
}

void branch_stats__add(struct branch_stats *stats, const struct resolved_sample *resolved, u32 event,
		       const struct filter *filter)
{
	const struct sample_branches *branches = &resolved->sample->branches;

	stats->site_keys.width = 2;
	for (u32 i = 0; i < branches->nr; i++) {
		struct perf_branch_entry entry = sample_branches__entry(branches, i);
		struct location source = location_at(resolved, entry.from);
		struct branch_site *site;

		if (!source.object || filter__hides_frame(filter, resolved->frames,
							  resolved_sample__frame_at(resolved, entry.from)))
			continue;
		site = vec__slot(
			&stats->sites,
			tuples__id(&stats->site_keys, (u64[]){ (uintptr_t)source.object, source.offset }));
		site->nr_taken++;
		site->nr_predicted += entry.predicted;
		site->nr_mispredicted += entry.mispred;
		site->nr_aborted += entry.abort;
		site->nr_timed += entry.cycles > 0;
		site->cycles += entry.cycles;
		if (i + 1 < branches->nr)
			branch_stats__add_block(
				stats, location_at(resolved, sample_branches__entry(branches, i + 1).to),
				source, event, entry.cycles);
	}
}

void branch_stats__exit(struct branch_stats *stats)
{
	tuples__exit(&stats->site_keys);
	tuples__exit(&stats->block_keys);
	vec__exit(&stats->sites);
	vec__exit(&stats->blocks);
}

struct branch_site branch_stats__site(const struct branch_stats *stats, const struct object *object,
				      u64 offset)
{
	const u64 key[] = { (uintptr_t)object, offset };

	if (stats->sites.nr) {
		hashidx__for_each_match(id, &stats->site_keys.index,
					(u32)tuples__hash(&stats->site_keys, key)) {
			if (tuples__matches(&stats->site_keys, id, key))
				return stats->sites.at[id];
		}
	}
	return (struct branch_site){};
}

double branch_site__percent_predicted(const struct branch_site *site)
{
	u64 nr_known = site->nr_predicted + site->nr_mispredicted;

	return nr_known ? percent_of(site->nr_predicted, nr_known) : -1;
}

void branch_site__print(const struct branch_site *site, struct outbuf *out)
{
	struct outbuf facts __outbuf = {};

	if (site->nr_mispredicted)
		outbuf__printf(&facts, " predicted:%.1f%%", branch_site__percent_predicted(site));
	if (site->nr_aborted)
		outbuf__printf(&facts, " abort:%" PRIu64, site->nr_aborted);
	if (site->nr_timed)
		outbuf__printf(&facts, " cycles:%" PRIu64, site->cycles / site->nr_timed);
	if (facts.len)
		outbuf__printf(out, " (%s)", outbuf__str(&facts) + 1);
}

/* If the newest frames only repeat those before them, drops them: a loop is shown once. */
static void drop_repetition(u32_vec *ids, size_t first)
{
	for (size_t len = 2; first + 2 * len <= ids->nr; len += 2) {
		const u32 *last = ids->at + ids->nr - len;

		if (*last == *(last - len) && !memcmp(last, last - len, len * sizeof(*last))) {
			ids->nr -= len;
			return;
		}
	}
}

u32 resolved_sample__history(const struct resolved_sample *resolved, u32_vec *scratch)
{
	const struct sample_branches *branches = &resolved->sample->branches;

	scratch->nr = 0;
	vec__push(scratch, resolved->leaf);
	for (u32 i = 0; i < branches->nr; i++) {
		struct perf_branch_entry entry = sample_branches__entry(branches, i);

		vec__push(scratch, resolved_sample__frame_at(resolved, entry.to));
		vec__push(scratch, resolved_sample__frame_at(resolved, entry.from));
		drop_repetition(scratch, 1);
	}
	if (scratch->nr > 1 && scratch->at[1] == resolved->leaf)
		memmove(scratch->at, scratch->at + 1, --scratch->nr * sizeof(*scratch->at));
	for (u32 i = 1; i < resolved->chain_length; i++)
		vec__push(scratch, resolved->chain[i]);
	return frames__intern_stack(resolved->frames, scratch->at, scratch->nr);
}
