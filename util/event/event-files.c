// SPDX-License-Identifier: GPL-2.0
#include "util/event/event-files.h"

#include <ctype.h>
#include <pthread.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/event/processor.h"
#include "util/event/system.h"

#define MAP_FILE "mapfile.csv"

/* A processor's folder lies at most this far below its architecture's. */
#define MAX_DEPTH 2

/* Several times what any processor has. Names are compared one by one, so the time grows with the square. */
#define MAX_EVENTS 65536
#define MAX_METRICS 4096
#define MAX_STANDARD 4096

/* The keys of a record, and the terms that the drivers have for them in their `format` folders. */
static const char *const term_names[][2] = {
	{ "EventCode", "event" },
	{ "ConfigCode", "config" },
	{ "UMask", "umask" },
	{ "CounterMask", "cmask" },
	{ "Invert", "inv" },
	{ "EdgeDetect", "edge" },
	{ "AnyThread", "any" },
	{ "MSRValue", "config1" },
	{ "PortMask", "ch_mask" },
	{ "FCMask", "fc_mask" },
	{ "EnAllCores", "enallcores" },
	{ "EnAllSlices", "enallslices" },
	{ "SliceId", "sliceid" },
	{ "ThreadMask", "threadmask" },
	{ "RdWrMask", "rdwrmask" },
	{ "EventidCode", "eventid" },
	{ "NodeType", "type" },
};

/* The units whose PMUs have another name. */
static const char *const unit_names[][2] = {
	{ "CBO", "cbox" },   { "SBO", "sbox" },	    { "QPI LL", "qpi" },   { "UPI LL", "upi" },
	{ "iMPH-U", "arb" }, { "L3PMC", "amd_l3" }, { "DFPMC", "amd_df" }, { "UMCPMC", "amd_umc" },
};

/* A record, which may complete one of the architecture's. */
struct layered_record {
	const struct json_record *own, *standard;
};

static const char *get(struct layered_record record, const char *key)
{
	return json_record__get(record.own, key) ?:
		       record.standard		 ? json_record__get(record.standard, key) :
						   NULL;
}

static const char *read_unit(struct layered_record record, struct arena *arena)
{
	const char *unit = get(record, "Unit");

	if (!unit || text__equals(unit, "core"))
		return NULL;
	array__for_each(row, unit_names) {
		if (text__equals(unit, (*row)[0]))
			return (*row)[1];
	}
	return text__lowercase(arena__strdup(arena, unit));
}

/*
 * Intel's files give the first two fixed counters a unit mask and no event. The kernel puts the architectural
 * events for instructions and cycles on them (FIXED_EVENT_CONSTRAINT in arch/x86/events/intel/core.c). The
 * files of Westmere and older cores have no unit mask, and number the counters from 1 as the masks do.
 */
static const char *fixed_event(struct layered_record record)
{
	static const char *const events[] = { NULL, "event=0xc0", "event=0x3c", "umask=0x3" };
	const char *counter = get(record, "Counter") ?: "", *mask = get(record, "UMask");
	u64 number;

	if (!text__starts_with(counter, "Fixed") ||
	    (mask && strtoull(get(record, "EventCode") ?: "", NULL, 0)))
		return NULL;
	number = strtoull(mask ?: counter + strcspn(counter, "0123456789"), NULL, 0);
	return number < ARRAY_SIZE(events) ? events[number] : NULL;
}

static const char *read_terms(struct layered_record record, struct arena *arena)
{
	const char *fixed = fixed_event(record), *filter = get(record, "Filter");
	struct outbuf terms __outbuf = {};

	outbuf__puts(&terms, fixed ?: "config=0");
	array__for_each(row, term_names) {
		u64 value = strtoull(get(record, (*row)[0]) ?: "", NULL, 0); /* the first of several */

		if (value &&
		    !(fixed && (text__equals((*row)[1], "event") || text__equals((*row)[1], "umask"))))
			outbuf__printf(&terms, ",%s=%#" PRIx64, (*row)[1], value);
	}
	if (filter && strchr(filter, '='))
		outbuf__printf(&terms, ",%s", filter);
	return arena__strdup(arena, outbuf__str(&terms) +
					    (text__starts_with(outbuf__str(&terms), "config=0,") ? 9 : 0));
}

static void vendor_files__add_event(struct vendor_files *files, struct layered_record record)
{
	const char *counters = get(record, "Counter") ?: "";
	struct event_definition event = {
		.name = get(record, "EventName"),
		.terms = read_terms(record, &files->arena),
		.pmu = read_unit(record, &files->arena),
		.description = get(record, "BriefDescription"),
		.scale_unit = get(record, "ScaleUnit"),
		.is_fixed = text__starts_with(counters, "Fixed"),
		.nr_counters = isdigit((u8)*counters) > 0,
	};

	for (const char *c = counters; event.nr_counters && *c; c++)
		event.nr_counters += *c == ',';
	vec__push(&files->events, event);
}

static void vendor_files__add_metric(struct vendor_files *files, struct layered_record record)
{
	const char *scale_unit = get(record, "ScaleUnit") ?: "1";
	char *unit;
	double factor = strtod(scale_unit, &unit);

	vec__push(&files->metrics, (struct metric_definition){
					   .name = get(record, "MetricName"),
					   .formula = get(record, "MetricExpr"),
					   .groups = get(record, "MetricGroup"),
					   .description = get(record, "BriefDescription") ?: "",
					   .unit = *unit ? unit : NULL,
					   .factor = unit == scale_unit ? 1 : factor,
					   .decimals = *unit == '%' ? 1 : 2,
					   .threshold = get(record, "MetricThreshold"),
					   .pmu = read_unit(record, &files->arena),
				   });
}

static const struct json_record *vendor_files__find_standard(const struct vendor_files *files,
							     const char *name)
{
	vec__for_each(record, &files->standard) {
		if (!strcasecmp(name, json_record__get(record, "EventName")	     ?:
					      json_record__get(record, "MetricName") ?:
										       ""))
			return record;
	}
	return NULL;
}

struct error *vendor_files__parse(struct vendor_files *files, const char *text)
{
	json_record_vec records __cleanup(vec__exit) = {};

	TRY(json_records__parse(&records, text, &files->arena));
	vec__for_each(own, &records) {
		const char *standard = json_record__get(own, "ArchStdEvent");
		struct layered_record record = { own, standard ?
							      vendor_files__find_standard(files, standard) :
							      NULL };

		if (standard && !record.standard)
			return error__hint(error__new("the standard event '%s' is not defined", standard),
					   "Keep the folder below its architecture's, which has " MAP_FILE
					   ".");
		if (get(record, "MetricName") && get(record, "MetricExpr"))
			vendor_files__add_metric(files, record);
		else if (get(record, "EventName"))
			vendor_files__add_event(files, record);
		if (files->events.nr > MAX_EVENTS || files->metrics.nr > MAX_METRICS)
			return error__new("there are more than %d events, or %d metrics", MAX_EVENTS,
					  MAX_METRICS);
	}
	return NULL;
}

static struct error *vendor_files__read_folder(struct vendor_files *files, const char *folder,
					       bool is_standard)
{
	string_vec names __cleanup(string_vec__exit) = {};
	int errnum = directory__list(&names, "%s", folder);

	if (errnum)
		return error__from_errno(errnum, "cannot read %s", folder);
	vec__for_each(name, &names) {
		char *path __free = xasprintf("%s/%s", folder, *name);
		struct outbuf text __outbuf = {};

		if (!text__ends_with(*name, ".json"))
			continue;
		TRY(file__read(path, &text));
		TRY(error__prefix(is_standard ? json_records__parse(&files->standard, outbuf__str(&text),
								    &files->arena) :
						vendor_files__parse(files, outbuf__str(&text)),
				  "%s", path));
		if (files->standard.nr > MAX_STANDARD)
			return error__new("%s has more than %d standard events", folder, MAX_STANDARD);
	}
	return NULL;
}

/*
 * Each line of a map is "pattern,version,folder,type". Sets `found` to the first that suits this processor.
 */
static bool choose_by_map(const char *folder, const char *id, char **found)
{
	char *map __free = file__read_text("%s/" MAP_FILE, folder);
	string_vec lines __cleanup(string_vec__exit) = {};

	text__split(map ?: "", "\n", &lines);
	vec__for_each(line, &lines) {
		string_vec cells __cleanup(string_vec__exit) = {};

		text__split(*line, ",", &cells);
		if (!*found && **line != '#' && cells.nr >= 3 && processor__matches(id, cells.at[0]))
			*found = xasprintf("%s/%s", folder, cells.at[2]);
	}
	return map;
}

static struct error *vendor_files__read(struct vendor_files *files, const char *named)
{
	char *id __free = processor__id(), *chosen __free = NULL, *above __free = NULL;
	char *of_architecture __free =
		xasprintf("%s/%s", named, text__starts_with(id, "0x") ? "arm64" : "x86");

	if ((choose_by_map(named, id, &chosen) || choose_by_map(of_architecture, id, &chosen)) && !chosen)
		return error__hint(error__new("%s has no files for this processor, %s", named, id),
				   "Name the folder of a processor like it, or set PERF_CPUID.");
	above = xstrdup(chosen ?: named);
	for (int depth = 0; depth < MAX_DEPTH; depth++) {
		char *map __free = xasprintf("%s/../" MAP_FILE, above);

		replace_string(&above, path__dirname(map));
		if (!access(map, F_OK))
			TRY(vendor_files__read_folder(files, above, true));
	}
	TRY(vendor_files__read_folder(files, chosen ?: named, false));
	return files->events.nr || files->metrics.nr ?
		       NULL :
		       error__new("%s has no JSON files of events or metrics", chosen ?: named);
}

static struct vendor_files named_files;
static struct error *named_failure;

static void read_named_files(void)
{
	const char *folder = getenv(EVENT_FILES_VARIABLE);

	if (folder && *folder)
		named_failure = vendor_files__read(&named_files, folder);
}

struct error *vendor_files__get(const struct vendor_files **files)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct error *err;

	pthread_once(&once, read_named_files);
	*files = &named_files;
	if (!named_failure)
		return NULL;
	err = error__new(EVENT_FILES_VARIABLE ": %s", named_failure->message);
	return named_failure->hint ? error__hint(err, "%s", named_failure->hint) : err;
}

void vendor_files__exit(struct vendor_files *files)
{
	vec__exit(&files->events);
	vec__exit(&files->metrics);
	vec__exit(&files->standard);
	arena__exit(&files->arena);
}

bool pmu__is_unit(const struct pmu *pmu, const char *unit)
{
	return unit ? pmu__matches(pmu, unit) : pmu->is_core;
}

const struct event_definition *vendor_files__find(const struct vendor_files *files, const char *name,
						  const struct pmu *pmu)
{
	vec__for_each(event, &files->events) {
		if (!strcasecmp(event->name, name) && pmu__is_unit(pmu, event->pmu))
			return event;
	}
	return NULL;
}
