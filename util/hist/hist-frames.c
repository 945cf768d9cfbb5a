// SPDX-License-Identifier: GPL-2.0
#include "util/hist/hist-frames.h"

#include "lib/file.h"
#include "util/hist/clones.h"
#include "util/hist/code-kind.h"

#define INLINED_MARK " (inlined)"

/* What starts an identity; that of a function starts with its object. */
enum { INLINED_IDENTITY = 1, INSTRUCTION_IDENTITY, LINE_IDENTITY, NAME_IDENTITY, DECLARATION_IDENTITY };

void hist_frames__init(struct hist_frames *table, const struct hist_frames_setup *setup)
{
	*table = (struct hist_frames){
		.setup = *setup,
		.identities.width = 3,
		.key_values.width = setup->nr_keys,
		.other_labels.width = 1,
	};
}

void hist_frames__exit(struct hist_frames *table)
{
	vec__exit(&table->all);
	vec__exit(&table->ids);
	vec__exit(&table->by_frame);
	tuples__exit(&table->identities);
	tuples__exit(&table->key_values);
	strpool__exit(&table->names);
	outbuf__exit(&table->text);
	intmap__exit(&table->inlined_names);
	vec__exit(&table->frame_by_location);
	vec__exit(&table->values_by_function);
	vec__exit(&table->first_by_values);
	tuples__exit(&table->other_labels);
	vec__exit(&table->first_by_other_label);
}

u64 hist_frames__intern_text(struct hist_frames *table)
{
	const char *text = strpool__intern(&table->names, outbuf__str(&table->text));

	table->text.len = 0;
	return (uintptr_t)text;
}

static u32 identify(struct hist_frames *table, u64 kind, u64 first, u64 second)
{
	return tuples__id(&table->identities, (u64[]){ kind, first, second });
}

static u32 object_rank(const struct hist_frame *frame)
{
	return frame->object ? frame->object->id + 1 : 0;
}

/* The name by which the frames of two builds match. */
static const char *lasting_name(struct hist_frames *table, const struct hist_frame *frame)
{
	enum code_kind kind = code_kind__of(table->setup.frames, table->setup.merge, frame->session_frame);
	char *name __free =
		frame->name ? clone__origin(frame->name) : code_kind__stand_in(kind, frame->object);

	return strpool__intern(&table->names, name);
}

static u32 function_of(struct hist_frames *table, const struct hist_frame *frame, u32 declared_line)
{
	if (table->setup.config->goes_by_name)
		return identify(table, NAME_IDENTITY, (uintptr_t)frame->name, (uintptr_t)frame->object);
	if (frame->inlined)
		return identify(table, DECLARATION_IDENTITY, (uintptr_t)frame->name,
				(u64)object_rank(frame) << 32 | declared_line);
	return identify(table, (uintptr_t)frame->object, frame->symbol ? frame->symbol->start : frame->offset,
			!!frame->symbol);
}

u32 hist_frames__instruction(struct hist_frames *table, const struct hist_frame *frame)
{
	return identify(table, INSTRUCTION_IDENTITY, frame->function, frame->offset);
}

static u32 label_of(struct hist_frames *table, const struct hist_frame *frame)
{
	enum call_key key = table->setup.config->call_graph.key;
	u32 label = frame->function;

	if (key == CALL_KEY_ADDRESS)
		return hist_frames__instruction(table, frame);

	/* An inlined function is one line, wherever it was inlined. */
	if (frame->inlined)
		label = identify(table, INLINED_IDENTITY, (uintptr_t)frame->name, 0);
	if (key == CALL_KEY_SRCLINE && frame->file)
		label = identify(table, LINE_IDENTITY, (uintptr_t)strpool__intern(&table->names, frame->file),
				 (u64)label << 32 | frame->line);
	return label;
}

static u32 key_values_of(struct hist_frames *table, const struct hist_frame *frame)
{
	const struct hist_frames_setup *setup = &table->setup;
	u32 *known =
		setup->keys_go_by_function ? vec__slot(&table->values_by_function, frame->function) : NULL;
	u64 values[MAX_FRAME_KEYS];
	u32 id;

	if (known && *known)
		return *known - 1;
	for (u32 slot = 0; slot < setup->nr_keys; slot++)
		values[slot] = setup->keys[slot](table, frame);

	/* With the function itself among them, the values of a new function are new. */
	id = known && setup->has_symbol_key ? tuples__append(&table->key_values, values) :
					      tuples__id(&table->key_values, values);
	if (known)
		*known = id + 1;
	return id;
}

/* For the frame that is about to be added. Frames with the same key values nearly always have one label. */
static u32 first_alike(struct hist_frames *table, u32 label, u32 key_values)
{
	u32 *first = vec__slot(&table->first_by_values, key_values);

	if (*first && table->ids.at[*first - 1].label != label) {
		u64 pair = (u64)key_values << 32 | label;

		first = vec__slot(&table->first_by_other_label, tuples__id(&table->other_labels, &pair));
	}
	*first = *first ?: table->all.nr + 1;
	return *first - 1;
}

/* A template's name can take kilobytes, and comes again wherever it was inlined. */
static const char *intern_inlined_name(struct hist_frames *table, const char *name)
{
	const char *interned = intmap__find(&table->inlined_names, (uintptr_t)name);

	if (!interned) {
		interned = strpool__intern(&table->names, name);
		intmap__set(&table->inlined_names, (uintptr_t)name, (char *)interned);
	}
	return interned;
}

static u32 add_named(struct hist_frames *table, struct hist_frame frame, struct named_frame named)
{
	u32 key_values;

	frame.name = named.is_inlined ? intern_inlined_name(table, named.name ?: "??") : named.name;
	frame.inlined = named.is_inlined;
	frame.file = named.file;
	frame.line = named.line;
	if (table->setup.config->goes_by_name)
		frame.name = lasting_name(table, &frame);

	frame.function = function_of(table, &frame, named.declared_line);
	frame.label = label_of(table, &frame);
	key_values = key_values_of(table, &frame);
	vec__push(&table->ids, (struct hist_frame_ids){ frame.label, key_values,
							first_alike(table, frame.label, key_values) });
	vec__push(&table->all, frame);
	return table->all.nr - 1;
}

/* What all the hist frames of a frame have in common. */
static struct hist_frame describe_code(const struct hist_frames *table, u32 id, const struct symbol *symbol)
{
	const struct frame *frame = frames__frame(table->setup.frames, id);
	u64 address = frame__shown_address(frame);

	return (struct hist_frame){
		.session_frame = id,
		.object = frame->map ? frame->map->object : NULL,
		.symbol = symbol,
		.offset = frame->map ? map__offset(frame->map, address) : address,
		.in_kernel = frame->cpumode == PERF_RECORD_MISC_KERNEL ||
			     frame->cpumode == PERF_RECORD_MISC_GUEST_KERNEL,
		.in_guest = frame->cpumode == PERF_RECORD_MISC_GUEST_KERNEL ||
			    frame->cpumode == PERF_RECORD_MISC_GUEST_USER,
		.is_wait = merge__wait_kind(table->setup.merge, id) != WAIT_NONE,
	};
}

/* The expansion of the same code in another mapping, if there is one and it will do. */
static const struct frame_expansion *find_twin(struct hist_frames *table, const struct hist_frame *code)
{
	u32 location = frames__frame(table->setup.frames, code->session_frame)->location, *first;
	const struct frame_expansion *twin;
	const struct hist_frame *own;

	if (!code->symbol || table->setup.keys_need_mapping)
		return NULL;
	first = vec__slot(&table->frame_by_location, location);
	if (!*first) {
		*first = code->session_frame + 1;
		return NULL;
	}
	twin = &table->by_frame.at[*first - 1];
	own = hist_frames__at(table, twin->own);
	if (own->offset != code->offset || own->in_kernel != code->in_kernel ||
	    own->in_guest != code->in_guest)
		return NULL;
	return twin;
}

/* A frame without any of the user's own code adds no line to a call chain. */
static struct frame_expansion add_own_code(struct hist_frames *table, const struct hist_frame *code,
					   const struct named_frames *names)
{
	struct frame_expansion expansion = { .is_known = true, .first = table->all.nr };

	for (u32 level = names->nr; level--;) {
		struct named_frame named = named_frames__at(names, level);

		if (own_code__has(&table->setup.config->own_code, code->object, &named)) {
			expansion.own = add_named(table, *code, named);
			expansion.nr++;
		}
	}
	if (!expansion.nr)
		expansion.own = add_named(table, *code, named_frames__collapse(names));
	return expansion;
}

static struct frame_expansion add_expansion(struct hist_frames *table, const struct hist_frame *code,
					    const struct named_frames *names)
{
	struct frame_expansion expansion = { .is_known = true, .nr = names->nr };

	if (table->setup.config->own_code.is_set)
		return add_own_code(table, code, names);
	expansion.own = expansion.first = add_named(table, *code, named_frames__collapse(names));
	if (!code->symbol && table->setup.config->hide_unresolved) {
		expansion.nr = 0;
	} else if (names->nr > 1) {
		expansion.first++;
		for (u32 level = names->nr; level--;)
			add_named(table, *code, named_frames__at(names, level));
	}
	return expansion;
}

/* A function that -S names gets the samples of its inlined copies too, as its own. */
static void show_chosen_inline(struct hist_frames *table, const struct hist_frame *code,
			       struct frame_expansion *expansion)
{
	const struct hist_frames_setup *setup = &table->setup;
	const struct filter *filter = &setup->config->filter;
	struct named_frames names;

	if (setup->config->inlines == TRISTATE_OFF ||
	    filter__hides_object(filter, frames__frame(setup->frames, code->session_frame)))
		return;
	names = frames__name(setup->frames, code->session_frame,
			     (struct naming){ .inlines = true, .lines = setup->naming.lines });
	for (u32 level = 0; level + 1 < names.nr; level++) {
		struct named_frame named = named_frames__at(&names, level);

		vec__for_each(wanted, &filter->symbols) {
			if (named.name && function__is_called(named.name, *wanted)) {
				expansion->own = add_named(table, *code, named);
				expansion->is_hidden = false;
				return;
			}
		}
	}
}

struct frame_expansion hist_frames__add(struct hist_frames *table, u32 session_frame)
{
	const struct hist_frames_setup *setup = &table->setup;
	struct named_frames names = frames__name(setup->frames, session_frame, setup->naming);
	struct hist_frame code = describe_code(table, session_frame, names.symbol);
	const struct frame_expansion *twin = find_twin(table, &code);
	struct frame_expansion expansion = twin ? *twin : add_expansion(table, &code, &names);

	expansion.is_hidden = filter__hides_frame(&setup->config->filter, setup->frames, session_frame);
	if (expansion.is_hidden)
		show_chosen_inline(table, &code, &expansion);

	/* Entries without a symbol cannot be chosen by it, so their samples are. */
	if (!setup->has_symbol_key &&
	    !hist_frame__matches(hist_frames__at(table, expansion.own), setup->config))
		expansion.is_hidden = true;
	return *vec__slot(&table->by_frame, session_frame) = expansion;
}

u32 hist_frames__find_own_code(struct hist_frames *table, u32 leaf, u32 stack)
{
	const struct frames *frames = table->setup.frames;

	for (u32 frame = leaf;; stack = frames__callers(frames, stack)) {
		if (hist_frames__expand(table, frame).nr)
			return frame;
		if (stack == EMPTY_STACK)
			return leaf;
		frame = frames__innermost(frames, stack);
	}
}

bool hist_frame__matches(const struct hist_frame *frame, const struct hist_config *config)
{
	return !config->symbol_filter || (frame->name && strstr(frame->name, config->symbol_filter));
}

void hist_frame__print_name(const struct hist_frame *frame, struct outbuf *out)
{
	outbuf__puts(out, frame->name);
	if (frame->inlined)
		outbuf__puts(out, INLINED_MARK);
}

size_t hist_frame__name_width(const struct hist_frame *frame)
{
	return strlen(frame->name) + (frame->inlined ? strlen(INLINED_MARK) : 0);
}

bool hist_frame__print_line(const struct hist_frame *frame, const struct hist_config *config,
			    struct outbuf *out)
{
	if (!frame->file)
		return false;
	outbuf__puts(out, config->full_source_path ? frame->file : path__basename(frame->file));
	outbuf__putc(out, ':');
	outbuf__unsigned(out, frame->line, 0);
	return true;
}

static void hist_frames__print_place(const struct hist_frames *table, const struct hist_frame *frame,
				     struct outbuf *out)
{
	const struct hist_config *config = table->setup.config;
	enum call_key key = config->call_graph.key;

	if (!frame->name) {
		u64 address = hist_frames__address(table, frame);

		outbuf__puts(out, address ? "0x" : "");
		outbuf__hex(out, address, 0);
		return;
	}
	if (key == CALL_KEY_FUNCTION) {
		hist_frame__print_name(frame, out);
		return;
	}

	outbuf__puts(out, frame->name);
	outbuf__putc(out, ' ');
	if (!hist_frame__print_line(frame, config, out)) {
		if (key == CALL_KEY_ADDRESS && frame->symbol)
			outbuf__printf(out, "+%" PRIu64, frame->offset - frame->symbol->start);
		else
			outbuf__puts(out, "??:0");
	}
	if (frame->inlined)
		outbuf__puts(out, INLINED_MARK);
}

void hist_frames__print_label(const struct hist_frames *table, const struct hist_frame *frame,
			      struct outbuf *out)
{
	hist_frames__print_place(table, frame, out);

	/* A whole function has many branches, and so no figures of one. */
	if (table->setup.history &&
	    (!frame->name || table->setup.config->call_graph.key != CALL_KEY_FUNCTION)) {
		struct branch_site site =
			branch_stats__site(table->setup.history, frame->object, frame->offset);

		branch_site__print(&site, out);
	}
}

int hist_frame__compare_labels(const struct hist_frame *a, const struct hist_frame *b)
{
	if (a->inlined != b->inlined)
		return a->inlined ? -1 : 1;
	if (a->inlined && a->name != b->name)
		return strcmp(b->name, a->name);
	if (object_rank(a) != object_rank(b))
		return COMPARE(object_rank(b), object_rank(a));
	return COMPARE(b->offset, a->offset) ?: COMPARE(a->label, b->label);
}
