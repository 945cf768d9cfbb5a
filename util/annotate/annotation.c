// SPDX-License-Identifier: GPL-2.0
#include "util/annotate/annotation.h"

#include "util/symbol/demangle.h"
#include "util/symbol/kernel-code.h"

/* More than any function has: such a symbol only marks the start of something that has no names. */
#define MAX_CODE_SIZE (16 * MB)

void annotator__init(struct annotator *annotator, const struct annotate_config *config)
{
	*annotator = (struct annotator){ .config = config, .sources.config = config };
}

void annotator__exit(struct annotator *annotator)
{
	intmap__for_each(entry, &annotator->data_names) {
		data_names__exit(entry->value);
		free(entry->value);
	}
	intmap__exit(&annotator->data_names);
	sources__exit(&annotator->sources);
}

static const struct data_names *annotator__data_names(struct annotator *annotator, struct object *object)
{
	struct data_names *names = intmap__find(&annotator->data_names, object->id);

	if (!names) {
		names = xnew(struct data_names);
		data_names__init(names, object);
		intmap__set(&annotator->data_names, object->id, names);
	}
	return names;
}

static struct error *explain_missing_code(struct object *object)
{
	switch (object->kind) {
	case OBJECT_KERNEL:
		return error__hint(
			error__new("the kernel's image was not found"),
			"Run as root on the recorded kernel, record with --kcore, install the kernel's debug package "
			"(linux-image-*-dbg or kernel-debuginfo), or pass --vmlinux.");
	case OBJECT_MODULE:
		return error__hint(error__new("the code of the module %s was not found", object->short_name),
				   "Run as root while the module is still loaded, or record with --kcore.");
	case OBJECT_RUNTIME:
		return error__hint(
			error__new("it is a function of a runtime, and has no instructions of its own"),
			"--source-only shows its lines, and so does the key A.");
	case OBJECT_ANON:
	case OBJECT_KSYMBOL:
		return error__new("its code was generated at run time, and no jitdump has it");
	default:
		return error__hint(error__new("the code of %s was not found", object->name),
				   "Install that file, or pass --symfs with a folder that holds it.");
	}
}

static struct error *annotation__find_code(struct annotation *annotation)
{
	const struct symbol *symbol = annotation->symbol;
	struct object *object = annotation->object;
	struct code *code = &annotation->code;
	u64 size = symbol->end - symbol->start;
	size_t available;

	code->size = size <= MAX_CODE_SIZE ? size : 0;
	if (!code->size)
		return error__new("%" PRIu64 " bytes is not the size of a function", size);
	available = code__locate(code, object, symbol->start);
	if (!available)
		return explain_missing_code(object);
	if (size > available)
		return error__hint(error__new("%s ends within it", object->name), "Install that file again.");
	return NULL;
}

static const char *annotation__name_with_offset(struct annotation *annotation, const char *name, u64 offset)
{
	char *text __free = offset ? xasprintf("%s+%#" PRIx64, name, offset) : NULL;

	return text ? arena__strdup(&annotation->code.text, text) : name;
}

/* Returns the symbol that holds the address, if it is the annotated object's own; or NULL. */
static const struct symbol *annotation__name_code(struct annotation *annotation,
						  struct instruction *instruction, u64 address)
{
	struct object *object = annotation->object;
	bool is_as_it_ran = annotation->code.is_as_it_ran;
	const struct symbol *own, *symbol;
	u64 offset = address;

	if (!is_as_it_ran && !object__address_to_offset(object, address, &offset))
		return NULL;
	own = object__find_symbol(object, offset);
	symbol = own ?: is_as_it_ran ? object__find_kernel_symbol(object, address) : NULL;
	if (symbol)
		instruction->referred_name =
			annotation__name_with_offset(annotation, symbol->name, offset - symbol->start);
	return own;
}

static void annotation__link_branch(struct annotation *annotation, struct instruction *instruction)
{
	struct code *code = &annotation->code;
	const struct symbol *symbol = annotation__name_code(annotation, instruction, instruction->referred);

	if (instruction->flow == FLOW_JUMP)
		instruction->target = code__find(code, instruction->referred - code->address);
	if (instruction->target == NO_INSTRUCTION)
		instruction->callee = symbol;
	else
		code->instructions.at[instruction->target].nr_jumps_in++;
}

static void annotation__name_data(struct annotation *annotation, struct annotator *annotator,
				  struct instruction *instruction)
{
	const struct data_name *data =
		annotation->code.is_as_it_ran ?
			NULL :
			data_names__find(annotator__data_names(annotator, annotation->object),
					 instruction->referred);

	if (data && data->name) {
		const char *name = symbol_name__display(data->name, !annotator->config->no_demangle,
							&annotation->code.text);

		instruction->referred_name =
			annotation__name_with_offset(annotation, name, instruction->referred - data->address);
	} else if (data && instruction->flow != FLOW_ONWARD) {
		instruction->callee = annotation__name_code(annotation, instruction, data->pointee);
	} else {
		annotation__name_code(annotation, instruction, instruction->referred);
	}
}

struct error *annotation__init(struct annotation *annotation, struct annotator *annotator,
			       struct object *object, const struct symbol *symbol)
{
	struct code *code = &annotation->code;
	struct error *err;

	*annotation = (struct annotation){ .object = object__get(object), .symbol = symbol };
	err = annotation__find_code(annotation) ?: code__disassemble(code, annotator->config);
	if (err)
		return error__prefix(err, "cannot annotate %s", symbol->name);
	if (code->nr_undecoded)
		annotation->caveat = error__hint(
			error__new(
				"%s has instructions that capstone does not know, so those after them may be misread",
				symbol->name),
			"Install binutils, or pass --objdump.");

	vec__for_each(instruction, &code->instructions) {
		if (instruction->refers == REFERS_TO_CODE)
			annotation__link_branch(annotation, instruction);
		else if (instruction->refers == REFERS_TO_DATA)
			annotation__name_data(annotation, annotator, instruction);
		instruction->source =
			object__find_source(object, symbol->start + instruction->start, DETAIL_LINES);
	}
	annotation__interleave(annotation, &annotator->sources);
	return NULL;
}

void annotation__exit(struct annotation *annotation)
{
	code__exit(&annotation->code);
	vec__exit(&annotation->lines);
	vec__exit(&annotation->events);
	vec__exit(&annotation->counts);
	vec__exit(&annotation->branches);
	error__delete(annotation->caveat);
	object__put(annotation->object);
}

void annotation__set_counts(struct annotation *annotation, const struct symbol_counts *counts)
{
	size_t nr_events = counts->events.nr;

	annotation->events.nr = annotation->counts.nr = 0;
	vec__for_each(event, &counts->events)
		vec__push(&annotation->events, *event);
	vec__slot(&annotation->counts, annotation->code.instructions.nr * nr_events);

	vec__for_each(count, &counts->at) {
		u32 index = code__find(&annotation->code, count->offset - annotation->symbol->start);

		if (index != NO_INSTRUCTION)
			counts__add(&annotation->counts.at[index * nr_events + count->member], count->counts);
	}
	if (counts->branches)
		code__count_branches(&annotation->code, annotation->object, annotation->symbol->start,
				     counts->branches, &annotation->branches);
}

double annotation__percent(const struct annotation *annotation, u32 instruction, u32 member,
			   struct percent_type type)
{
	const struct counted_event *event = &annotation->events.at[member];
	struct counts part = annotation__counts(annotation, instruction, member);
	struct counts whole = type.is_global ? event->in_profile : event->in_symbol;

	return type.of_hits ? percent_of(part.nr_samples, whole.nr_samples) :
			      percent_of(part.period, whole.period);
}

double annotation__heat(const struct annotation *annotation, u32 instruction, struct percent_type type)
{
	double heat = 0;

	for (u32 member = 0; member < annotation->events.nr; member++)
		heat = max(heat, annotation__percent(annotation, instruction, member, type));
	return heat;
}

static int compare_heat(const void *first, const void *second, void *heats)
{
	u32 a = *(const u32 *)first, b = *(const u32 *)second;
	const double *heat = heats;

	return COMPARE(heat[b], heat[a]) ?: COMPARE(a, b);
}

void annotation__rank(const struct annotation *annotation, struct percent_type type, u32_vec *ranked)
{
	double *heats __free = xcalloc(annotation->code.instructions.nr, sizeof(*heats));

	ranked->nr = 0;
	for (u32 i = 0; i < annotation->code.instructions.nr; i++) {
		heats[i] = annotation__heat(annotation, i, type);
		if (heats[i] > 0)
			vec__push(ranked, i);
	}
	if (ranked->nr)
		qsort_r(ranked->at, ranked->nr, sizeof(*ranked->at), compare_heat, heats);
}
