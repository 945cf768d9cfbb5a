// SPDX-License-Identifier: GPL-2.0
#include "util/ui/annotate/browser.h"

#include "lib/file.h"
#include "lib/output-file.h"
#include "util/ui/annotate/page.h"
#include "util/ui/annotate/stdio.h"
#include "util/ui/screen/popup.h"

#define MAX_SAVED_NAME 200

/* What lasts from one symbol to the next. */
struct code_browser {
	struct screen *screen;
	struct annotate_source source;
	struct annotator annotator;
	struct code_style style;
	char *search;
	bool searches_backwards;
};

static const struct key_help keys[] = {
	{ "Up Down PgUp PgDn Space", "Move" },
	{ "Right Left", "Scroll sideways" },
	{ "Enter", "Follow a jump or a call; on a return, go back" },
	{ "Backspace", "Go back to the jump that was followed last" },
	{ "H", "Go to the hottest instruction" },
	{ "Tab Shift-Tab", "Go to the next colder or hotter one" },
	{ "< >", "Previous or next symbol, in perf annotate" },
	{ "/ ? n", "Search forwards, backwards, again" },
	{ "s k l", "Source lines, their numbers, their files" },
	{ "o", "Operands as the disassembler gives them" },
	{ "O", "Offsets on jump targets, on calls too, on all" },
	{ "f", "Addresses instead of offsets" },
	{ "j J", "The selected jump's line; jumps to each target" },
	{ "t", "Percent, period or samples" },
	{ "p b", "Percent of symbol or profile; of period or hits" },
	{ "P", "Save to SYMBOL.annotation" },
	{ "i", "Say why source lines are missing" },
	{ "q Esc", "Leave" },
	{},
};

static void code_browser__init(struct code_browser *browser, struct screen *screen,
			       const struct annotate_config *config, struct annotate_source source)
{
	*browser = (struct code_browser){ .screen = screen,
					  .source = source,
					  .style = code_style__from(config) };
	annotator__init(&browser->annotator, config);
}

static void code_browser__exit(struct code_browser *browser)
{
	annotator__exit(&browser->annotator);
	free(browser->search);
}

static void code_browser__count(const struct code_browser *browser, struct annotation *annotation)
{
	struct symbol_counts counts __cleanup(symbol_counts__exit) = {};

	browser->source.count(browser->source.context, annotation->object, annotation->symbol, &counts);
	annotation__set_counts(annotation, &counts);
}

/* `step` is 0 for the hottest instruction, or else leads on from the selected one. */
static void go_by_heat(struct code_page *page, int step)
{
	u32 selected = code_page__line(page, page->list.cursor)->instruction;
	u32_vec ranked __cleanup(vec__exit) = {};
	size_t rank = 0;

	annotation__rank(&page->annotation, page->text.style->percent_type, &ranked);
	for (size_t i = 0; i < ranked.nr && step; i++) {
		if (ranked.at[i] == selected)
			rank = (i + ranked.nr + step) % ranked.nr;
	}
	if (ranked.nr)
		code_page__select(page, ranked.at[rank]);
	else
		screen__flash(page->view.screen, "No samples fell in this function.");
}

static struct error *code_browser__open(struct code_browser *browser, struct code_page *page,
					struct object *object, const struct symbol *symbol)
{
	code_page__init(page, browser->screen);
	page->keys = "Press 'h' for help on key bindings";
	TRY(annotation__init(&page->annotation, &browser->annotator, object, symbol));
	code_browser__count(browser, &page->annotation);
	code_page__lay_out(page, &browser->style);
	go_by_heat(page, 0);
	return NULL;
}

static void code_browser__search(struct code_browser *browser, struct code_page *page, int key)
{
	if (key != 'n' || !browser->search) {
		char *typed = popup__input(&page->view, key == '?' ? "Search backwards" : "Search", NULL);

		if (!typed)
			return;
		replace_string(&browser->search, typed);
		browser->searches_backwards = key == '?';
	}
	if (!code_page__search(page, browser->search, browser->searches_backwards))
		screen__flash(browser->screen, "No line has '%s'.", browser->search);
}

static struct error *save(const struct code_page *page)
{
	char *path __free = xasprintf("%.*s.annotation", MAX_SAVED_NAME, page->annotation.symbol->name);
	struct output_file file __output_file = {};

	for (char *slash = path; (slash = strchr(slash, '/'));)
		*slash = '_';
	TRY(output_file__open(&file, &(struct output_file_config){
					     .path = path, .method = OUTPUT_TRUNCATE, .mode = DEFFILEMODE }));
	code_view__print_compact(&page->text, file.out);
	TRY(outbuf__flush(file.out));
	screen__flash(page->view.screen, "Saved to %s", path);
	return NULL;
}

static void explain(struct code_page *page)
{
	const struct error *caveat = page->annotation.caveat;
	char *text __free = caveat ? xasprintf("%s\n%s", caveat->message, caveat->hint ?: "") : NULL;

	if (text)
		popup__message(&page->view, "About this code", text);
}

#define TOGGLE(key, member)                              \
	{                                                \
		key, offsetof(struct code_style, member) \
	}

/* False for a key that changes nothing of the style. */
static bool code_style__handle_key(struct code_style *style, int key)
{
	static const struct {
		int key;
		size_t offset;
	} toggles[] = {
		TOGGLE('s', source),
		TOGGLE('k', line_numbers),
		TOGGLE('l', locations),
		TOGGLE('o', verbatim),
		TOGGLE('f', addresses),
		TOGGLE('j', hides_jumps),
		TOGGLE('J', jump_counts),
		TOGGLE('p', percent_type.is_global),
		TOGGLE('b', percent_type.of_hits),
	};

	array__for_each(toggle, toggles) {
		bool *flag = (bool *)((char *)style + toggle->offset);

		if (toggle->key == key) {
			*flag = !*flag;
			return true;
		}
	}
	if (key == 't')
		style->value = (style->value + 1) % NR_SHOWN_VALUES;
	else if (key == 'O')
		style->labelled = (style->labelled + 1) % NR_LABEL_LEVELS;
	return key == 't' || key == 'O';
}

/* The keys that stay on the page. */
static void code_browser__handle_key(struct code_browser *browser, struct code_page *page, int key)
{
	const struct screen *screen = browser->screen;

	if (key == 'l' && screen->nr_read_notes < screen->notes.nr)
		popup__notes(&page->view);
	else if (code_style__handle_key(&browser->style, key))
		code_page__lay_out(page, &browser->style);
	else if (key == KEY_REFRESH)
		code_browser__count(browser, &page->annotation);
	else if (key == 'H')
		go_by_heat(page, 0);
	else if (key == KEY_TAB || key == KEY_BACK_TAB)
		go_by_heat(page, key == KEY_TAB ? 1 : -1);
	else if (key == '/' || key == '?' || key == 'n')
		code_browser__search(browser, page, key);
	else if (key == 'P')
		popup__error(&page->view, save(page));
	else if (key == 'i')
		explain(page);
	else if (key == 'h' || key == KEY_F1)
		popup__help(&page->view, "Help", keys);
	else if (key == KEY_RIGHT)
		list__shift(&page->list, 1);
	else
		list__handle_key(&page->list, key);
}

static struct error *code_browser__visit(struct code_browser *browser, struct object *object,
					 const struct symbol *symbol);

static void code_browser__follow(struct code_browser *browser, struct code_page *page, u32_vec *followed)
{
	const struct instruction *selected = code_page__selected(page);

	if (selected && selected->target != NO_INSTRUCTION) {
		vec__push(followed, selected - page->annotation.code.instructions.at);
		code_page__select(page, selected->target);
	} else if (selected && selected->callee) {
		popup__error(&page->view,
			     code_browser__visit(browser, page->annotation.object, selected->callee));
		code_browser__count(browser, &page->annotation);
		code_page__lay_out(page, &browser->style);
	} else if (selected && selected->flow != FLOW_ONWARD) {
		screen__flash(browser->screen, "Where this goes is not known from this object.");
	} else {
		screen__flash(browser->screen, "Enter follows jumps, calls and returns.");
	}
}

/* Returns the key that ended it. The outermost page of a list has no caller, but has neighbours. */
static int code_browser__run(struct code_browser *browser, struct code_page *page, bool is_outermost)
{
	u32_vec followed __cleanup(vec__exit) = {};

	for (;;) {
		int key = view__next_key(&page->view);
		const struct instruction *selected = code_page__selected(page);
		bool goes_back = (key == KEY_LEFT && !list__shift(&page->list, -1)) ||
				 (key == KEY_ENTER && selected && selected->flow == FLOW_RETURN);

		if (key == 'q' || key == KEY_ESCAPE || key == KEY_CLOSE ||
		    (is_outermost ? key == '<' || key == '>' : goes_back))
			return key;
		if (goes_back)
			screen__flash(browser->screen, "There is no caller to go back to; 'q' leaves.");
		else if (key == KEY_ENTER)
			code_browser__follow(browser, page, &followed);
		else if (key == KEY_BACKSPACE && followed.nr)
			code_page__select(page, followed.at[--followed.nr]);
		else
			code_browser__handle_key(browser, page, key);
	}
}

static struct error *code_browser__visit(struct code_browser *browser, struct object *object,
					 const struct symbol *symbol)
{
	struct code_page page __cleanup(code_page__exit);

	TRY(code_browser__open(browser, &page, object, symbol));
	code_browser__run(browser, &page, false);
	return NULL;
}

struct error *annotate__browse(struct screen *screen, struct object *object, const struct symbol *symbol,
			       const struct annotate_config *config, const struct annotate_source *source)
{
	struct code_browser browser __cleanup(code_browser__exit);

	code_browser__init(&browser, screen, config, *source);
	return code_browser__visit(&browser, object, symbol);
}

struct tour {
	struct profile *profile;
	const struct hot_symbol *current;
};

static void tour__count(void *context, struct object *object, const struct symbol *symbol,
			struct symbol_counts *counts)
{
	const struct tour *tour = context;
	const struct symbol_counts *like = &tour->current->counts;
	u32 first = like->events.at->evsel->index, last = vec__last(&like->events).evsel->index;

	symbol_counts__gather(counts, tour->profile, first, last - first + 1, object, symbol);
}

struct error *hot_symbols__browse(const hot_symbol_vec *symbols, struct profile *profile,
				  const struct annotate_config *config, struct screen *screen)
{
	struct code_browser browser __cleanup(code_browser__exit);
	struct error *skipped = NULL;
	struct tour tour = { profile };
	size_t index = 0, nr_skipped = 0;
	int key = '>';

	code_browser__init(&browser, screen, config, (struct annotate_source){ tour__count, &tour });
	for (; (key == '<' || key == '>') && nr_skipped < symbols->nr;
	     index = (index + (key == '>' ? 1 : symbols->nr - 1)) % symbols->nr) {
		struct code_page page __cleanup(code_page__exit);
		char *keys_here __free = NULL;
		struct error *err;

		tour.current = &symbols->at[index];
		err = code_browser__open(&browser, &page, tour.current->object, tour.current->symbol);
		if (err) {
			skipped = error__first(skipped, err);
			nr_skipped++;
			continue;
		}

		page.keys = keys_here =
			xasprintf("Symbol %zu of %zu (%.2f%%); '<' and '>' for others, 'h' for help",
				  index + 1, symbols->nr, tour.current->percent);
		if (skipped && !browser.annotator.config->skips_missing)
			log__error(&screen->log, LOG_LEVEL_WARNING, take(skipped));
		error__delete(take(skipped));
		nr_skipped = 0;
		key = code_browser__run(&browser, &page, true);
	}
	return skipped;
}
