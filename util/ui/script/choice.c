// SPDX-License-Identifier: GPL-2.0
/* Which fields script prints for which event. */
#include <ctype.h>

#include "lib/options.h"
#include "lib/suggest.h"
#include "lib/text.h"
#include "util/auxtrace/format.h"
#include "util/ui/script/fields.h"
#include "util/ui/script/sample-words.h"

#define ALWAYS_FIELDS (FIELD(COMM) | FIELD(TID) | FIELD(CPU) | FIELD(TIME) | FIELD(EVENT))
#define CODE_FIELDS (FIELD(IP) | FIELD(SYM) | FIELD(SYMOFF) | FIELD(DSO))
#define MEMORY_FIELDS                                                                         \
	(FIELD(ADDR) | FIELD(DATA_SRC) | FIELD(WEIGHT) | FIELD(INS_LAT) | FIELD(RETIRE_LAT) | \
	 FIELD(PHYS_ADDR) | FIELD(DATA_PAGE_SIZE) | FIELD(CODE_PAGE_SIZE))

static const char *const class_names[] = {
	[CLASS_HARDWARE] = "hw", [CLASS_SOFTWARE] = "sw", [CLASS_TRACEPOINT] = "trace",
	[CLASS_RAW] = "raw",	 [CLASS_SYNTH] = "synth", NULL,
};

static const char *const lacking_fields[] = {
	"brcntr",
	"machine_pid",
	"vcpu",
};

static struct error *field__by_name(const char *name, u64 *bit)
{
	struct suggestion suggestion = { .typed = name };
	struct error *err;

	for (enum field field = 0; field < NR_FIELDS; field++) {
		if (text__equals(field_specs[field].name, name)) {
			*bit = BIT(field);
			return NULL;
		}
		suggestion__consider(&suggestion, field_specs[field].name);
	}
	array__for_each(lacking, lacking_fields) {
		if (text__equals(*lacking, name))
			return error__new("the field '%s' is not supported", name);
	}
	err = error__hint(error__new("unknown field '%s'", name), "'perf help script' lists the fields.");
	return suggestion__hint(&suggestion, "", err);
}

static struct error *class_choice__parse(struct class_choice *change, const char *list)
{
	string_vec names __cleanup(string_vec__exit) = {};
	size_t nr_signed = 0;

	text__split(list, ",", &names);
	vec__for_each(name, &names) {
		bool is_signed = **name == '+' || **name == '-';
		u64 bit = 0;

		TRY(field__by_name(*name + is_signed, &bit));
		*(**name == '-' ? &change->removed : &change->added) |= bit;
		nr_signed += is_signed;
	}
	if (nr_signed && nr_signed < names.nr)
		return error__hint(error__new("'%s' both replaces the fields and changes them", list),
				   "Give every field a + or a -, or none.");
	change->replaces_default = !nr_signed;
	return NULL;
}

static void class_choice__apply(struct class_choice *choice, const struct class_choice *change)
{
	if (change->replaces_default) {
		*choice = *change;
		return;
	}
	choice->added = (choice->added | change->added) & ~change->removed;
	choice->removed = (choice->removed & ~change->added) | change->removed;
}

struct error *option__fields(void *choice, const char *arg, bool negated __maybe_unused)
{
	struct class_choice *classes = ((struct field_choice *)choice)->classes, change = {};
	const char *colon = strchr(arg, ':');

	if (colon) {
		char *name __free = xstrndup(arg, colon - arg);
		int kind;

		TRY(option__choose(name, class_names, "class of events", &kind));
		TRY(class_choice__parse(&change, colon + 1));
		class_choice__apply(&classes[kind], &change);
		return NULL;
	}

	TRY(class_choice__parse(&change, arg));
	if (!change.added && !change.removed)
		return error__new("no field is given");
	for (int kind = 0; kind < NR_EVENT_CLASSES; kind++)
		class_choice__apply(&classes[kind], &change);
	return NULL;
}

static enum event_class evsel__class(const struct evsel *evsel)
{
	switch (evsel->attr.type) {
	case PERF_TYPE_SOFTWARE:
		return CLASS_SOFTWARE;
	case PERF_TYPE_TRACEPOINT:
		return CLASS_TRACEPOINT;
	case PERF_TYPE_RAW:
		return CLASS_RAW;
	case EVENT_TYPE_SYNTH:
		return CLASS_SYNTH;
	default:
		return CLASS_HARDWARE;
	}
}

static u64 evsel__default_fields(const struct evsel *evsel, bool with_stacks)
{
	enum event_class kind = evsel__class(evsel);

	if (kind == CLASS_SYNTH)
		return ALWAYS_FIELDS | CODE_FIELDS | FIELD(SYNTH);
	if (kind == CLASS_TRACEPOINT)
		return ALWAYS_FIELDS | FIELD(TRACE) |
		       (with_stacks && evsel__has_callers(evsel) ? CODE_FIELDS : 0);
	return ALWAYS_FIELDS | CODE_FIELDS | FIELD(BPF_OUTPUT) |
	       (evsel->attr.sample_period || evsel__samples(evsel, PERF_SAMPLE_READ) ? FIELD(PERIOD) : 0) |
	       (kind == CLASS_RAW ? MEMORY_FIELDS : 0) | (evsel__traces_branches(evsel) ? FIELD(ADDR) : 0);
}

/*
 * These are upstream's words, as BOLT asks for a field that may be missing, and goes on only if it sees them.
 */
static struct error *field_spec__refuse(const struct field_spec *spec, const struct evsel *evsel)
{
	char *attribute __free = xstrdup(spec->name);

	for (char *letter = attribute; *letter; letter++)
		*letter = (char)toupper((u8)*letter);
	return error__hint(
		error__new("Samples for '%s' event do not have %s attribute set. Cannot print '%s' field.",
			   evsel->name, attribute, spec->name),
		"Record with %s.", spec->record_option);
}

struct error *field_choice__resolve(const struct field_choice *choice, const struct evsel *evsel,
				    bool with_stacks, u64 optional, u64 *fields)
{
	const struct class_choice *chosen = &choice->classes[evsel__class(evsel)];

	*fields = chosen->replaces_default ? 0 : evsel__default_fields(evsel, with_stacks);
	*fields = (*fields | chosen->added) & ~chosen->removed;

	for (enum field field = 0; field < NR_FIELDS; field++) {
		const struct field_spec *spec = &field_specs[field];

		if (!spec->needs || (evsel->attr.sample_type & spec->needs))
			continue;
		if ((chosen->added & BIT(field)) && !evsel__is_dummy(evsel) && !(BIT(field) & optional))
			return field_spec__refuse(spec, evsel);
		*fields &= ~BIT(field);
	}

	/* Upstream's --off-cpu sends its samples through such an event. */
	if (!evsel__is_software(evsel, PERF_COUNT_SW_BPF_OUTPUT) ||
	    text__starts_with(evsel->name, "offcpu-time"))
		*fields &= ~FIELD(BPF_OUTPUT);
	if (*fields & (FIELD(BRSTACKINSNLEN) | FIELD(BRSTACKDISASM)))
		*fields |= FIELD(BRSTACKINSN);
	if ((*fields & FIELD(BRSTACKINSN)) && !evsel__is_dummy(evsel) &&
	    !(evsel->attr.branch_sample_type & PERF_SAMPLE_BRANCH_ANY) && evsel->attr.branch_sample_type)
		return error__hint(
			error__new(
				"cannot print the instructions between branches: '%s' has only some kinds of them",
				evsel->name),
			"Record with -b, or -j any.");
	if (!evsel__traces_branches(evsel))
		*fields &= ~FIELD(CALLINDENT);
	else if (*fields & FIELD(ADDR))
		*fields ^= FIELD(ADDR) | FIELD(TARGET);

	if ((chosen->added & FIELD(SYMOFF)) && !(*fields & FIELD(SYM)))
		return error__new("the field 'symoff' needs the field 'sym'");
	if ((chosen->added & FIELD(SRCLINE)) && !(*fields & FIELD(IP)))
		return error__new("the field 'srcline' needs the field 'ip'");
	return NULL;
}
