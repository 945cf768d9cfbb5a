// SPDX-License-Identifier: GPL-2.0
/* The flame graph, with the root at the top. A box is as wide as its share of the box that is zoomed into. */
#include "util/hist/flame.h"

#include "util/ui/browser/parts.h"

struct flame_view {
	struct view view;
	struct browser *browser;
	struct flame flame;
	u64 generation;
	u32 selected, zoomed;
	u32 deepest; /* where going up started, so that going down can return */
	u64_vec outer_zooms;
	u32 top; /* the depth of the first row */
	char *search;
};

struct extent {
	int left, right;
};

static void flame_view__exit(struct flame_view *self)
{
	flame__exit(&self->flame);
	vec__exit(&self->outer_zooms);
	free(self->search);
}

static const struct flame_node *node_at(const struct flame_view *self, u32 id)
{
	return &self->flame.nodes.at[id];
}

static void flame_view__catch_up(struct flame_view *self)
{
	u64 selected = 0, zoomed = 0;

	if (self->generation == self->browser->generation)
		return;
	if (self->flame.nodes.nr) {
		selected = node_at(self, self->selected)->key;
		zoomed = node_at(self, self->zoomed)->key;
	}
	flame__exit(&self->flame);
	flame__build(&self->flame, &self->browser->shown.hists);
	self->generation = self->browser->generation;
	self->zoomed = flame__find(&self->flame, zoomed);
	self->selected = self->deepest = flame__find(&self->flame, selected) ?: self->zoomed;
}

/* For a node within the zoom, or above it. */
static struct extent extent_of(const struct flame_view *self, u32 id)
{
	const struct flame_node *node = node_at(self, id), *zoomed = node_at(self, self->zoomed);
	int width = self->view.screen->canvas.columns;
	double scale = width / (double)max(zoomed->total.period, (u64)1);
	u64 start = node->start - zoomed->start;

	if (id <= self->zoomed)
		return (struct extent){ 0, width };
	return (struct extent){ (int)((double)start * scale + 0.5),
				(int)((double)(start + node->total.period) * scale + 0.5) };
}

static bool is_visible(const struct flame_view *self, u32 id)
{
	struct extent extent = extent_of(self, id);

	return extent.right > extent.left;
}

static enum style style_of(const struct flame_view *self, u32 id)
{
	const struct flame_node *node = node_at(self, id);
	int shade = (int)(hash__bytes(node->name, strlen(node->name)) % NR_FLAME_SHADES);

	if (id == self->selected)
		return STYLE_FLAME_SELECTED;
	if (self->search && id != FLAME_ROOT && strstr(node->name, self->search))
		return STYLE_FLAME_MATCH;
	if (!node->frame || id < self->zoomed)
		return STYLE_FLAME_CONTEXT;
	return (node->frame->in_kernel ? STYLE_FLAME_KERNEL : STYLE_FLAME_USER) + shade;
}

static void draw_box(const struct flame_view *self, struct area area, u32 id)
{
	const struct flame_node *node = node_at(self, id);
	struct extent extent = extent_of(self, id);
	struct pen pen = screen__pen(self->view.screen, area.row + (int)(node->depth - self->top));
	enum style style = style_of(self, id);

	if (node->depth < self->top)
		return;
	pen.left = min(extent.left, area.width - 1);
	pen.width = max(extent.right - extent.left, 1);
	pen__text(&pen, style, id == self->selected ? "▶" : "▏");
	if (pen.width > 2)
		pen__field(&pen, style, node->name, pen.width - 1);
	pen__fill(&pen, style);
}

static void draw_boxes(const struct flame_view *self, struct area area)
{
	u32_vec pending __cleanup(vec__exit) = {};
	u32 end = self->top + area.height;

	for (u32 id = self->zoomed; id != FLAME_ROOT;) {
		id = node_at(self, id)->parent;
		if (node_at(self, id)->depth < end)
			draw_box(self, area, id);
	}
	vec__push(&pending, self->zoomed);
	while (pending.nr) {
		u32 id = pending.at[--pending.nr];
		const struct flame_node *node = node_at(self, id);

		if (node->depth >= end || !is_visible(self, id))
			continue;
		draw_box(self, area, id);
		for (u32 i = 0; i < node->nr_children; i++)
			vec__push(&pending, node->first_child + i);
	}
	if (area.height)
		draw_box(self, area, self->selected);
}

static void draw_details(const struct flame_view *self)
{
	const struct flame_node *node = node_at(self, self->selected);
	u64 whole = self->browser->shown.hists.totals->period;
	double percent = percent_of(node->total.period, whole);
	struct pen pen = screen__pen(self->view.screen, 1);

	pen__printf(&pen, style__of_percent(percent), "%.2f%%", percent);
	pen__printf(&pen, STYLE_NORMAL, " (self %.2f%%)  ", percent_of(node->own.period, whole));
	pen__text(&pen, STYLE_HEADING, node->name);
	if (node->frame && node->frame->object)
		pen__printf(&pen, STYLE_DIM, "  %s", node->frame->object->short_name);
	pen__printf(&pen, STYLE_NORMAL, "  %" PRIu64 " samples", node->total.nr_samples);
}

static void draw_flame(struct view *view)
{
	struct flame_view *self = container_of(view, struct flame_view, view);
	struct area area = screen__body(view->screen, 1);
	u32 depth, height = max(area.height, 1), margin = height / 3;
	char *found __free = NULL;

	flame_view__catch_up(self);
	depth = node_at(self, self->selected)->depth;
	self->top = min(self->top, depth - min(depth, min(margin, 2U)));
	if (depth + margin >= self->top + height)
		self->top = depth + margin + 1 - height;

	draw_boxes(self, area);
	draw_details(self);
	browser__draw_title(self->browser);
	if (self->search)
		found = xasprintf("%s: %.2f%% · n next · ", self->search,
				  percent_of(flame__matching_period(&self->flame, self->zoomed, self->search),
					     self->browser->shown.hists.totals->period));
	screen__draw_status(view->screen, "%s? help · arrows move · Enter zoom · Esc back · / search",
			    found ?: "");
}

static void select_node(struct flame_view *self, u32 id)
{
	self->selected = self->deepest = id;
}

static void go_down(struct flame_view *self)
{
	const struct flame_node *node = node_at(self, self->selected);
	u32 id = self->selected < self->zoomed ? self->zoomed : self->deepest;

	while (node_at(self, id)->parent > self->selected)
		id = node_at(self, id)->parent;
	if (id != self->selected)
		self->selected = id;
	else if (node->nr_children)
		select_node(self, node->first_child);
}

static void go_sideways(struct flame_view *self, int direction, bool even_if_hidden)
{
	u32 depth = node_at(self, self->selected)->depth;

	for (u32 id = self->selected + direction; id < self->flame.nodes.nr; id += direction) {
		if (node_at(self, id)->depth != depth || !flame__is_within(&self->flame, id, self->zoomed))
			return;
		if (even_if_hidden || is_visible(self, id)) {
			select_node(self, id);
			return;
		}
	}
}

static void zoom_in(struct flame_view *self)
{
	if (self->selected == self->zoomed)
		return;
	vec__push(&self->outer_zooms, node_at(self, self->zoomed)->key);
	self->zoomed = self->selected;
	self->top = UINT32_MAX;
}

static void zoom_out(struct flame_view *self)
{
	self->zoomed = flame__find(&self->flame, self->outer_zooms.at[--self->outer_zooms.nr]);
	if (!flame__is_within(&self->flame, self->selected, self->zoomed))
		self->selected = self->zoomed;
	select_node(self, self->selected);
}

static bool is_lighter(const struct flame_view *self, u32 a, u32 b)
{
	return (COMPARE(node_at(self, a)->total.period, node_at(self, b)->total.period) ?: COMPARE(b, a)) < 0;
}

/* The matches come in order of weight, starting again after the lightest. */
static void go_to_match(struct flame_view *self, bool from_start)
{
	u32 next = FLAME_ROOT, first = FLAME_ROOT;

	for (u32 id = max(self->zoomed, 1U); self->search && id < self->flame.nodes.nr; id++) {
		if (!strstr(node_at(self, id)->name, self->search) ||
		    !flame__is_within(&self->flame, id, self->zoomed))
			continue;
		if (!first || is_lighter(self, first, id))
			first = id;
		if (!from_start && is_lighter(self, id, self->selected) &&
		    (!next || is_lighter(self, next, id)))
			next = id;
	}
	if (first)
		select_node(self, next ?: first);
}

static void search(struct flame_view *self)
{
	char *text __free = popup__input(&self->view, "Mark names that contain", NULL);

	if (!text)
		return;
	replace_string(&self->search, *text ? take(text) : NULL);
	go_to_match(self, true);
}

static const struct key_help flame_help[] = {
	{ "Up Down", "to the caller, to a callee" },
	{ "Left Right", "to the next box in the row" },
	{ "Tab Shift-Tab", "the same, through boxes too narrow to see" },
	{ "Home", "to the box that is zoomed into" },
	{ "Enter", "zoom into this box" },
	{ "Esc Backspace", "zoom out, and at last go back to the table" },
	{ "/ n", "mark names that contain a text; the next of them" },
	{ "a", "annotate this function" },
	{ "l", "warnings and other messages" },
	{ "q g", "back to the table" },
	{},
};

static void move(struct flame_view *self, int key)
{
	if (key == KEY_UP)
		self->selected = node_at(self, self->selected)->parent;
	else if (key == KEY_DOWN)
		go_down(self);
	else if (key == KEY_LEFT || key == KEY_RIGHT)
		go_sideways(self, key == KEY_LEFT ? -1 : 1, false);
	else if (key == KEY_TAB || key == KEY_BACK_TAB)
		go_sideways(self, key == KEY_TAB ? 1 : -1, true);
	else if (key == KEY_HOME)
		self->selected = self->zoomed;
	else if (key == 'n')
		go_to_match(self, false);
}

void browser__show_flame(struct browser *browser)
{
	struct flame_view self __cleanup(flame_view__exit) = { { browser->view.screen, draw_flame },
							       browser };

	for (;;) {
		int key = view__next_key(&self.view);
		bool goes_back = key == KEY_ESCAPE || key == KEY_BACKSPACE;

		if (key == 'q' || key == 'g' || key == KEY_CLOSE || (goes_back && !self.outer_zooms.nr))
			return;
		if (goes_back)
			zoom_out(&self);
		else if (key == KEY_ENTER)
			zoom_in(&self);
		else if (key == '/')
			search(&self);
		else if (key == 'a')
			browser__annotate(browser, &self.view, node_at(&self, self.selected)->frame);
		else if (key == 'l')
			popup__notes(&self.view);
		else if (key == '?' || key == 'h' || key == KEY_F1)
			popup__help(&self.view, "Flame graph", flame_help);
		else
			move(&self, key);
	}
}
