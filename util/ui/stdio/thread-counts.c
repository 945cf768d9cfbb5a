// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stdio/thread-counts.h"

enum { SLOT_PID, SLOT_TID, NR_SLOTS };

/* Texts, row after row, in columns that align to the right. */
struct grid {
	string_vec cells;
	size_t nr_columns;
};

/*
 * A thread leaves a record for each event on each CPU. That of a group's member has the others' values too.
 */
static struct error *thread_counts__take(struct tool *tool, const struct record *rec, const struct sample *id)
{
	struct thread_counts *counts = container_of(tool, struct thread_counts, tool);
	struct cursor in = record__body(rec);
	struct sample_read read = {};
	u64 thread[NR_SLOTS];

	if (rec->type != PERF_RECORD_READ || !id)
		return NULL;
	thread[SLOT_PID] = cursor__u32(&in);
	thread[SLOT_TID] = cursor__u32(&in);
	sample_read__parse(&read, &in, id->evsel->attr.read_format);
	if (in.overrun) {
		log__error(counts->session->log, LOG_LEVEL_WARNING,
			   record__error(rec, "its counts are cut short"));
		return NULL;
	}

	for (u32 i = 0; i < read.nr; i++) {
		struct counter_value counter = sample_read__value(&read, i);
		const struct event_id *owner = evlist__find_id(counts->session->evlist, counter.id);

		if (read.nr == 1 || (owner && owner->evsel == id->evsel)) {
			u32 row = tuples__id(&counts->threads, thread);
			u64_vec *by_event = vec__slot(&counts->counts, row);

			*vec__slot(by_event, id->evsel->index) += counter.value;
		}
	}
	return NULL;
}

struct error *thread_counts__init(struct thread_counts *counts, struct session *session)
{
	*counts = (struct thread_counts){ .tool.record = thread_counts__take,
					  .session = session,
					  .threads.width = NR_SLOTS };
	evlist__for_each(evsel, session->evlist) {
		if (evsel->attr.inherit_stat)
			return NULL;
	}
	return error__hint(error__new("-T needs the counts of threads, and the recording has none"),
			   "Record with -s.");
}

void thread_counts__exit(struct thread_counts *counts)
{
	vec__for_each(by_event, &counts->counts)
		vec__exit(by_event);
	vec__exit(&counts->counts);
	tuples__exit(&counts->threads);
}

static void grid__add_text(struct grid *grid, const char *text)
{
	vec__push(&grid->cells, xstrdup(text));
}

static void grid__add_number(struct grid *grid, u64 number)
{
	vec__push(&grid->cells, xasprintf("%" PRIu64, number));
}

static void grid__print(const struct grid *grid, struct outbuf *out)
{
	int *widths __free = xcalloc(grid->nr_columns, sizeof(*widths));

	for (size_t i = 0; i < grid->cells.nr; i++)
		widths[i % grid->nr_columns] =
			max(widths[i % grid->nr_columns], (int)strlen(grid->cells.at[i]));
	for (size_t i = 0; i < grid->cells.nr; i++) {
		outbuf__puts(out, i ? "  " : "# ");
		outbuf__padded(out, grid->cells.at[i], widths[i % grid->nr_columns]);
		outbuf__puts(out, (i + 1) % grid->nr_columns ? "" : "\n");
	}
}

static void thread_counts__add_rows(struct thread_counts *counts, u32 thread, enum counts_style style,
				    struct grid *grid)
{
	evlist__for_each(evsel, counts->session->evlist) {
		if (evsel__is_dummy(evsel))
			continue;
		if (grid->cells.nr % grid->nr_columns == 0) {
			grid__add_number(grid, tuples__value(&counts->threads, thread, SLOT_PID));
			grid__add_number(grid, tuples__value(&counts->threads, thread, SLOT_TID));
		}
		if (style == COUNTS_BY_THREAD_AND_EVENT) {
			grid__add_text(grid, evsel->name);
			grid__add_number(grid, evsel->index);
		}
		grid__add_number(grid, *vec__slot(&counts->counts.at[thread], evsel->index));
	}
}

void thread_counts__print(struct thread_counts *counts, enum counts_style style, struct outbuf *out)
{
	struct grid grid = {};

	grid__add_text(&grid, "PID");
	grid__add_text(&grid, "TID");
	if (style == COUNTS_BY_THREAD_AND_EVENT) {
		grid__add_text(&grid, "Name");
		grid__add_text(&grid, "Raw");
		grid__add_text(&grid, "Count");
	} else {
		evlist__for_each(evsel, counts->session->evlist) {
			if (!evsel__is_dummy(evsel))
				grid__add_text(&grid, evsel->name);
		}
	}
	grid.nr_columns = grid.cells.nr;

	for (u32 thread = 0; thread < counts->threads.nr; thread++)
		thread_counts__add_rows(counts, thread, style, &grid);
	grid__print(&grid, out);
	string_vec__exit(&grid.cells);
}
