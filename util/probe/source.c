// SPDX-License-Identifier: GPL-2.0
#include "util/probe/source.h"

#include "lib/text.h"
#include "util/symbol/dwarf/ranges.h"
#include "util/symbol/dwarf/split.h"
#include "util/symbol/inventory.h"

static void probe_source__add_unit(struct probe_source *source, const struct unit *skeleton)
{
	struct source_unit *unit;
	struct die_walk walk;
	struct die root;

	if (!skeleton || !unit__read_root(skeleton, &walk, &root) || root.abbrev->tag == DW_TAG_partial_unit)
		return;
	code_ranges__add(code_ranges__of(skeleton, &root), skeleton, &source->unit_map, source->units.nr);
	unit = xnew(struct source_unit);
	unit->unit = unit__open_split(skeleton) ?: skeleton;
	line_header__init(&unit->files, skeleton);
	vec__push(&source->units, unit);
}

struct probe_source *probe_source__new(struct object *object)
{
	struct debug_file *file = object__dwarf(object);
	struct probe_source *source;

	if (!file)
		return NULL;
	source = xnew(struct probe_source);
	source->globals = globals__new(file);
	for (u64 start, end = 0; unit_list__find(&file->unit_list, end, &start, &end);)
		probe_source__add_unit(source, unit__findnew(file, start));
	span_map__finish(&source->unit_map);
	return source;
}

void probe_source__delete(struct probe_source *source)
{
	if (!source)
		return;
	types__exit(&source->types);
	globals__delete(source->globals);
	vec__for_each(each, &source->units) {
		struct source_unit *unit = *each;

		line_header__exit(&unit->files);
		vec__exit(&unit->statements);
		if (unit->unit->skeleton)
			debug_file__delete(unit->unit->file);
		free(unit);
	}
	vec__exit(&source->units);
	span_map__exit(&source->unit_map);
	free(source);
}

static void source_unit__read_files(struct source_unit *unit)
{
	if (!unit->has_files && !line_header__read(&unit->files))
		unit->has_statements = true;
	unit->has_files = true;
}

const statement_vec *source_unit__statements(struct source_unit *unit)
{
	source_unit__read_files(unit);
	if (!unit->has_statements)
		line_header__list_statements(&unit->files, &unit->statements);
	unit->has_statements = true;
	return &unit->statements;
}

const char *source_unit__path(struct source_unit *unit, u64 file)
{
	source_unit__read_files(unit);
	return line_header__path(&unit->files, file) ?: "";
}

void entry__map_code(const struct entry *entry, struct span_map *map)
{
	struct die_walk walk;
	struct entry_value value;
	struct code_ranges ranges = {};
	struct die die;
	u64 start, end;

	/* A walk reads the addresses of functions, but not those of blocks. */
	if (entry->tag != DW_TAG_lexical_block) {
		if (die_walk__begin(&walk, entry->unit, entry->offset, &die))
			ranges = code_ranges__of(entry->unit, &die);
	} else if (entry__own_value(entry, DW_AT_ranges, &value)) {
		ranges = (struct code_ranges){ value.value.number, value.value.form == DW_FORM_rnglistx ?
									   RANGES_AT_INDEX :
									   RANGES_AT_OFFSET };
	} else if (entry__own_value(entry, DW_AT_low_pc, &value) &&
		   unit__address(entry->unit, &value.value, &start) &&
		   entry__own_value(entry, DW_AT_high_pc, &value)) {
		ranges.start = start;
		ranges.size =
			unit__address(entry->unit, &value.value, &end) ? end - start : value.value.number;
	}
	code_ranges__add(ranges, entry->unit, map, 0);
	span_map__finish(map);
}

static bool entry__holds(const struct entry *entry, u64 address)
{
	struct span_map code __cleanup(span_map__exit) = {};
	u64 unused;

	entry__map_code(entry, &code);
	return span_map__find(&code, address, &unused);
}

/* 0 for a call of which no code is left. */
static u64 entry__entry_address(const struct entry *entry)
{
	struct span_map code __cleanup(span_map__exit) = {};
	struct entry_value value;
	u64 address;

	if (entry__own_value(entry, DW_AT_entry_pc, &value) &&
	    unit__address(entry->unit, &value.value, &address))
		return debug_context__has_code_at(entry->unit->context, address) ? address : 0;
	entry__map_code(entry, &code);
	return code.spans.nr ? code.spans.at[0].start : 0;
}

struct inlined_search {
	bool (*wants)(const void *context, const char *name);
	const void *context;
	struct intmap
		verdicts; /* by the function's offset in the unit; to the search itself if it is wanted */
};

static bool inlined_search__wants(struct inlined_search *search, const struct entry *call,
				  const struct die *die)
{
	const struct form_value *origin = die__value(die, ATTR_ABSTRACT_ORIGIN);
	bool is_near = origin && is_unit_reference(origin->form), is_wanted;
	const void *verdict = is_near ? intmap__find(&search->verdicts, origin->number) : NULL;
	struct entry_value linkage;
	const char *name;

	if (verdict)
		return verdict == search;
	name = entry__value(call, DW_AT_linkage_name, &linkage) ? unit__string(linkage.unit, &linkage.value) :
								  entry__name(call);
	is_wanted = name && search->wants(search->context, name);
	if (is_near)
		intmap__set(&search->verdicts, origin->number,
			    is_wanted ? (void *)search : &search->verdicts);
	return is_wanted;
}

void probe_source__find_inlined(struct probe_source *source,
				bool (*wants)(const void *context, const char *name), const void *context,
				instance_vec *instances)
{
	vec__for_each(unit, &source->units) {
		struct inlined_search search = { wants, context };
		struct die_walk walk;
		struct die die;

		if (!unit__read_root((*unit)->unit, &walk, &die))
			continue;
		while (die_walk__next(&walk, &die)) {
			struct instance call = { *unit, entry__of((*unit)->unit, &die) };

			if (call.entry.tag != DW_TAG_inlined_subroutine ||
			    !inlined_search__wants(&search, &call.entry, &die))
				continue;
			call.address = entry__entry_address(&call.entry);
			if (call.address)
				vec__push(instances, call);
		}
		intmap__exit(&search.verdicts);
	}
}

/* A file's number means something only in the unit that has it. Otherwise the code's own file has to do. */
const char *instance__file(const struct instance *instance)
{
	struct entry_value file;

	if (entry__value(&instance->entry, DW_AT_decl_file, &file) && file.unit == instance->entry.unit)
		return source_unit__path(instance->unit, file.value.number);
	vec__for_each(statement, source_unit__statements(instance->unit)) {
		if (statement->address == instance->address)
			return source_unit__path(instance->unit, statement->file);
	}
	return "";
}

/* Go leaves the line out of an inlined function, and before 1.20 out of any. */
u32 instance__line(const struct instance *instance)
{
	u32 line = entry__number(&instance->entry, DW_AT_decl_line, 0);

	vec__for_each(statement, source_unit__statements(instance->unit)) {
		if (!line && statement->address == instance->address)
			line = statement->line;
	}
	return line;
}

static bool source_unit__find_function(const struct source_unit *unit, u64 address, struct entry *function)
{
	struct die_walk walk;
	struct die die;

	if (!unit__read_root(unit->unit, &walk, &die))
		return false;
	while (die_walk__next(&walk, &die)) {
		*function = entry__of(unit->unit, &die);
		if (function->tag == DW_TAG_subprogram &&
		    (die__value(&die, ATTR_LOW_PC) || die__value(&die, ATTR_RANGES)) &&
		    entry__holds(function, address))
			return true;
	}
	return false;
}

static bool entry__find_inner_scope(const struct entry *outer, u64 address, struct entry *inner)
{
	entry__for_each_child(child, outer) {
		if ((child.tag == DW_TAG_lexical_block || child.tag == DW_TAG_inlined_subroutine) &&
		    entry__holds(&child, address)) {
			*inner = child;
			return true;
		}
	}
	return false;
}

void probe_source__find_scopes(struct probe_source *source, u64 address, struct scope_chain *chain)
{
	struct entry scope;
	u64 index;

	if (!span_map__find(&source->unit_map, address, &index))
		return;
	chain->unit = source->units.at[index];
	if (!source_unit__find_function(chain->unit, address, &scope))
		return;
	do {
		vec__push(&chain->entries, scope);
	} while (entry__find_inner_scope(&vec__last(&chain->entries), address, &scope));
}

bool source_path__matches(const char *path, const char *wanted)
{
	if (text__starts_with(wanted, "./"))
		wanted += strlen("./");
	return text__equals(path, wanted) ||
	       (text__ends_with(path, wanted) && path[strlen(path) - strlen(wanted) - 1] == '/');
}

struct error *source_file__read(const char *path, const char *folder, string_vec *lines)
{
	struct outbuf text __outbuf = {};
	bool is_read = false;

	for (const char *tail = path; folder && tail && *tail && !is_read; tail = strchr(tail + 1, '/')) {
		char *candidate __free = xasprintf("%s/%s", folder, tail);

		is_read = !error__discard(file__read(candidate, &text));
	}
	if (!is_read)
		TRY(error__hint(file__read(path, &text), "Name the folder that has the source with -s."));
	for (char *rest = (char *)outbuf__str(&text); rest && *rest;)
		vec__push(lines, xstrdup(strsep(&rest, "\n")));
	return NULL;
}
