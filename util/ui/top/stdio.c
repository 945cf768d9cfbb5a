// SPDX-License-Identifier: GPL-2.0
/* top as text: one table after another, or on a terminal, each in place of the last. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "lib/escape.h"
#include "lib/text.h"
#include "util/ui/annotate/stdio.h"
#include "util/ui/screen/terminal.h"
#include "util/ui/stdio/hists.h"
#include "util/ui/table-events.h"
#include "util/ui/top/view.h"

#define CLEAR_SCREEN "\033[H\033[2J"
#define RULE_WIDTH 79
#define USUAL_NR_ENTRIES 20

static void print_list(const char *label, const string_vec *items, struct outbuf *out)
{
	vec__for_each(item, items) {
		outbuf__puts(out, item == items->at ? label : ",");
		outbuf__escaped(out, *item);
	}
}

static void print_target(const struct capture *capture, struct outbuf *out)
{
	const struct target *target = &capture->config->target;
	size_t nr_cpus = cpu_map__nr(&capture->scope.cpus);

	print_list("target_pid: ", &target->pids, out);
	print_list(target->pids.nr ? ", target_tid: " : "target_tid: ", &target->tids, out);
	if (target->user && !target->pids.nr && !target->tids.nr) {
		outbuf__puts(out, "uid: ");
		outbuf__escaped(out, target->user);
	}
	outbuf__puts(out, target__has_tasks(target) ? "" : "all");
	print_list(", cgroup: ", &target->cgroups, out);
	if (target->cpus)
		outbuf__printf(out, ", CPU%s: %s", text__plural(nr_cpus), target->cpus);
	else if (!target__has_tasks(target))
		outbuf__printf(out, ", %zu CPU%s", nr_cpus, text__plural(nr_cpus));
}

static void print_heading(const struct top *top, const struct table *table, struct outbuf *out)
{
	const struct evlist *evlist = top->profile.evlist;
	u32 first = table->hists->first_event;

	outbuf__printf(out,
		       "\n   PerfTop: %7.0f irqs/sec  kernel:%4.1f%%  lost: %" PRIu64 "  drop: %" PRIu64 " [",
		       top->rate, top->kernel_percent, session__nr_lost(top->session), top__nr_dropped(top));
	evsel__print_rate(evlist__at(evlist, first), out);
	for (u32 i = 0; i < table->hists->nr_events; i++)
		outbuf__printf(out, "%s%s", i ? ", " : " ",
			       merge__name(&top->profile.merge, evlist__at(evlist, first + i)));
	outbuf__puts(out, "],  (");
	print_target(&top->capture, out);
	outbuf__puts(out, ")\n");
	outbuf__repeat(out, '-', RULE_WIDTH);
	outbuf__puts(out, "\n\n");
}

static void cut_to_lines(struct outbuf *text, u32 nr_lines)
{
	for (size_t i = 0; i < text->len; i++) {
		if (text->data[i] == '\n' && !--nr_lines)
			text->len = i + 1;
	}
}

/* The hottest function of that name, if there are several. */
static void print_instructions(struct top *top, const struct top_view *view, struct event_span events,
			       struct outbuf *out)
{
	const string_vec names = { .at = (char **)&view->annotated, .nr = 1 };
	hot_symbol_vec symbols __cleanup(hot_symbols__exit) = {};

	hot_symbols__gather(&symbols, &top->profile, events.first, events.nr);
	vec__for_each(hot, &symbols) {
		if (!symbol__is_among(hot->symbol, &names))
			continue;
		top->error = error__first(
			top->error,
			hot_symbols__print(&(hot_symbol_vec){ .at = hot, .nr = 1 }, &view->annotate,
					   &(struct listing_config){ .only_sampled = true }, NULL, out));
		return;
	}
	outbuf__puts(out, "No samples in ");
	outbuf__escaped(out, view->annotated);
	outbuf__puts(out, ".\n");
}

/* `nr_lines` is 0 off a terminal. */
static void print_table(struct top *top, const struct top_view *view, struct event_span events, u32 nr_lines,
			struct outbuf *out)
{
	struct hists hists __cleanup(hists__exit) = {};
	struct table_config config = view->table;
	struct table table __cleanup(table__exit);
	struct outbuf text __outbuf = { .has_colors = out->has_colors };
	u32 max_entries = view->max_entries ?: nr_lines ?: USUAL_NR_ENTRIES;

	config.quiet = true;
	hists__build(&hists, &top->profile, events.first, events.nr);

	/* A hierarchy's groups are the sums of all their entries. */
	if (!top->config->hist.hierarchy)
		hists.entries.nr = min(hists.entries.nr, max_entries);
	table__init(&table, &hists, &config);
	if (view->annotated)
		print_instructions(top, view, events, &text);
	else
		hists__print(&hists, &table, &text);
	if (top->config->hist.hierarchy || (nr_lines && !view->max_entries))
		cut_to_lines(&text, max_entries);

	print_heading(top, &table, out);
	outbuf__write(out, text.data, text.len);
}

static void print_tables(struct top *top, const struct top_view *view, struct outbuf *out)
{
	const int heading_height = 4;
	event_span_vec all __cleanup(vec__exit) = {}, shown __cleanup(vec__exit) = {};
	struct winsize size = {};
	u32 nr_lines = 0;

	profile__list_tables(&top->profile, TRISTATE_UNSET, &all);
	vec__for_each(events, &all) {
		if (!evsel__is_dummy(evlist__at(top->profile.evlist, events->first)))
			vec__push(&shown, *events);
	}
	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row && shown.nr) {
		nr_lines = max((size.ws_row - 1) / (int)shown.nr - heading_height, 1);
		outbuf__puts(out, CLEAR_SCREEN);
	}
	vec__for_each(events, &shown)
		print_table(top, view, *events, nr_lines, out);
}

static void await_key(struct top *top, struct outbuf *out)
{
	int key = terminal__read(TOP_POLL_MSEC);

	if (key == 'q' || key == 'Q' || key == TERMINAL_INTERRUPTED || key == TERMINAL_GONE)
		top->is_over = true;
	else if (key == TERMINAL_SUSPENDED)
		terminal__suspend();
	else if (key == 'f' && top__handle_key(top, key))
		outbuf__puts(out, top->is_frozen ? "Frozen: f goes on.\n" : "");
	else if (key >= 0 && !top__handle_key(top, key))
		outbuf__puts(out,
			     "q quit, f freeze, z only new samples, K hide the kernel, U hide user space\n");
}

static struct error *follow(struct top *top, const struct top_view *view, bool reads_keys, struct outbuf *out)
{
	while (!top->is_over && !top->target_is_gone) {
		if (top__advance(top))
			print_tables(top, view, out);
		else if (reads_keys)
			await_key(top, out);
		else if (!top->is_over)
			poll(NULL, 0, TOP_POLL_MSEC);
		TRY(outbuf__flush(out));
	}
	return NULL;
}

struct error *top__print(struct top *top, const struct top_view *view, struct outbuf *out)
{
	struct error *err;

	if (!terminal__is_ours())
		return follow(top, view, false, out);
	terminal__take("");
	err = follow(top, view, true, out);
	terminal__release();
	return err;
}
