// SPDX-License-Identifier: GPL-2.0
/* What the browser's keys do. */
#include <errno.h>

#include "lib/file.h"
#include "lib/output-file.h"
#include "util/ui/browser/parts.h"
#include "util/ui/dump/dump.h"

#define MAX_SAVED_FILES 10000

static void toggle_row(struct browser *browser, int key)
{
	const struct outline *outline = &browser->outline;
	const struct outline_row *row = browser__row(browser);

	if (!row)
		return;
	if (!row->can_open)
		row = &outline->rows.at[outline__parent(outline, browser->list.cursor)];
	if (!row->can_open) {
		screen__flash(browser->view.screen, "There are no stacks to open: %s -g collects them.",
			      browser->host->reader ? "record" : "top");
		return;
	}
	browser->list.cursor = row - outline->rows.at;
	browser__remember_cursor(browser);
	if (!browser->cursor_path.nr)
		vec__push(&browser->cursor_path, row->key);
	outline__fold(&browser->outline, row, !row->is_open, key == 'e');
	browser__unfold(browser);
}

static void fold_all(struct browser *browser, int key)
{
	outline__fold_all(&browser->outline, key == 'E');
	browser__unfold(browser);
}

/* A group high up in a hierarchy has many objects, or many tasks. */
static bool is_mixed(const struct browser *browser, const struct outline_row *row, enum zoom_kind kind)
{
	if (row->kind != ROW_GROUP || kind == ZOOM_KERNEL)
		return false;
	for (u32 level = 0; level <= row->node; level++) {
		if (browser->shown.keys.at[level]->kind == (kind == ZOOM_TASK ? KEY_OF_SAMPLE : KEY_OF_FRAME))
			return false;
	}
	return true;
}

static bool zoom_of_cursor(struct browser *browser, enum zoom_kind kind, struct zoom *zoom)
{
	const struct outline_row *row = browser__row(browser);

	return row && !is_mixed(browser, row, kind) &&
	       zoom__of_entry(zoom, kind, &browser->shown.hists, row->entry);
}

static void toggle_zoom(struct browser *browser, int key)
{
	enum zoom_kind kind = key == 't' ? ZOOM_TASK : key == 'd' ? ZOOM_OBJECT : ZOOM_KERNEL;
	struct zoom zoom;

	if (zooms__remove(&browser->config.zooms, kind)) {
		browser__rearrange(browser);
	} else if (zoom_of_cursor(browser, kind, &zoom)) {
		zooms__add(&browser->config.zooms, zoom);
		browser__rearrange(browser);
	} else if (browser__row(browser)) {
		screen__flash(browser->view.screen, "That needs a row that is sorted by %s.",
			      kind == ZOOM_TASK ? "comm or pid" : "dso or symbol");
	}
}

static void zoom_out(struct browser *browser, int key)
{
	zoom_vec *zooms = &browser->config.zooms;

	if (key == KEY_LEFT && list__shift(&browser->list, -1))
		return;
	if (zooms->nr) {
		enum zoom_kind kind = vec__last(zooms).kind;

		zooms__remove(zooms, kind);
		(kind == ZOOM_STACKS ? browser__rebuild : browser__rearrange)(browser);
	} else if (key == KEY_ESCAPE) {
		screen__flash(browser->view.screen, "There is no zoom to leave. q quits.");
	}
}

static void shift_right(struct browser *browser, int key __maybe_unused)
{
	list__shift(&browser->list, 1);
}

static void search(struct browser *browser, int key __maybe_unused)
{
	char *text __free = popup__input(&browser->view, "Show only names that contain", NULL);

	if (!text)
		return;
	zooms__remove(&browser->config.zooms, ZOOM_SEARCH);
	if (*text)
		zooms__add(&browser->config.zooms, (struct zoom){ ZOOM_SEARCH, take(text) });
	browser->cursor_path.nr = 0;
	browser__rearrange(browser);
}

static void search_stacks(struct browser *browser, int key __maybe_unused)
{
	char *text __free = NULL;

	if (!browser->profile->has_call_trees && !browser->profile->children) {
		screen__flash(browser->view.screen, "There are no stacks to search.");
		return;
	}
	text = popup__input(&browser->view, "Show only samples whose stacks contain", NULL);
	if (!text)
		return;
	zooms__remove(&browser->config.zooms, ZOOM_STACKS);
	if (*text)
		zooms__add(&browser->config.zooms, (struct zoom){ ZOOM_STACKS, take(text) });
	browser->cursor_path.nr = 0;
	browser__rebuild(browser);
}

static void ask_limit(struct browser *browser, int key __maybe_unused)
{
	char *text __free = popup__input(&browser->view, "Hide entries below this percentage", NULL);

	if (!text)
		return;
	text[strcspn(text, "%")] = '\0';
	popup__error(&browser->view,
		     option__percent_limit(&browser->config.table.percent_limit, *text ? text : "0", false));
	browser__unfold(browser);
}

static void toggle_relative(struct browser *browser, int key __maybe_unused)
{
	browser->config.relative ^= true;
	screen__flash(browser->view.screen, "Percentages are of %s.",
		      browser->config.relative ? "what the zooms leave" : "all the samples");
	browser__rearrange(browser);
}

static void toggle_hierarchy(struct browser *browser, int key __maybe_unused)
{
	browser->config.hierarchy ^= true;
	browser__rebuild(browser);
}

static void toggle_children(struct browser *browser, int key __maybe_unused)
{
	const struct profile *profile = browser->profile;

	if (!profile->tool.wants_stacks || !layout__find(&profile->layout, "overhead_children")) {
		screen__flash(browser->view.screen, "That needs stacks, and --children from the start.");
	} else if (browser->config.hierarchy) {
		screen__flash(browser->view.screen, "A hierarchy shows only the entries' own samples.");
	} else {
		browser->children ^= true;
		browser->cursor_path.nr = 0;
		browser__rebuild(browser);
	}
}

static void toggle_order(struct browser *browser, int key __maybe_unused)
{
	if (!browser->profile->has_call_trees) {
		screen__flash(browser->view.screen, "There are no call trees to turn round.");
		return;
	}
	browser->order = browser->order == CALL_ORDER_CALLER ? CALL_ORDER_CALLEE : CALL_ORDER_CALLER;
	screen__flash(browser->view.screen, "Entries open towards their %s.",
		      browser->order == CALL_ORDER_CALLER ? "callees" : "callers");
	browser__rebuild(browser);
}

static void toggle_look(struct browser *browser, int key)
{
	*(key == 'H' ? &browser->hides_headings : &browser->is_verbose) ^= true;
}

static void switch_table(struct browser *browser, int key)
{
	browser__switch_table(browser, key == KEY_TAB ? 1 : -1);
}

static void choose_table(struct browser *browser, int key __maybe_unused)
{
	string_vec items __cleanup(string_vec__exit) = {};
	u32_vec tables __cleanup(vec__exit) = {};
	size_t current = 0;
	int choice;

	for (u32 table = 0; table < browser->tables.nr; table++) {
		struct event_span events = browser->tables.at[table];
		struct outbuf name = {};

		if (!browser__offers_table(browser, table))
			continue;
		for (u32 i = 0; i < events.nr; i++) {
			outbuf__puts(&name, i ? ", " : "");
			outbuf__puts(&name,
				     merge__name(&browser->profile->merge,
						 evlist__at(browser->profile->evlist, events.first + i)));
		}
		current = table == browser->table ? tables.nr : current;
		vec__push(&items, outbuf__detach(&name));
		vec__push(&tables, table);
	}
	choice = popup__menu(&browser->view, "Events", (const char *const *)items.at, items.nr, current);
	if (choice >= 0) {
		browser->table = tables.at[choice];
		browser__rebuild(browser);
	}
}

static void show_header(struct browser *browser, int key __maybe_unused)
{
	struct outbuf text __outbuf = {};

	if (!browser->host->reader) {
		screen__flash(browser->view.screen, "Only a recording has a header.");
		return;
	}
	header__print(browser->host->reader, true, &text);
	popup__message(&browser->view, "Header", outbuf__str(&text));
}

static struct error *save_rows(struct browser *browser)
{
	struct output_file file __output_file = {};

	for (int i = 0; !file.is_open; i++) {
		char *path __free = xasprintf("perf.hist.%d", i);
		struct error *err = output_file__open(
			&file, &(struct output_file_config){
				       .path = path, .method = OUTPUT_NEW, .mode = DEFFILEMODE });

		if (err && (err->errnum != EEXIST || i == MAX_SAVED_FILES))
			return err;
		error__delete(err);
	}
	browser__print_rows(browser, file.out);
	TRY(output_file__commit(&file));
	screen__flash(browser->view.screen, "Wrote %s.", file.path);
	return NULL;
}

static void save(struct browser *browser, int key __maybe_unused)
{
	popup__error(&browser->view, save_rows(browser));
}

static void annotate(struct browser *browser, int key)
{
	const struct outline_row *row = browser__row(browser);

	(key == 'A' ? browser__show_source : browser__annotate)(browser, &browser->view,
								row ? browser__frame(browser, row) : NULL);
}

static void show_flame(struct browser *browser, int key __maybe_unused)
{
	browser__show_flame(browser);
}

static void show_samples(struct browser *browser, int key __maybe_unused)
{
	browser__show_samples(browser);
}

static void show_notes(struct browser *browser, int key __maybe_unused)
{
	popup__notes(&browser->view);
}

static void show_menu(struct browser *browser, int key);
static void show_help(struct browser *browser, int key);

static const struct action {
	int keys[3];
	void (*run)(struct browser *browser, int key);
	struct key_help help;
} actions[] = {
	{ { KEY_ENTER, 'm' }, show_menu, { "Enter m", "what can be done with this row" } },
	{ { '+', '-' }, toggle_row, { "+", "open or close this row" } },
	{ { 'e' }, toggle_row, { "e", "open or close this row and all below it" } },
	{ { 'E', 'C' }, fold_all, { "E C", "open everything, close everything" } },
	{ { 'o' }, toggle_order, { "o", "open towards callers, or towards callees" } },
	{ { 'a', 'A' }, annotate, { "a A", "annotate this function; show its source alone" } },
	{ { 'S' }, show_samples, { "S", "single samples of this row, with report --samples" } },
	{ { 'g' }, show_flame, { "g", "flame graph" } },
	{ { 't', 'd', 'k' }, toggle_zoom, { "t d k", "zoom into this thread, this object, the kernel" } },
	{ { '/' }, search, { "/", "search: show only names that contain a text" } },
	{ { 'p' }, search_stacks, { "p", "show only samples whose stacks contain a text" } },
	{ { KEY_ESCAPE, KEY_LEFT }, zoom_out, { "Esc Left", "leave the last zoom or search" } },
	{ { 'F' }, toggle_relative, { "F", "percentages of everything, or of the zoom" } },
	{ { 'L' }, ask_limit, { "L", "hide entries below a percentage" } },
	{ { 'c' }, toggle_children, { "c", "credit callers with their callees, or not" } },
	{ { 'T' }, toggle_hierarchy, { "T", "hierarchy: one level for each sort key" } },
	{ { KEY_TAB, KEY_BACK_TAB }, switch_table, { "Tab Shift-Tab", "next event, previous event" } },
	{ { 's' }, choose_table, { "s", "choose an event" } },
	{ { 'V', 'H' }, toggle_look, { "V H", "whole names and objects in trees; headings" } },
	{ { KEY_RIGHT }, shift_right, { "Right Left > <", "scroll sideways" } },
	{ { 'i' }, show_header, { "i", "the recording's header" } },
	{ { 'l' }, show_notes, { "l", "warnings and other messages" } },
	{ { 'P' }, save, { "P", "write the rows to perf.hist.N" } },
	{ { '?', 'h', KEY_F1 }, show_help, { "? h F1", "this help" } },
};

static void act(struct browser *browser, int key)
{
	array__for_each(action, actions) {
		array__for_each(bound, action->keys) {
			if (*bound == key) {
				action->run(browser, key);
				return;
			}
		}
	}
}

static void show_help(struct browser *browser, int key __maybe_unused)
{
	VEC(struct key_help) rows __cleanup(vec__exit) = {};

	for (const struct key_help *row = browser->host->help; row && row->keys; row++)
		vec__push(&rows, *row);
	array__for_each(action, actions)
		vec__push(&rows, action->help);
	vec__push(&rows, (struct key_help){ "q Ctrl-C", "quit" });
	vec__add(&rows);
	popup__help(&browser->view, "Keys", rows.at);
}

struct menu {
	string_vec items;
	u32_vec keys;
};

static void menu__exit(struct menu *menu)
{
	string_vec__exit(&menu->items);
	vec__exit(&menu->keys);
}

static __printf(3, 4) void menu__add(struct menu *menu, int key, const char *format, ...)
{
	char *text __free = FORMATTED(format);

	vec__push(&menu->items, xasprintf("%c  %s", key, text));
	vec__push(&menu->keys, key);
}

static void menu__add_zoom(struct menu *menu, struct browser *browser, int key, enum zoom_kind kind)
{
	const struct zoom *active = zooms__find(&browser->config.zooms, kind);
	struct zoom zoom;

	if (active) {
		menu__add(menu, key, "Zoom out of %s %s", zoom__noun(active, browser->profile), active->text);
	} else if (zoom_of_cursor(browser, kind, &zoom)) {
		menu__add(menu, key, "Zoom into %s %s", zoom__noun(&zoom, browser->profile), zoom.text);
		free(zoom.text);
	}
}

static void show_menu(struct browser *browser, int key __maybe_unused)
{
	const struct outline_row *row = browser__row(browser);
	const struct hist_frame *frame = row ? browser__frame(browser, row) : NULL;
	struct menu menu __cleanup(menu__exit) = {};
	int choice;

	if (frame && frame->symbol)
		menu__add(&menu, 'a', "Annotate %s", frame->name ?: frame->symbol->name);
	if (row && row->can_open)
		menu__add(&menu, '+', "%s this row", row->is_open ? "Close" : "Open");
	menu__add_zoom(&menu, browser, 't', ZOOM_TASK);
	menu__add_zoom(&menu, browser, 'd', ZOOM_OBJECT);
	if (row && browser->profile->config->nr_picks)
		menu__add(&menu, 'S', "Single samples");
	menu__add(&menu, 'g', "Flame graph");
	menu__add(&menu, '?', "All the keys");

	/* A live table may be reordered meanwhile, and the choice is about this row. */
	if (row && !browser->cursor_path.nr)
		vec__push(&browser->cursor_path, row->key);
	choice = popup__menu(&browser->view, "", (const char *const *)menu.items.at, menu.items.nr, 0);
	if (choice >= 0)
		act(browser, (int)menu.keys.at[choice]);
}

void browser__run(struct browser *browser)
{
	struct browser_host *host = browser->host;

	for (int key; (key = view__next_key(&browser->view)) != 'q' && key != KEY_CLOSE;) {
		if (list__handle_key(&browser->list, key))
			browser__remember_cursor(browser);
		else if (!host->handle_key || !host->handle_key(host, browser, key))
			act(browser, key);
	}
}
