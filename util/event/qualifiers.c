// SPDX-License-Identifier: GPL-2.0
#include "util/event/qualifiers.h"

#include "lib/suggest.h"
#include "lib/text.h"

#define MODIFIERS "ukhpPGHIDeSWX"
#define UPSTREAM_ONLY_MODIFIERS "bR"

bool modifiers__are_known(const char *letters)
{
	return *letters && !letters[strspn(letters, MODIFIERS UPSTREAM_ONLY_MODIFIERS)];
}

/* The first level that is named excludes the others, until they are named too. */
static void evsel__include_level(struct evsel *evsel, char letter)
{
	struct perf_event_attr *attr = &evsel->attr;

	if (!evsel->request.has_levels)
		attr->exclude_user = attr->exclude_kernel = attr->exclude_hv = 1;
	evsel->request.has_levels = true;
	attr->exclude_user &= letter != 'u';
	attr->exclude_kernel &= letter != 'k';
	attr->exclude_hv &= letter != 'h';
}

struct error *evsel__apply_modifier(struct evsel *evsel, char letter)
{
	struct perf_event_attr *attr = &evsel->attr;

	switch (letter) {
	case 'u':
	case 'k':
	case 'h':
		evsel__include_level(evsel, letter);
		return NULL;
	case 'G':
		attr->exclude_host = !attr->exclude_guest;
		attr->exclude_guest = 0;
		return NULL;
	case 'H':
		attr->exclude_guest = !attr->exclude_host;
		attr->exclude_host = 0;
		return NULL;
	case 'p':
		if (attr->precise_ip == MAX_PRECISE_IP)
			return error__new("the highest precision is ppp");
		attr->precise_ip++;
		return NULL;
	case 'P':
		evsel->request.most_precise = true;
		return NULL;
	case 'I':
		attr->exclude_idle = 1;
		return NULL;
	case 'D':
		attr->pinned = 1;
		return NULL;
	case 'e':
		attr->exclusive = 1;
		return NULL;
	case 'S':
		evsel->request.reads_group = true;
		return NULL;
	case 'W':
		evsel->request.is_weak = true;
		return NULL;
	case 'X':
		evsel->request.is_unsplit = true;
		return NULL;
	default:
		if (strchr(UPSTREAM_ONLY_MODIFIERS, letter))
			return error__new("the modifier '%c' is not supported", letter);
		return error__hint(error__new("unknown modifier '%c'", letter),
				   "The modifiers are: " MODIFIERS ".");
	}
}

static struct error *parse_positive(u64 *number, const char *value)
{
	if (!text__to_u64(value, number) || !*number || *number > INT64_MAX)
		return error__new("'%s' is not a whole number above 0", value);
	return NULL;
}

static struct error *parse_switch(enum tristate *flag, const char *value, bool negated)
{
	if (!text__equals(value, "0") && !text__equals(value, "1"))
		return error__new("'%s' is neither 0 nor 1", value);
	return option__tristate(flag, NULL, (*value == '0') != negated);
}

static struct error *term__period(struct evsel *evsel, const char *value)
{
	evsel->request.frequency = 0;
	return parse_positive(&evsel->request.period, value);
}

static struct error *term__freq(struct evsel *evsel, const char *value)
{
	evsel->request.period = 0;
	return parse_positive(&evsel->request.frequency, value);
}

static struct error *term__name(struct evsel *evsel, const char *value)
{
	evsel__set_name(evsel, value);
	evsel->request.has_name = true;
	return NULL;
}

static struct error *term__time(struct evsel *evsel, const char *value)
{
	return parse_switch(&evsel->request.time, value, false);
}

static struct error *term__inherit(struct evsel *evsel, const char *value)
{
	return parse_switch(&evsel->request.inherit, value, false);
}

static struct error *term__no_inherit(struct evsel *evsel, const char *value)
{
	return parse_switch(&evsel->request.inherit, value, true);
}

static struct error *term__call_graph(struct evsel *evsel, const char *value)
{
	return call_graph__parse(&evsel->request.call_graph, value);
}

static struct error *term__stack_size(struct evsel *evsel, const char *value)
{
	return call_graph__parse_stack_size(&evsel->request.call_graph, value);
}

static struct error *term__max_stack(struct evsel *evsel, const char *value)
{
	return call_graph__parse_max_stack(&evsel->request.call_graph, value);
}

static struct error *term__overwrite(struct evsel *evsel, const char *value)
{
	return parse_switch(&evsel->request.overwrite, value, false);
}

static struct error *term__no_overwrite(struct evsel *evsel, const char *value)
{
	return parse_switch(&evsel->request.overwrite, value, true);
}

static struct error *term__branch_type(struct evsel *evsel, const char *value)
{
	replace_string(&evsel->request.branch_filter, xstrdup(value));
	return NULL;
}

static const struct term {
	const char *name;
	struct error *(*apply)(struct evsel *evsel, const char *value);
	const char *implied_value; /* NULL if one must be given */
} terms[] = {
	{ "period", term__period },
	{ "freq", term__freq },
	{ "name", term__name },
	{ "time", term__time, "1" },
	{ "inherit", term__inherit, "1" },
	{ "no-inherit", term__no_inherit, "1" },
	{ "call-graph", term__call_graph },
	{ "stack-size", term__stack_size },
	{ "max-stack", term__max_stack },
	{ "overwrite", term__overwrite, "1" },
	{ "no-overwrite", term__no_overwrite, "1" },
	{ "branch_type", term__branch_type },
};

static const char *const upstream_only_terms[] = { "aux-action", "aux-output", "aux-sample-size", "metric-id",
						   "nr",	 "percore",    "ratio-to-prev" };

static struct error *unknown_term(const struct pmu *pmu, const char *name)
{
	string_vec known __cleanup(string_vec__exit) = {};
	struct suggestion suggestion = { .typed = name };
	struct outbuf list __outbuf = {};
	struct error *err;

	array__for_each(lacking, upstream_only_terms) {
		if (text__equals(name, *lacking))
			return error__new("the term '%s' is not supported", name);
	}
	if (pmu)
		pmu__list_fields(pmu, &known);
	vec__push(&known, xstrdup("config"));
	vec__push(&known, xstrdup(CPU_TERM));
	array__for_each(term, terms)
		vec__push(&known, xstrdup(term->name));
	vec__for_each(each, &known)
		outbuf__printf(&list, "%s%s", list.len ? ", " : "", *each);

	if (pmu)
		pmu__list_aliases(pmu, &known);
	vec__for_each(each, &known)
		suggestion__consider(&suggestion, *each);
	err = pmu ? error__new("%s has no event or term '%s'", pmu->name, name) :
		    error__new("unknown term '%s'", name);
	return suggestion__hint(&suggestion, "", error__hint(err, "The terms are: %s.", outbuf__str(&list)));
}

static struct error *evsel__apply_field(struct evsel *evsel, const struct pmu_field *field, const char *name,
					const char *value)
{
	u64 number;

	if (!text__to_u64(value, &number))
		return error__new("'%s' is not a number", value);
	if (number > pmu_field__max(field))
		return error__new("%s is too large for '%s', which holds at most %#" PRIx64, value, name,
				  pmu_field__max(field));
	evsel__set_field(evsel, field, number);
	return NULL;
}

struct error *evsel__apply_term(struct evsel *evsel, const struct pmu *pmu, const char *name,
				const char *value)
{
	struct pmu_field field;

	if (pmu__find_field(pmu, name, &field))
		return evsel__apply_field(evsel, &field, name, value ?: "1");
	array__for_each(term, terms) {
		if (!text__equals(name, term->name))
			continue;
		value = value ?: term->implied_value;
		return value ? term->apply(evsel, value) : error__new("the term '%s' needs a value", name);
	}
	return unknown_term(pmu, name);
}
