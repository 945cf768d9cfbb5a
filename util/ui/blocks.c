// SPDX-License-Identifier: GPL-2.0
#include "util/ui/blocks.h"

#include <math.h>

#include "lib/file.h"

#define RANGE_WIDTH 70

struct error *profile__check_blocks(const struct profile *profile, const char *path)
{
	vec__for_each(block, &profile->state.branch_stats.blocks) {
		if (block->nr_timed)
			return NULL;
	}
	return error__hint(
		error__new("%s has no cycles of blocks", path),
		"Record with -b, on a processor whose branch records have cycles, as Intel's do since Skylake.");
}

static void print_code(struct object *object, u64 offset, struct outbuf *out)
{
	const struct source_chain *source = object__find_source(object, offset, DETAIL_LINES);
	const struct symbol *symbol = object__find_symbol(object, offset);

	if (source && source->at->file)
		outbuf__printf(out, "%s:%u", path__basename(source->at->file), source->at->line);
	else if (symbol)
		outbuf__printf(out, "%s+%" PRIu64, symbol->name, offset - symbol->start);
	else
		outbuf__hex(out, offset, 7);
}

static char *branch_block__range(const struct branch_block *block)
{
	struct outbuf range = {};

	outbuf__putc(&range, '[');
	print_code(block->object, block->start, &range);
	outbuf__puts(&range, " -> ");
	print_code(block->object, block->end, &range);
	outbuf__putc(&range, ']');
	return outbuf__detach(&range);
}

static void print_cycles(u64 cycles, int width, struct outbuf *out)
{
	if (cycles >= 1000000)
		outbuf__printf(out, "%*.1fM", width - 1, (double)cycles / 1e6);
	else if (cycles >= 1000)
		outbuf__printf(out, "%*.1fK", width - 1, (double)cycles / 1e3);
	else
		outbuf__unsigned(out, cycles, width);
}

static void print_rules(const int *widths, size_t nr, struct outbuf *out)
{
	for (size_t i = 0; i < nr; i++) {
		outbuf__puts(out, i ? "  " : "\n# ");
		outbuf__repeat(out, '.', widths[i]);
	}
	outbuf__puts(out, "\n#\n");
}

static int compare_costs(const void *first, const void *second)
{
	const struct branch_block *a = *(const struct branch_block *const *)first;
	const struct branch_block *b = *(const struct branch_block *const *)second;

	return COMPARE(b->cycles, a->cycles) ?: COMPARE(a, b);
}

void blocks__print(const struct table *table, struct outbuf *out)
{
	static const int widths[] = { 15, 14, 11, 10, RANGE_WIDTH, 20 };
	const struct hists *hists = table->hists;
	VEC(const struct branch_block *) blocks __cleanup(vec__exit) = {};
	double sum_of_means = 0;
	u64 total = 0;

	vec__for_each(block, &hists->profile->state.branch_stats.blocks) {
		if (block->nr_timed && block->event - hists->first_event < hists->nr_events) {
			vec__push(&blocks, block);
			total += block->cycles;
			sum_of_means += branch_block__mean_cycles(block);
		}
	}
	vec__sort(&blocks, compare_costs);
	if (!table->config->quiet) {
		outbuf__printf(out, "# Sampled Cycles%%  Sampled Cycles  Avg Cycles%%  Avg Cycles  %*s  %20s",
			       RANGE_WIDTH, "[Program Block Range]", "Shared Object");
		print_rules(widths, ARRAY_SIZE(widths), out);
	}
	vec__for_each(each, &blocks) {
		const struct branch_block *block = *each;
		char *range __free = NULL;

		if (percent_of(block->cycles, total) < table->config->percent_limit)
			break;
		range = branch_block__range(block);
		outbuf__printf(out, "%16.2f%%  ", percent_of(block->cycles, total));
		print_cycles(block->cycles, widths[1], out);
		outbuf__printf(out, "%12.2f%%  ", 100 * branch_block__mean_cycles(block) / sum_of_means);
		print_cycles(block->cycles / block->nr_timed, widths[3], out);
		outbuf__printf(out, "  %*s  %20s\n", RANGE_WIDTH, range, block->object->short_name);
	}
}

struct block_cycles {
	u64 sum, nr;
};

struct compared_block {
	u32 id;
	const char *range, *object, *symbol;
	bool in_kernel;
	double percent;	   /* of the baseline's samples, that its function has */
	double difference; /* the largest, without its sign */
};

static struct block_cycles *block_diff__cycles(struct block_diff *diff, u32 file, u32 id)
{
	return vec__slot(&diff->cycles, (size_t)file * diff->blocks.nr + id);
}

/* Maps each function to the period of its samples, plus 1, and returns the total. */
static u64 sum_by_symbol(struct profile *profile, struct intmap *periods)
{
	u64 total = 0;

	evlist__for_each(evsel, profile->evlist) {
		const struct event_rows *event = profile__rows(profile, evsel->index);

		vec__for_each(row, &event->rows) {
			u64 key = (uintptr_t)frames__symbol(
				profile->frames, frames__frame(profile->frames, row->leaf)->location);
			uintptr_t sum = ((uintptr_t)intmap__find(periods, key) ?: 1) + row->counts.period;

			intmap__set(periods, key, (void *)sum); /* NOLINT(performance-no-int-to-ptr) */
			total += row->counts.period;
		}
	}
	return total;
}

struct error *block_diff__add(struct block_diff *diff, struct profile *profile, const char *path)
{
	struct intmap periods __cleanup(intmap__exit) = {};
	u64 total = sum_by_symbol(profile, &periods);
	u32 file = diff->nr_files++;

	TRY(profile__check_blocks(profile, path));
	diff->keys.width = 4;
	vec__for_each(block, &profile->state.branch_stats.blocks) {
		const struct symbol *symbol = object__find_symbol(block->object, block->start);
		const char *object = strpool__intern(&diff->names, block->object->short_name);
		const char *name = strpool__intern(&diff->names, symbol ? symbol->name : "[unknown]");
		u64 base = symbol ? symbol->start : 0;
		u32 id = tuples__id(&diff->keys, (u64[]){ (uintptr_t)object, (uintptr_t)name,
							  block->start - base, block->end - base });

		if (!file && id == diff->blocks.nr) {
			char *range __free = branch_block__range(block);
			u64 period = ((uintptr_t)intmap__find(&periods, (uintptr_t)symbol) ?: 1) - 1;

			vec__push(&diff->blocks,
				  (struct compared_block){ id, strpool__intern(&diff->names, range), object,
							   name, object__is_in_kernel(block->object),
							   symbol ? percent_of(period, total) : 0 });
			diff->event = diff->event ?:
						    strpool__intern(
							    &diff->names,
							    merge__name(&profile->merge,
									evlist__at(profile->evlist, block->event)));
		}
		if (id < diff->blocks.nr) {
			block_diff__cycles(diff, file, id)->sum += block->cycles;
			block_diff__cycles(diff, file, id)->nr += block->nr_timed;
		}
	}
	return NULL;
}

/* Of the mean cycles; NaN unless both files have them. */
static double block_diff__difference(struct block_diff *diff, u32 file, u32 id)
{
	struct block_cycles base = *block_diff__cycles(diff, 0, id),
			    other = *block_diff__cycles(diff, file, id);

	return base.nr && other.nr ?
		       (double)other.sum / (double)other.nr - (double)base.sum / (double)base.nr :
		       NAN;
}

static int compare_blocks(const void *first, const void *second)
{
	const struct compared_block *a = first, *b = second;

	return COMPARE(b->percent, a->percent)		     ?:
		       COMPARE(b->difference, a->difference) ?:
							       COMPARE(a->id, b->id);
}

static void block_diff__print_heading(const struct block_diff *diff, int object_width, struct outbuf *out)
{
	VEC(int) widths __cleanup(vec__exit) = {};

	outbuf__printf(out, "# Event '%s'\n#\n# Baseline", diff->event);
	vec__push(&widths, (int)strlen("Baseline"));
	for (u32 file = 1; file < diff->nr_files; file++) {
		outbuf__printf(out, "  %*s", RANGE_WIDTH, "[Program Block Range] Cycles Diff");
		vec__push(&widths, RANGE_WIDTH);
	}
	outbuf__printf(out, "  %-*s  Symbol", object_width, "Shared Object");
	vec__push(&widths, object_width);
	vec__push(&widths, (int)strlen("Symbol"));
	print_rules(widths.at, widths.nr, out);
}

void block_diff__print(struct block_diff *diff, bool quiet, struct outbuf *out)
{
	int object_width = (int)strlen("Shared Object");

	vec__for_each(block, &diff->blocks) {
		block->difference = -1;
		for (u32 file = 1; file < diff->nr_files; file++)
			block->difference =
				fmax(block->difference, fabs(block_diff__difference(diff, file, block->id)));
		object_width = max(object_width, (int)strlen(block->object));
	}
	vec__sort(&diff->blocks, compare_blocks);
	if (!quiet)
		block_diff__print_heading(diff, object_width, out);
	vec__for_each(block, &diff->blocks) {
		if (block->difference < 0)
			continue;
		outbuf__printf(out, "%9.2f%%", block->percent);
		for (u32 file = 1; file < diff->nr_files; file++) {
			double difference = block_diff__difference(diff, file, block->id);

			if (isnan(difference))
				outbuf__repeat(out, ' ', 2 + RANGE_WIDTH);
			else
				outbuf__printf(out, "  %*s %4ld", RANGE_WIDTH - 5, block->range,
					       lround(difference));
		}
		outbuf__printf(out, "  %-*s  [%c] %s\n", object_width, block->object,
			       block->in_kernel ? 'k' : '.', block->symbol);
	}
}

void block_diff__exit(struct block_diff *diff)
{
	strpool__exit(&diff->names);
	tuples__exit(&diff->keys);
	vec__exit(&diff->blocks);
	vec__exit(&diff->cycles);
}
