// SPDX-License-Identifier: GPL-2.0
/* The browser's state: which table it shows, and where the cursor is. */
#include "util/ui/browser/parts.h"

const struct outline_row *browser__row(const struct browser *browser)
{
	return browser->list.cursor < browser->outline.rows.nr ?
		       &browser->outline.rows.at[browser->list.cursor] :
		       NULL;
}

const struct hist_frame *browser__frame(struct browser *browser, const struct outline_row *row)
{
	const struct layout *layout = &browser->profile->layout;
	const struct column *symbol = layout__find(layout, "symbol")	     ?:
					      layout__find(layout, "symoff") ?:
					      layout__find(layout, "symbol_from");
	u32 hist_frame = row->entry->hist_frame;

	/* An entry has one function only if it was told apart by that. */
	if (row->kind == ROW_GROUP) {
		bool is_decided = false;

		for (u32 level = 0; level <= row->node; level++)
			is_decided |= browser->shown.keys.at[level] == symbol;
		symbol = is_decided ? symbol : NULL;
	}
	if (row->kind > ROW_GROUP)
		hist_frame = shown_table__tree(&browser->shown, row->entry)->nodes.at[row->node].hist_frame;
	else if (!symbol)
		return NULL;
	return profile__hist_frame(browser->profile, hist_frame);
}

void browser__remember_cursor(struct browser *browser)
{
	const struct outline *outline = &browser->outline;
	const struct outline_row *row = browser__row(browser);

	browser->cursor_path.nr = 0;
	if (!row || (!browser->list.cursor && !row->is_open))
		return;
	for (;; row = &outline->rows.at[outline__parent(outline, row - outline->rows.at)]) {
		vec__push(&browser->cursor_path, row->key);
		if (!row->depth)
			return;
	}
}

/* Finds as much of the cursor's path as there still is, and keeps it on the same line of the screen. */
static void browser__restore_cursor(struct browser *browser)
{
	struct list *list = &browser->list;
	size_t line = list->cursor - list->top, nr_left = browser->cursor_path.nr;

	list->cursor = 0;
	for (size_t i = 0; nr_left && i < list->nr; i++) {
		if (browser->outline.rows.at[i].key == browser->cursor_path.at[nr_left - 1]) {
			list->cursor = i;
			nr_left--;
		}
	}
	list->top = list->cursor - min(list->cursor, line);
}

void browser__unfold(struct browser *browser)
{
	outline__build(&browser->outline, &browser->shown);
	browser->list.nr = browser->outline.rows.nr;
	browser__restore_cursor(browser);
}

void browser__rearrange(struct browser *browser)
{
	shown_table__arrange(&browser->shown, &browser->config);
	browser->generation++;
	browser__unfold(browser);
}

void browser__rebuild(struct browser *browser)
{
	struct event_span events = browser->tables.at[browser->table];
	const struct zoom *stacks = zooms__find(&browser->config.zooms, ZOOM_STACKS);

	stack_pattern__exit(&browser->profile->stack_search);
	if (stacks)
		stack_pattern__init_text(&browser->profile->stack_search, stacks->text);
	browser->profile->children = browser->children && !browser->config.hierarchy;
	browser->profile->order = browser->order;
	shown_table__build(&browser->shown, browser->profile, events.first, events.nr);
	browser__rearrange(browser);
}

bool browser__offers_table(const struct browser *browser, size_t table)
{
	struct event_span events = browser->tables.at[table];

	if (!browser->host->reader)
		return !evsel__is_dummy(evlist__at(browser->profile->evlist, events.first));
	return browser->config.table.skip_empty == TRISTATE_OFF ||
	       profile__has_samples(browser->profile, events.first, events.nr);
}

void browser__switch_table(struct browser *browser, int direction)
{
	size_t nr = browser->tables.nr;

	for (size_t i = 0; i < nr; i++) {
		browser->table = (browser->table + nr + direction) % nr;
		if (browser__offers_table(browser, browser->table))
			break;
	}
	browser__rebuild(browser);
}

void browser__init(struct browser *browser, struct screen *screen, struct browser_host *host,
		   struct profile *profile, const struct table_config *table, enum tristate group)
{
	*browser = (struct browser){
		.view = { screen, browser__draw },
		.host = host,
		.profile = profile,
		.config = { .table = *table,
			    .relative = profile->config->relative,
			    .hierarchy = profile->config->hierarchy },
		.hides_headings = table->browser_headings == TRISTATE_OFF,
		.children = profile->children,
		.order = profile->order,
		.group = group,
	};
	browser->config.table.separator = NULL;
	profile__list_tables(profile, group, &browser->tables);
	browser->table = browser->tables.nr - 1;
	browser__switch_table(browser, 1);
}

void browser__adopt(struct browser *browser, struct profile *profile)
{
	u32 event = browser->tables.at[browser->table].first;

	if (profile->merge.wall)
		event = profile->merge.wall->index;

	/* A task is known by an address in the other profile's session. */
	zooms__remove(&browser->config.zooms, ZOOM_TASK);
	browser->profile = profile;
	browser->tables.nr = browser->table = 0;
	profile__list_tables(profile, browser->group, &browser->tables);
	vec__for_each(events, &browser->tables) {
		if (events->first <= event)
			browser->table = events - browser->tables.at;
	}
	browser__rebuild(browser);
}

void browser__exit(struct browser *browser)
{
	outline__exit(&browser->outline);
	shown_table__exit(&browser->shown);
	zooms__exit(&browser->config.zooms);
	vec__exit(&browser->tables);
	vec__exit(&browser->cursor_path);
}
