// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stat/line.h"

#include "lib/json.h"
#include "lib/text.h"

#define COMM_WIDTH 16

static const struct aggregate_column {
	const char *key; /* in JSON, and above CSV */
	const char *heading;
	int width;
} aggregate_columns[NR_AGGREGATIONS] = {
	[AGGREGATE_ALL] = { NULL, "" },
	[AGGREGATE_CPU] = { "cpu", "cpu    ", 7 },
	[AGGREGATE_THREAD] = { "thread", "            comm-pid     ", 7 },
	[AGGREGATE_SOCKET] = { "socket", "socket ctrs ", 6 },
	[AGGREGATE_DIE] = { "die", "die          ctrs ", 12 },
	[AGGREGATE_CLUSTER] = { "cluster", "cluster              ctrs ", 20 },
	[AGGREGATE_CACHE] = { "cache", "cache                  ctrs ", 22 },
	[AGGREGATE_CORE] = { "core", "core               ctrs ", 18 },
	[AGGREGATE_NODE] = { "node", "node   ctrs ", 6 },
};

void stat_line__add_csv(struct stat_line *line, const char *format, ...)
{
	const char *separator = line->style->separator;
	char *field __free = NULL;
	va_list args;
	bool quoted;

	va_start(args, format);
	field = xvasprintf(format, args);
	va_end(args);
	quoted = strchr(field, '"') || strstr(field, separator);
	outbuf__puts(line->out, line->nr_fields++ ? separator : "");
	outbuf__repeat(line->out, '"', quoted);
	outbuf__repeat(line->out, '\'', text__is_formula(field));
	for (const char *c = field; *c; c++)
		outbuf__repeat(line->out, *c, *c == '"' ? 2 : 1);
	outbuf__repeat(line->out, '"', quoted);
}

static void stat_line__add_key(struct stat_line *line, const char *key)
{
	outbuf__puts(line->out, line->nr_fields++ ? ", " : "");
	outbuf__json_string(line->out, key);
	outbuf__puts(line->out, " : ");
}

void stat_line__add_json(struct stat_line *line, const char *key, const char *format, ...)
{
	char *value __free = NULL;
	va_list args;

	va_start(args, format);
	value = xvasprintf(format, args);
	va_end(args);
	stat_line__add_key(line, key);
	outbuf__puts(line->out, value);
}

void stat_line__add_json_string(struct stat_line *line, const char *key, const char *text)
{
	stat_line__add_key(line, key);
	outbuf__json_string(line->out, text);
}

static void stat_line__begin_text(struct stat_line *line, const char *aggregate, u32 nr_counters)
{
	int width = aggregate_columns[line->aggregation].width;
	struct outbuf *out = line->out;

	if (line->style->time) {
		outbuf__seconds(out, *line->style->time, 6, 9);
		outbuf__putc(out, ' ');
	}
	if (line->aggregation == AGGREGATE_THREAD) {
		const char *tid = strrchr(aggregate, '-');

		outbuf__printf(out, "%*.*s-%-*s ", COMM_WIDTH, (int)(tid - aggregate), aggregate, width,
			       tid + 1);
	} else if (aggregate) {
		outbuf__padded(out, aggregate, -width);
	}
	if (aggregation__groups_cpus(line->aggregation))
		outbuf__printf(out, " %4u ", nr_counters);
}

#define TIME_FORMAT "%" PRIu64 ".%09" PRIu64
#define TIME_PARTS(nsec) (nsec) / NSEC_PER_SEC, (nsec) % NSEC_PER_SEC

static void stat_line__begin_csv(struct stat_line *line, const char *aggregate, u32 nr_counters)
{
	if (line->style->time)
		stat_line__add_csv(line, TIME_FORMAT, TIME_PARTS(*line->style->time));
	else if (line->style->marks_summary)
		stat_line__add_csv(line, "summary");
	if (aggregate)
		stat_line__add_csv(line, "%s", aggregate);
	if (aggregation__groups_cpus(line->aggregation))
		stat_line__add_csv(line, "%u", nr_counters);
}

static void stat_line__begin_json(struct stat_line *line, const char *aggregate, u32 nr_counters)
{
	outbuf__putc(line->out, '{');
	if (line->style->time)
		stat_line__add_json(line, "interval", TIME_FORMAT, TIME_PARTS(*line->style->time));
	if (aggregate)
		stat_line__add_json_string(line, aggregate_columns[line->aggregation].key,
					   aggregate +
						   (line->aggregation == AGGREGATE_CPU ? strlen("CPU") : 0));
	if (aggregation__groups_cpus(line->aggregation))
		stat_line__add_json(line, "counters", "%u", nr_counters);
}

void stat_line__begin(struct stat_line *line, const struct stat_row *row)
{
	char *aggregate __free = aggregate__name(line->aggregation, row->aggregate, line->threads);

	if (line->style->is_json)
		stat_line__begin_json(line, aggregate, row->nr_counters);
	else if (line->style->separator)
		stat_line__begin_csv(line, aggregate, row->nr_counters);
	else
		stat_line__begin_text(line, aggregate, row->nr_counters);
}

void stat_line__begin_heading(struct stat_line *line)
{
	const struct aggregate_column *column = &aggregate_columns[line->aggregation];

	if (!line->style->separator) {
		if (line->style->time)
			outbuf__printf(line->out, "#           time %s", column->heading);
		else
			outbuf__repeat(line->out, ' ', (s64)strlen(column->heading));
		return;
	}
	if (line->style->time)
		stat_line__add_csv(line, "time");
	if (column->key)
		stat_line__add_csv(line, "%s", column->key);
	if (aggregation__groups_cpus(line->aggregation))
		stat_line__add_csv(line, "ctrs");
}

void stat_line__end(struct stat_line *line)
{
	outbuf__puts(line->out, line->style->is_json ? "}\n" : "\n");
	line->nr_fields = 0;
}
