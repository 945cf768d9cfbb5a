// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/zoom.h"

#include "lib/text.h"

static const struct task_key {
	const char *name, *noun;
} task_keys[] = { { "tid", "thread" }, { "pid", "thread" }, { "tgid", "process" }, { "comm", "command" } };

/* The finest that the profile is sorted by, or NULL. */
static const struct column *find_task_key(const struct profile *profile, const char **noun)
{
	array__for_each(key, task_keys) {
		const struct column *column = layout__find(&profile->layout, key->name);

		if (noun)
			*noun = key->noun;
		if (column)
			return column;
	}
	return NULL;
}

static const char *object_name(const struct hist_frame *frame)
{
	return frame->object ? frame->object->short_name : "[unknown]";
}

static bool zoom__of_task(struct zoom *zoom, const struct hists *hists, const struct hist_entry *entry)
{
	const struct column *key = find_task_key(hists->profile, NULL);
	struct outbuf text __outbuf = {};
	struct cell cell;

	if (!key)
		return false;
	cell = hists__cell(hists, entry, key);
	key->print(&cell, &text);
	zoom->task = cell.value;
	zoom->text = xstrdup(text__trim((char *)outbuf__str(&text)));
	return true;
}

static bool tells_objects_apart(const struct layout *layout)
{
	static const char *const keys[] = { "dso", "symbol", "symoff", "dso_from", "symbol_from" };

	array__for_each(key, keys) {
		if (layout__find(layout, *key))
			return true;
	}
	return false;
}

bool zoom__of_entry(struct zoom *zoom, enum zoom_kind kind, const struct hists *hists,
		    const struct hist_entry *entry)
{
	*zoom = (struct zoom){ .kind = kind };
	if (kind == ZOOM_TASK)
		return zoom__of_task(zoom, hists, entry);
	if (!tells_objects_apart(&hists->profile->layout))
		return false;
	zoom->text = xstrdup(kind == ZOOM_KERNEL ?
				     "kernel" :
				     object_name(profile__hist_frame(hists->profile, entry->hist_frame)));
	return true;
}

const char *zoom__noun(const struct zoom *zoom, const struct profile *profile)
{
	static const char *const nouns[] = { [ZOOM_OBJECT] = "object",
					     [ZOOM_KERNEL] = "mode",
					     [ZOOM_SEARCH] = "search",
					     [ZOOM_STACKS] = "stacks with" };
	const char *noun = nouns[zoom->kind];

	if (zoom->kind == ZOOM_TASK)
		find_task_key(profile, &noun);
	return noun;
}

struct zoom *zooms__find(const zoom_vec *zooms, enum zoom_kind kind)
{
	vec__for_each(zoom, zooms) {
		if (zoom->kind == kind)
			return zoom;
	}
	return NULL;
}

bool zooms__remove(zoom_vec *zooms, enum zoom_kind kind)
{
	struct zoom *zoom = zooms__find(zooms, kind);

	if (!zoom)
		return false;
	free(zoom->text);
	memmove(zoom, zoom + 1, (&vec__last(zooms) - zoom) * sizeof(*zoom));
	zooms->nr--;
	return true;
}

void zooms__add(zoom_vec *zooms, struct zoom zoom)
{
	zooms__remove(zooms, zoom.kind);
	vec__push(zooms, zoom);
}

void zooms__exit(zoom_vec *zooms)
{
	vec__for_each(zoom, zooms)
		free(zoom->text);
	vec__exit(zooms);
}

/* A search looks at the symbol, or where that is not a key, at every key. */
static bool entry_contains(const struct hists *hists, const struct hist_entry *entry, const char *text,
			   struct outbuf *scratch)
{
	const struct layout *layout = &hists->profile->layout;
	const struct column *symbol = layout__find(layout, "symbol");

	vec__for_each(key, &layout->shown) {
		struct cell cell;

		if (column__is_measure(*key) || (symbol && *key != symbol))
			continue;
		cell = hists__cell(hists, entry, *key);
		scratch->len = 0;
		(*key)->print(&cell, scratch);
		if (strstr(outbuf__str(scratch), text))
			return true;
	}
	return false;
}

static bool zoom__keeps(const struct zoom *zoom, const struct hists *hists, const struct hist_entry *entry,
			struct outbuf *scratch)
{
	const struct hist_frame *frame = profile__hist_frame(hists->profile, entry->hist_frame);

	switch (zoom->kind) {
	case ZOOM_TASK:
		return hists__cell(hists, entry, find_task_key(hists->profile, NULL)).value == zoom->task;
	case ZOOM_OBJECT:
		return text__equals(object_name(frame), zoom->text);
	case ZOOM_KERNEL:
		return frame->in_kernel;
	case ZOOM_STACKS:
		return true;
	default:
		return entry_contains(hists, entry, zoom->text, scratch);
	}
}

bool zooms__keep(const zoom_vec *zooms, const struct hists *hists, const struct hist_entry *entry,
		 struct outbuf *scratch)
{
	vec__for_each(zoom, zooms) {
		if (!zoom__keeps(zoom, hists, entry, scratch))
			return false;
	}
	return true;
}
