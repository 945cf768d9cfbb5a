// SPDX-License-Identifier: GPL-2.0
#include "util/probe/sites.h"

#include <fnmatch.h>

#include "lib/text.h"
#include "util/probe/exits.h"
#include "util/probe/names.h"

#define DEFAULT_MAX_SITES 128

/* A copy of a function, with what the symbols and the DWARF each know of it. */
struct copy {
	struct instance instance;	 /* has only the address, without DWARF */
	const struct elf_symbol *symbol; /* NULL if it is inlined */
};

typedef VEC(struct copy) copy_vec;

void site_vec__exit(site_vec *sites)
{
	vec__for_each(site, sites)
		free(site->name);
	vec__exit(sites);
}

static struct error *probe_target__need_source(struct probe_target *target)
{
	if (probe_target__source(target))
		return NULL;
	return error__hint(error__new("%s has no debug information, and so no source lines", target->name),
			   target->module    ? "A module can be probed by its functions." :
			   target->is_kernel ? "Name its vmlinux with -k." :
					       "Compile it with -g, or install its debug symbols.");
}

static void add_copy(copy_vec *copies, struct copy copy, const char *file)
{
	if (!file || (copy.instance.unit && source_path__matches(instance__file(&copy.instance), file)))
		vec__push(copies, copy);
}

static struct error *probe_target__find_copies(struct probe_target *target, const struct probe_point *point,
					       copy_vec *copies)
{
	struct probe_source *source = probe_target__source(target);
	function_vec functions __cleanup(vec__exit) = {};
	instance_vec inlined __cleanup(vec__exit) = {};

	if (point->file)
		TRY(probe_target__need_source(target));
	TRY(probe_target__find_functions(target, point->name, &functions));
	vec__for_each(function, &functions) {
		struct scope_chain chain __cleanup(scope_chain__exit) = {};
		struct copy copy = { .instance.address = (*function)->address, .symbol = *function };

		if (source)
			probe_source__find_scopes(source, copy.instance.address, &chain);
		if (chain.entries.nr)
			copy.instance =
				(struct instance){ chain.unit, chain.entries.at[0], copy.instance.address };
		add_copy(copies, copy, point->file);
	}
	if (!target->config->no_inlines)
		probe_target__find_inlined(target, point->name, &inlined);
	vec__for_each(instance, &inlined)
		add_copy(copies, (struct copy){ *instance }, point->file);
	return NULL;
}

static char *entry__shown_name(const struct entry *entry)
{
	struct entry_value linkage;
	const char *name = entry__value(entry, DW_AT_linkage_name, &linkage) ?
				   unit__string(linkage.unit, &linkage.value) :
				   entry__name(entry);

	return function_name__shown(name ?: "unknown");
}

static char *copy__name(const struct copy *copy)
{
	return copy->symbol ? function_name__shown(copy->symbol->name) :
			      entry__shown_name(&copy->instance.entry);
}

/*
 * Without optimisation, each parameter has one place for the whole function: in the frame that is yet to be.
 */
static bool instance__stores_arguments(const struct instance *instance)
{
	struct entry_value location, base;
	bool has_fixed_base = entry__own_value(&instance->entry, DW_AT_frame_base, &base) && base.is_block &&
			      cursor__u8(&base.block) == DW_OP_call_frame_cfa;

	entry__for_each_child(child, &instance->entry) {
		u8 operation;

		if (child.tag != DW_TAG_formal_parameter ||
		    !entry__own_value(&child, DW_AT_location, &location))
			continue;
		operation = location.is_block ? cursor__u8(&location.block) : 0;

		/* What lies above the canonical frame address was put there by the caller. */
		if (operation == DW_OP_fbreg ? !has_fixed_base || (s64)leb128__signed(&location.block) < 0 :
					       operation >= DW_OP_breg0 && operation <= DW_OP_breg31)
			return true;
	}
	return false;
}

static u64 copy__end_of_prologue(const struct copy *copy)
{
	u64 start = copy->instance.address, second = 0;

	vec__for_each(statement, source_unit__statements(copy->instance.unit)) {
		if (statement->address - start >= copy->symbol->size)
			continue;
		if (statement->ends_prologue)
			return statement->address;
		if (!second && statement->address > start)
			second = statement->address;
	}
	return second ?: start;
}

static struct probe_site *copy__add_site(const struct copy *copy, u64 address, site_vec *sites)
{
	vec__push(sites, (struct probe_site){ .address = address,
					      .name = copy__name(copy),
					      .scope = copy->instance.entry });
	return &vec__last(sites);
}

static struct error *probe_target__add_return(struct probe_target *target, const struct copy *copy,
					      site_vec *sites)
{
	struct function_exits exits __cleanup(function_exits__exit) = {};
	const char *name = copy->symbol->name;
	struct probe_site *site;

	if (target->is_go)
		return error__hint(error__new("a return probe would crash a Go program, whose stacks move"),
				   "perf latency -f %s times its calls without one.", name);
	if (!target->is_kernel && !function_name__returns_once(name))
		return error__new("a return probe on %s would crash the program", name);
	if (target->unwinds && !error__discard(probe_target__find_exits(target, copy->symbol, &exits)) &&
	    !exits.has_tail_calls && !exits.has_unknown_jumps && exits.all.nr) {
		vec__for_each(each, &exits.all) {
			if (each->kind == EXIT_RETURN)
				copy__add_site(copy, each->address, sites)->has_return_value = true;
		}
		return NULL;
	}
	if (target->unwinds && !target->config->forces)
		return error__hint(
			error__new(
				"an exception or a panic that passed a return probe on '%s' would end the program",
				name),
			"If none can, make the probe with perf probe --force. perf latency needs no such probe.");
	site = copy__add_site(copy, copy->symbol->address, sites);
	site->is_return = site->has_return_value = true;
	site->symbol = name;
	return NULL;
}

static struct error *probe_target__add_copy(struct probe_target *target, const struct probe_point *point,
					    const struct copy *copy, bool needs_variables, site_vec *sites)
{
	u64 address = copy->instance.address + point->number;

	if (point->kind == POINT_RETURN)
		return probe_target__add_return(target, copy, sites);
	if (point->number && copy->symbol && copy->symbol->size && point->number >= copy->symbol->size)
		return error__new("%s is only %" PRIu64 " bytes long", point->name, copy->symbol->size);
	if (point->number)
		TRY(probe_target__check_boundary(target, address));
	else if (needs_variables && copy->symbol && copy->instance.unit &&
		 instance__stores_arguments(&copy->instance))
		address = copy__end_of_prologue(copy);
	copy__add_site(copy, address, sites)->symbol =
		copy->symbol && address == copy->symbol->address ? copy->symbol->name : NULL;
	return NULL;
}

static struct error *probe_target__find_function_sites(struct probe_target *target,
						       const struct probe_point *point, bool needs_variables,
						       site_vec *sites)
{
	copy_vec copies __cleanup(vec__exit) = {};
	size_t nr_left_out = 0;

	TRY(probe_target__find_copies(target, point, &copies));
	if (!copies.nr)
		return probe_target__lacks(target, point->name);
	vec__for_each(copy, &copies) {
		if (!copy->symbol && (point->kind == POINT_RETURN || point->number))
			nr_left_out++;
		else
			TRY(probe_target__add_copy(target, point, copy, needs_variables, sites));
	}
	if (nr_left_out == copies.nr)
		return error__hint(
			error__new("%s is always inlined, so it has no return and no offsets", point->name),
			"Probe its start or one of its lines, or its caller.");
	if (nr_left_out)
		log__warning(target->log, "%s is also inlined in %zu place%s, which this probe does not see",
			     point->name, nr_left_out, text__plural(nr_left_out));
	return NULL;
}

/* Takes the statements of one file of a unit and, if `code` is not NULL, only those at its addresses. */
static void source_lines__add(struct source_lines *lines, struct source_unit *unit,
			      const struct instance *within, const struct span_map *code)
{
	const struct statement *previous = NULL;
	u64 unused;

	vec__for_each(statement, source_unit__statements(unit)) {
		bool is_within = !code || statement->address == within->address ||
				 span_map__find(code, statement->address, &unused);

		if (is_within && statement->line >= max(lines->first_line, 1U) &&
		    text__equals(source_unit__path(unit, statement->file), lines->file))
			vec__push(&lines->all,
				  (struct source_line){ *statement, within ? within->entry : (struct entry){},
							previous && previous->line == statement->line &&
								previous->file == statement->file });
		previous = statement;
	}
}

static struct error *source_lines__choose_file(struct source_lines *lines, const char *path, const char *name)
{
	if (lines->file && !text__equals(lines->file, path))
		return error__hint(error__new("'%s' is in both %s and %s", name, lines->file, path),
				   "Write FUNCTION@FILE, or give more of the file's path.");
	lines->file = path;
	return NULL;
}

static struct error *probe_source__find_file_lines(struct probe_source *source, const char *name,
						   struct source_lines *lines)
{
	vec__for_each(unit, &source->units) {
		bool has_file = false;

		source_unit__path(*unit, 0);
		for (u64 file = 0; file < (*unit)->files.files.nr; file++) {
			if (!source_path__matches(source_unit__path(*unit, file), name))
				continue;
			TRY(source_lines__choose_file(lines, source_unit__path(*unit, file), name));
			has_file = true;
		}
		if (has_file)
			source_lines__add(lines, *unit, NULL, NULL);
	}
	return NULL;
}

struct error *probe_target__find_lines(struct probe_target *target, const struct probe_point *point,
				       struct source_lines *lines)
{
	copy_vec copies __cleanup(vec__exit) = {};

	TRY(probe_target__need_source(target));
	if (!point->file && strchr(point->name, '.'))
		TRY(probe_source__find_file_lines(target->source, point->name, lines));
	if (lines->file)
		return NULL;
	TRY(probe_target__find_copies(target, point, &copies));
	vec__for_each(copy, &copies) {
		struct span_map code __cleanup(span_map__exit) = {};

		if (!copy->instance.unit)
			continue;
		if (lines->file && lines->first_line != instance__line(&copy->instance))
			return error__hint(error__new("several functions are called '%s'", point->name),
					   "Write FUNCTION@FILE or FILE:LINE, or give the mangled name.");
		TRY(source_lines__choose_file(lines, instance__file(&copy->instance), point->name));
		lines->first_line = instance__line(&copy->instance);
		lines->function = lines->function ?: copy__name(copy);
		entry__map_code(&copy->instance.entry, &code);
		source_lines__add(lines, copy->instance.unit, &copy->instance, &code);
	}
	if (lines->file)
		return NULL;
	return error__new("the debug information of %s has no function or file '%s'", target->name,
			  point->name);
}

void source_lines__exit(struct source_lines *lines)
{
	free(lines->function);
	vec__exit(&lines->all);
}

/*
 * The innermost function at the address that may have that line: one that is inlined there may start at it.
 */
static struct entry probe_source__scope_of(struct probe_source *source, const struct source_lines *lines,
					   const struct statement *statement)
{
	struct scope_chain chain __cleanup(scope_chain__exit) = {};
	struct entry best = {};
	u32 best_line = 0;

	probe_source__find_scopes(source, statement->address, &chain);
	vec__for_each(entry, &chain.entries) {
		struct instance instance = { chain.unit, *entry, statement->address };
		u32 line = entry->tag == DW_TAG_lexical_block ? UINT32_MAX : instance__line(&instance);

		if (line <= statement->line && line >= best_line &&
		    text__equals(instance__file(&instance), lines->file)) {
			best = *entry;
			best_line = line;
		}
	}
	return best.unit || !chain.entries.nr ? best : chain.entries.at[0];
}

/*
 * A line has several statements if it has several parts, as a loop's head does, or if the optimiser has
 * copied it. So that each pass over it is one hit, only those that start where its first one does are probed.
 */
static void probe_source__add_line(struct probe_source *source, const struct source_lines *lines, u32 number,
				   site_vec *sites)
{
	const struct statement *first = NULL;

	vec__for_each(line, &lines->all) {
		struct entry scope = line->scope;

		if (line->statement.line != number ||
		    (first && (line->continues || line->statement.column != first->column)))
			continue;
		first = first ?: &line->statement;
		if (!scope.unit)
			scope = probe_source__scope_of(source, lines, &line->statement);
		if (scope.unit)
			vec__push(sites, (struct probe_site){ .address = line->statement.address,
							      .name = entry__shown_name(&scope),
							      .scope = scope });
	}
}

static struct error *probe_target__find_line_sites(struct probe_target *target,
						   const struct probe_point *point, site_vec *sites)
{
	struct source_lines lines __cleanup(source_lines__exit) = {};
	string_vec text __cleanup(string_vec__exit) = {};
	u32 wanted, next = UINT32_MAX;

	TRY(probe_target__find_lines(target, point, &lines));
	if (point->kind == POINT_PATTERN) {
		TRY(source_file__read(lines.file, target->config->source_folder, &text));
		for (size_t i = 0; i < text.nr; i++) {
			if (!fnmatch(point->pattern, text__without_spaces(text.at[i]), 0))
				probe_source__add_line(target->source, &lines, i + 1, sites);
		}
		return sites->nr ? NULL : error__new("no line with code matches '%s'", point->text);
	}
	wanted = lines.first_line + point->number;
	probe_source__add_line(target->source, &lines, wanted, sites);
	if (sites->nr)
		return NULL;
	vec__for_each(line, &lines.all)
		next = line->statement.line > wanted ? min(next, line->statement.line) : next;
	if (next == UINT32_MAX)
		return error__new("there is no code at %s, or after it", point->text);
	return error__hint(error__new("there is no code at %s", point->text),
			   "The next line with code is %s:%u.", point->name, next - lines.first_line);
}

static struct error *probe_target__add_address(struct probe_target *target, u64 address, site_vec *sites)
{
	TRY(probe_target__check_boundary(target, address));
	vec__push(sites,
		  (struct probe_site){ .address = address, .name = xasprintf("abs_%" PRIx64, address) });
	return NULL;
}

static void site_vec__drop_repeats(site_vec *sites)
{
	struct intmap seen __cleanup(intmap__exit) = {};
	size_t nr = 0;

	vec__for_each(site, sites) {
		if (intmap__set(&seen, site->address, sites))
			free(site->name);
		else
			sites->at[nr++] = *site;
	}
	sites->nr = nr;
}

struct error *probe_target__find_sites(struct probe_target *target, const struct probe_point *point,
				       bool needs_variables, site_vec *sites)
{
	u32 limit = target->config->max_sites ?: DEFAULT_MAX_SITES;
	u64 address;

	if (point->kind == POINT_LINE || point->kind == POINT_PATTERN)
		TRY(probe_target__find_line_sites(target, point, sites));
	else if (point->kind == POINT_ENTRY && text__starts_with(point->name, "0x") &&
		 text__to_u64(point->name, &address))
		TRY(probe_target__add_address(target, address, sites));
	else
		TRY(probe_target__find_function_sites(target, point, needs_variables, sites));
	site_vec__drop_repeats(sites);
	if (sites->nr > limit)
		return error__hint(error__new("'%s' is in %zu places, and the limit is %u", point->text,
					      sites->nr, limit),
				   "Raise it with --max-probes.");
	return NULL;
}
