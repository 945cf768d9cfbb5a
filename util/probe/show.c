// SPDX-License-Identifier: GPL-2.0
#include "util/probe/show.h"

#include "lib/escape.h"
#include "lib/text.h"
#include "util/probe/names.h"
#include "util/probe/variables.h"
#include "util/symbol/dwarf/locations.h"

static void put_sorted(string_vec *lines, const char *indent, struct outbuf *out)
{
	vec__sort(lines, string__compare);
	for (size_t i = 0; i < lines->nr; i++) {
		if (!i || !text__equals(lines->at[i], lines->at[i - 1]))
			outbuf__printf(out, "%s%s\n", indent, lines->at[i]);
	}
}

void probe_target__show_functions(struct probe_target *target, const char *filter, struct outbuf *out)
{
	string_vec names __cleanup(string_vec__exit) = {};

	vec__for_each(function, &target->functions) {
		char *name __free = target->config->symbols.no_demangle ?
					    xstrdup(function->name) :
					    function_name__shown(function->name);

		if (name_filter__matches(filter, name))
			vec__push(&names, escape__dup(name));
	}
	put_sorted(&names, "", out);
}

/* Tabs stay what they are. */
static void put_source(const char *text, struct outbuf *out)
{
	for (size_t len; *text; text += len + !!text[len]) {
		len = strcspn(text, "\t\r");
		outbuf__escaped_bytes(out, text, len);
		outbuf__repeat(out, '\t', text[len] == '\t');
	}
	outbuf__putc(out, '\n');
}

/* A function is shown up to the brace that closes it, if that follows its last statement. */
static u64 source_lines__last(const struct source_lines *lines, const string_vec *text)
{
	u64 last = lines->first_line;

	if (!lines->function)
		return text->nr;
	vec__for_each(line, &lines->all)
		last = max(last, line->statement.line);
	for (u64 number = last; number && number <= text->nr && number <= last + 3; number++) {
		if (*text->at[number - 1] == '}')
			return number;
	}
	return last;
}

struct error *probe_target__show_lines(struct probe_target *target, const char *range_text,
				       struct outbuf *out)
{
	struct probe_point range __cleanup(probe_point__exit) = {};
	struct source_lines lines __cleanup(source_lines__exit) = {};
	string_vec text __cleanup(string_vec__exit) = {};
	struct intmap has_code __cleanup(intmap__exit) = {};
	u64 first, last;

	TRY(probe_point__parse_range(&range, range_text));
	TRY(probe_target__find_lines(target, &range, &lines));
	TRY(source_file__read(lines.file, target->config->source_folder, &text));
	vec__for_each(line, &lines.all)
		intmap__set(&has_code, line->statement.line, line);
	first = max(lines.first_line + range.number, (u64)1);
	last = range.last_line == UINT32_MAX ? source_lines__last(&lines, &text) :
					       lines.first_line + range.last_line;
	if (first > text.nr)
		return error__new("%s has only %zu lines", lines.file, text.nr);

	outbuf__printf(out, "<%s%s%s:%" PRIu64 ">\n", lines.function ?: "", lines.function ? "@" : "",
		       lines.file, first - lines.first_line);
	for (u64 number = first; number <= min(last, text.nr); number++) {
		if (intmap__find(&has_code, number) || number == lines.first_line)
			outbuf__printf(out, "%7" PRIu64 "  ", number - lines.first_line);
		else
			outbuf__repeat(out, ' ', 9);
		put_source(text.at[number - 1], out);
	}
	return NULL;
}

static void put_ranges(const struct variable *variable, const struct elf_symbol *function, struct outbuf *out)
{
	struct span_map ranges __cleanup(span_map__exit) = {};

	if (!variable->entry.unit || !entry__add_expression_ranges(&variable->entry, DW_AT_location, &ranges))
		span_map__add(&ranges, function->address, function->address + function->size, 0);
	span_map__finish(&ranges);
	outbuf__printf(out, "\t@<%s+[", function->name);
	vec__for_each(span, &ranges.spans)
		outbuf__printf(out, "%s%" PRId64 "-%" PRId64, span == ranges.spans.at ? "" : ",",
			       (s64)(span->start - function->address), (s64)(span->end - function->address));
	outbuf__puts(out, "]>");
}

static void probe_site__show_variables(struct probe_target *target, const struct probe_site *site,
				       const struct variable_view *view, struct outbuf *out)
{
	const struct elf_symbol *function = probe_target__function_at(target, site->address);
	char *holder __free = function ? function_name__shown(function->name) : xstrdup(site->name);
	struct site_variables variables __cleanup(site_variables__exit) = {};
	string_vec lines __cleanup(string_vec__exit) = {};

	site_variables__init(&variables, target, site);
	if (view->with_globals)
		site_variables__add_globals(&variables);
	vec__for_each(variable, &variables.all) {
		struct fetch fetch __cleanup(fetch__exit) = {};
		bool has_value = site_variables__locate(&variables, variable, 0, &fetch);
		struct outbuf line __outbuf = {}, type __outbuf = {};

		if (!name_filter__matches(view->filter, variable->name) || (!has_value && !view->with_ranges))
			continue;
		if (view->with_ranges)
			outbuf__puts(&line, has_value ? "[VAL]\t" : "[INV]\t");
		type__print(variable->type, &type);
		for (char *space; (space = strstr(outbuf__str(&type), " *")); type.len--)
			memmove(space, space + 1, strlen(space));
		outbuf__escaped(&line, outbuf__str(&type));
		outbuf__putc(&line, '\t');
		outbuf__escaped(&line, variable->name);
		if (view->with_ranges && function)
			put_ranges(variable, function, &line);
		vec__push(&lines, outbuf__detach(&line));
	}
	outbuf__puts(out, "\t@<");
	outbuf__escaped(out, holder);
	outbuf__printf(out, "+%" PRIu64 ">\n", function ? site->address - function->address : 0);
	put_sorted(&lines, "\t\t", out);
	if (!lines.nr)
		outbuf__puts(out, "\t\t(No matched variables)\n");
}

struct error *probe_target__show_variables(struct probe_target *target, const char *point,
					   const struct variable_view *view, struct outbuf *out)
{
	struct probe_definition definition __cleanup(probe_definition__exit) = {};
	site_vec sites __cleanup(site_vec__exit) = {};

	TRY(probe_definition__parse(&definition, point));
	if (definition.arguments.nr || definition.point.kind == POINT_MARKER)
		return error__usage("--vars takes a function or a line, without arguments");
	if (!probe_target__source(target) && !probe_target__btf(target))
		return error__hint(
			error__new("%s has no debug information, and so no variables", target->name),
			"Compile it with -g, or install its debug symbols.");
	TRY(probe_target__find_sites(target, &definition.point, true, &sites));
	outbuf__printf(out, "Available variables at %s\n", definition.point.text);
	vec__for_each(site, &sites)
		probe_site__show_variables(target, site, view, out);
	return NULL;
}

/* "handle:3@server.c", or as much of that as is known. */
static void probe_target__describe(struct probe_target *target, u64 address, bool is_return,
				   struct outbuf *out)
{
	const struct elf_symbol *function = probe_target__function_at(target, address);
	struct scope_chain chain __cleanup(scope_chain__exit) = {};
	const struct source_chain *source = NULL;
	char *name __free = NULL;
	u64 offset;

	if (!function) {
		outbuf__printf(out, "%#" PRIx64, address);
		return;
	}
	name = function_name__shown(function->name);
	outbuf__printf(out, "%s%s", name, is_return ? "%return" : "");
	if (probe_target__source(target) && elf_file__address_to_offset(target->elf, address, &offset)) {
		probe_source__find_scopes(target->source, address, &chain);
		source = object__find_source(target->object, offset, DETAIL_LINES);
	}
	if (source && chain.entries.nr) {
		struct instance instance = { chain.unit, chain.entries.at[0], function->address };

		if (address != function->address)
			outbuf__printf(out, ":%d",
				       (int)(source->at[source->nr - 1].line - instance__line(&instance)));
		outbuf__printf(out, "@%s", instance__file(&instance));
	} else if (address != function->address) {
		outbuf__printf(out, "+%" PRIu64, address - function->address);
	}
}

static void probe__describe_place(const struct probe *probe, const struct probe_config *config,
				  struct outbuf *out)
{
	const char *colon = strrchr(probe->place, ':');
	char *path __free = colon && !probe->is_kernel ? xstrndup(probe->place, colon - probe->place) : NULL;
	struct probe_target *target __probe_target = NULL;
	u64 address = 0;

	if (path && !error__discard(probe_target__open(config, path, NULL, &target)))
		elf_file__offset_to_address(target->elf, strtoull(colon + 1, NULL, 0), &address);
	else if (text__starts_with(probe->place, "_text+") &&
		 !error__discard(probe_target__open(config, NULL, NULL, &target)))
		address = target->text_start + strtoull(probe->place + strlen("_text+"), NULL, 0);
	if (address)
		probe_target__describe(target, address, probe->is_return, out);
	else
		outbuf__printf(out, "%s%s", colon ? colon + 1 : probe->place,
			       probe->is_return ? "%return" : "");
	if (colon)
		outbuf__printf(out, " in %.*s", (int)(colon - probe->place), probe->place);
}

void probe__show(const struct probe *probe, const struct probe_config *config, struct outbuf *out)
{
	char *name __free = xasprintf("%s:%s", probe->group, probe->event);
	string_vec fetches __cleanup(string_vec__exit) = {};
	struct outbuf description __outbuf = {};

	if (!probe->description) {
		outbuf__puts(&description, "on ");
		probe__describe_place(probe, config, &description);
		text__split(probe->fetches, " ", &fetches);
	}
	vec__for_each(fetch, &fetches)
		outbuf__printf(&description, "%s %.*s", fetch == fetches.at ? " with" : "",
			       (int)strcspn(*fetch, "="), *fetch);
	outbuf__printf(out, "  %-20s (", name);
	outbuf__escaped(out, probe->description ?: outbuf__str(&description));
	outbuf__puts(out, ")\n");
}
