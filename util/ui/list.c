// SPDX-License-Identifier: GPL-2.0
#include "util/ui/list.h"

#include "lib/escape.h"
#include "lib/json.h"
#include "lib/text.h"

#define NAME_WIDTH 50
#define DETAIL_INDENT 8
#define LINE_WIDTH 80

char *catalog_entry__name(const struct catalog_entry *entry)
{
	return entry->needs_pmu ? xasprintf("%s/%s/", entry->pmu, entry->name) : xstrdup(entry->name);
}

static const char *catalog_entry__type(const struct catalog_entry *entry)
{
	if (entry->kind == EVENTS_MARKER)
		return "SDT event";
	if (entry->kind == EVENTS_VENDOR)
		return "Vendor event";
	return entry->kind == EVENTS_TRACEPOINT ? "Tracepoint event" : "Kernel PMU event";
}

static void print_typed_line(const char *name, const char *type, struct outbuf *out)
{
	char *escaped __free = escape__dup(name);

	outbuf__printf(out, "  %-*s [%s]\n", NAME_WIDTH, escaped, type);
}

static void print_description(const struct catalog_entry *entry, struct outbuf *out)
{
	char *text __free =
		entry->kind & (EVENTS_METRIC | EVENTS_METRIC_GROUP) ?
			xasprintf("%s]", entry->description) :
			xasprintf("%s%s Unit: %s]", entry->description,
				  text__ends_with(entry->description, ".") ? "" : ".", entry->pmu);
	string_vec words __cleanup(string_vec__exit) = {};
	size_t column = DETAIL_INDENT;

	text__split(text, " \t\n", &words);
	outbuf__padded(out, "[", DETAIL_INDENT);
	vec__for_each(word, &words) {
		if (word != words.at && column + 1 + strlen(*word) >= LINE_WIDTH) {
			outbuf__printf(out, "\n%*s", DETAIL_INDENT, "");
			column = DETAIL_INDENT;
		} else if (word != words.at) {
			outbuf__putc(out, ' ');
			column++;
		}
		outbuf__escaped(out, *word);
		column += strlen(*word);
	}
	outbuf__putc(out, '\n');
}

static void print_entry(const struct catalog_entry *entry, const struct list_style *style, struct outbuf *out)
{
	bool has_two_forms = entry->kind == EVENTS_PMU && !entry->needs_pmu;
	char *name __free = has_two_forms ? xasprintf("%s OR %s/%s/", entry->name, entry->pmu, entry->name) :
					    catalog_entry__name(entry);
	char *escaped __free = escape__dup(name);

	if (*entry->topic)
		outbuf__printf(out, "  %s\n", escaped);
	else
		print_typed_line(name, catalog_entry__type(entry), out);
	if (entry->description && style->has_descriptions)
		print_description(entry, out);
	if (entry->encoding && style->has_encodings) {
		outbuf__repeat(out, ' ', DETAIL_INDENT);
		outbuf__escaped(out, entry->encoding);
		outbuf__putc(out, '\n');
	}
}

struct json_member {
	const char *key, *value; /* the second may be NULL, except in an object's first */
};

static void print_json_object(const struct json_member *members, size_t nr, struct outbuf *out)
{
	for (size_t i = 0; i < nr; i++) {
		if (!members[i].value)
			continue;
		outbuf__printf(out, "%s\n\t\"%s\": ", i ? "," : "{", members[i].key);
		outbuf__json_string(out, members[i].value);
	}
	outbuf__puts(out, "\n}");
}

static void print_json_entry(const struct catalog_entry *entry, struct outbuf *out)
{
	char *name __free = catalog_entry__name(entry);
	const struct json_member of_event[] = {
		{ "Unit", entry->pmu },
		{ "Topic", *entry->topic ? entry->topic : NULL },
		{ "EventName", name },
		{ "ScaleUnit", entry->scale_unit },
		{ "EventType", catalog_entry__type(entry) },
		{ "BriefDescription", entry->description },
		{ "Encoding", entry->encoding },
	};
	const struct json_member of_metric[] = {
		{ "MetricName", name },
		{ "MetricExpr", entry->encoding },
		{ "ScaleUnit", entry->scale_unit },
		{ "BriefDescription", entry->description },
	};

	if (entry->kind == EVENTS_METRIC)
		print_json_object(of_metric, ARRAY_SIZE(of_metric), out);
	else if (entry->kind == EVENTS_METRIC_GROUP)
		print_json_object((struct json_member[]){ { "MetricGroup", name },
							  { "BriefDescription", entry->description } },
				  2, out);
	else
		print_json_object(of_event, ARRAY_SIZE(of_event), out);
}

static void print_json(const entry_selection *entries, struct outbuf *out)
{
	outbuf__puts(out, "[\n");
	vec__for_each(entry, entries) {
		outbuf__puts(out, entry == entries->at ? "" : ",\n");
		print_json_entry(*entry, out);
	}
	outbuf__puts(out, "\n]\n");
}

/* A name that several PMUs have comes once. */
static void print_names(const entry_selection *entries, struct outbuf *out)
{
	char *previous __free = NULL;

	vec__for_each(entry, entries) {
		char *name = catalog_entry__name(*entry);

		if (!previous || !text__equals(name, previous)) {
			outbuf__escaped(out, name);
			outbuf__putc(out, ' ');
		}
		replace_string(&previous, name);
	}
}

static void print_text(const entry_selection *entries, const struct list_style *style, struct outbuf *out)
{
	const char *topic = "";

	vec__for_each(entry, entries) {
		if (!text__equals((*entry)->topic, topic))
			outbuf__printf(out, "\n%s:\n", (*entry)->topic);
		topic = (*entry)->topic;
		print_entry(*entry, style, out);
	}
}

void list__print(const entry_selection *entries, const struct list_style *style, struct outbuf *out)
{
	if (style->is_json)
		print_json(entries, out);
	else if (style->is_raw)
		print_names(entries, out);
	else
		print_text(entries, style, out);
}

static void print_pmu_form(const struct pmu *pmu, struct outbuf *out)
{
	string_vec fields __cleanup(string_vec__exit) = {};
	struct outbuf form __outbuf = {};
	struct pmu_field field;

	pmu__list_fields(pmu, &fields);
	outbuf__printf(&form, "%s/", pmu->name);
	vec__for_each(name, &fields) {
		u64 highest = pmu__find_field(pmu, *name, &field) ? pmu_field__max(&field) : 0;

		outbuf__printf(&form, "%s%s", name == fields.at ? "" : ",", *name);
		if (highest > 1)
			outbuf__printf(&form, highest > UINT8_MAX ? "=0..%#" PRIx64 : "=0..%" PRIu64,
				       highest);
	}
	outbuf__puts(&form, "/modifier");
	print_typed_line(outbuf__str(&form), "Raw event descriptor", out);
}

void list__print_forms(const struct pmus *pmus, struct outbuf *out)
{
	print_typed_line("rNNN", "Raw event descriptor", out);
	vec__for_each(pmu, &pmus->all)
		print_pmu_form(pmu, out);
	print_typed_line("mem:<addr>[/len][:access]", "Hardware breakpoint", out);
}
