// SPDX-License-Identifier: GPL-2.0
#include "util/probe/probe.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>

#include "lib/text.h"
#include "util/probe/arguments.h"
#include "util/probe/markers.h"

void probe_vec__exit(probe_vec *probes)
{
	vec__for_each(probe, probes) {
		free(probe->group);
		free(probe->event);
		free(probe->place);
		free(probe->fetches);
		free(probe->description);
	}
	vec__exit(probes);
}

void probe__print(const struct probe *probe, struct outbuf *out)
{
	outbuf__printf(out, "%c:%s/%s %s%s", probe->is_return ? 'r' : 'p', probe->group, probe->event,
		       probe->place, probe->fetches);
}

/* Of a name that is too long the end is kept, which tells more than its namespaces do. */
char *probe_name__from(const char *text, size_t max_length)
{
	struct outbuf name __outbuf = {};
	bool has_gap = false;
	const char *kept;

	for (; *text; text++) {
		if (isalnum((u8)*text) || *text == '_')
			outbuf__printf(&name, "%s%c", has_gap && name.len ? "_" : "", *text);
		has_gap = !isalnum((u8)*text) && *text != '_';
	}
	kept = outbuf__str(&name) + (name.len > max_length ? name.len - max_length : 0);
	return xasprintf("%s%s", !*kept || isdigit((u8)*kept) ? "_" : "", kept);
}

/* The names and types of the fields, without the ways to them. */
static char *fetches__signature(const char *fetches)
{
	string_vec each __cleanup(string_vec__exit) = {};
	struct outbuf signature = {};

	text__split(fetches, " ", &each);
	vec__for_each(fetch, &each)
		outbuf__printf(&signature, " %.*s%s", (int)strcspn(*fetch, "="), *fetch,
			       strrchr(*fetch, ':') ?: "");
	return outbuf__detach(&signature);
}

struct translation {
	struct probe_target *target;
	const struct probe_definition *definition;
	probe_vec *probes;
	size_t first;
};

/* Sites share an event only if they record the same fields. */
static bool translation__name_is_free(const struct translation *self, const struct probe *probe)
{
	char *signature __free = fetches__signature(probe->fetches);

	for (size_t i = self->first; i < self->probes->nr; i++) {
		const struct probe *other = &self->probes->at[i];
		char *other_signature __free = fetches__signature(other->fetches);

		if (text__equals(other->event, probe->event) &&
		    (!text__equals(signature, other_signature) || other->is_return != probe->is_return))
			return false;
	}
	return true;
}

/* Takes over the place. */
static void translation__add(struct translation *self, const char *group, const char *event, char *place,
			     const char *fetches, bool is_return)
{
	const struct probe_definition *definition = self->definition;
	const struct probe_target *target = self->target;
	struct outbuf description = {};
	struct probe probe = { .group = xstrdup(definition->group ?: group),
			       .event = xstrdup(definition->event ?: event),
			       .place = place,
			       .fetches = xstrdup(fetches),
			       .is_kernel = target->is_kernel,
			       .is_return = is_return };

	for (int i = 1; !translation__name_is_free(self, &probe); i++)
		replace_string(&probe.event, xasprintf("%s_%d", definition->event ?: event, i));
	outbuf__printf(&description, "on %s", definition->point.text);
	if (!target->is_kernel || target->module)
		outbuf__printf(&description, " in %s", target->name);
	vec__for_each(argument, &definition->arguments)
		outbuf__printf(&description, "%s %.*s", argument == definition->arguments.at ? " with" : "",
			       (int)strcspn(*argument, "="), *argument);
	probe.description = outbuf__detach(&description);
	vec__push(self->probes, probe);
}

static struct error *translation__add_marker(struct translation *self, const struct marker *marker)
{
	struct probe_target *target = self->target;
	char *provider __free = xstrndup(marker->name, strcspn(marker->name, ":"));
	char *group __free = probe_name__from(provider, MAX_EVENT_NAME);
	char *event __free = probe_name__from(strchr(marker->name, ':'), MAX_EVENT_NAME);
	char *place __free = probe_target__place(target, marker->address);
	struct outbuf fetches __outbuf = {};
	u64 counter = 0;

	if (!place ||
	    (marker->semaphore && !elf_file__address_to_offset(target->elf, marker->semaphore, &counter)))
		return error__new("the marker %s lies outside %s", marker->name, target->name);
	if (counter)
		replace_string(&place, xasprintf("%s(%#" PRIx64 ")", place, counter));
	marker__fetch_arguments(marker, target, &fetches);
	translation__add(self, group, event, take(place), outbuf__str(&fetches), false);
	return NULL;
}

static struct error *translation__add_markers(struct translation *self)
{
	marker_vec markers __cleanup(marker_vec__exit) = {};
	const char *glob = self->definition->point.name;

	if (self->definition->arguments.nr)
		return error__new("a marker has its own arguments, and takes no others");
	if (!self->target->is_kernel)
		elf_file__list_markers(self->target->elf, &markers);
	vec__for_each(marker, &markers) {
		if (!fnmatch(glob, marker->name, 0))
			TRY(translation__add_marker(self, marker));
	}
	if (self->probes->nr > self->first)
		return NULL;
	return error__hint(
		error__new("%s has no marker %s", self->target->name, glob),
		"perf list sdt shows the markers of the objects that perf buildid-cache --add has been given.");
}

static char *site__event_name(const struct probe_site *site, const struct probe_point *point)
{
	char *name __free = probe_name__from(site->name, MAX_EVENT_NAME);

	if (point->kind == POINT_LINE)
		return xasprintf("%s_L%" PRIu64, name, point->number);
	return xasprintf("%s%s", name, point->kind == POINT_RETURN ? "__return" : "");
}

/*
 * `misses` counts, for each argument, the sites at which it has no value. It is an error if that is all of
 * them.
 */
static struct error *translation__add_site(struct translation *self, const struct probe_site *site,
					   size_t nr_sites, u64_vec *misses)
{
	const string_vec *arguments = &self->definition->arguments;
	char *event __free = site__event_name(site, &self->definition->point);
	struct site_variables variables __cleanup(site_variables__exit) = {};
	struct outbuf fetches __outbuf = {};
	char *place;

	if (arguments->nr)
		site_variables__init(&variables, self->target, site);
	for (size_t i = 0; i < arguments->nr; i++) {
		struct error *err = site_variables__fetch(&variables, arguments->at[i], &fetches);

		if (err && (err->errnum != ENODATA || ++*vec__slot(misses, i) == nr_sites))
			return err;
		error__delete(err);
	}
	place = probe_target__place(self->target, site->address);
	if (!place)
		return error__new("%s has no code at %#" PRIx64, self->target->name, site->address);
	translation__add(self, self->target->group, event, place, outbuf__str(&fetches), site->is_return);
	return NULL;
}

struct error *probe_target__translate(struct probe_target *target, const struct probe_definition *definition,
				      probe_vec *probes)
{
	struct translation translation = { target, definition, probes, probes->nr };
	site_vec sites __cleanup(site_vec__exit) = {};
	u64_vec misses __cleanup(vec__exit) = {};
	bool needs_variables = false;

	if (definition->point.kind == POINT_MARKER)
		return translation__add_markers(&translation);
	vec__for_each(argument, &definition->arguments)
		needs_variables |= probe_argument__names_variables(*argument);
	TRY(probe_target__find_sites(target, &definition->point, needs_variables, &sites));
	vec__for_each(site, &sites)
		TRY(translation__add_site(&translation, site, sites.nr, &misses));
	for (size_t i = 0; i < misses.nr; i++) {
		if (misses.at[i])
			log__warning(target->log,
				     "'%s' has no value at %" PRIu64
				     " of the %zu places of %s, which get an event without it",
				     definition->arguments.at[i], misses.at[i], sites.nr,
				     definition->point.text);
	}
	return NULL;
}
