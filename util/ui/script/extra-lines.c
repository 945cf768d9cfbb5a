// SPDX-License-Identifier: GPL-2.0
/* The fields that take lines of their own. The blanks are upstream's. */
#include <ctype.h>
#include <math.h>

#include "lib/text.h"
#include "util/stat/formula.h"
#include "util/ui/script/line.h"

#define BPF_BYTES_PER_LINE 8
#define BPF_LABEL_WIDTH 17

/* Text, and then nothing but NULs. */
static bool bytes__are_string(struct sample_bytes bytes)
{
	size_t len = strnlen((const char *)bytes.data, bytes.size);

	for (size_t i = 0; i < bytes.size; i++) {
		if (i < len ? !isprint(bytes.data[i]) : bytes.data[i])
			return false;
	}
	return len < bytes.size;
}

void line__print_bpf_output(const struct line *line)
{
	struct sample_bytes raw = line->sample->raw;
	struct outbuf *out = line->out;

	outbuf__putc(out, '\n');
	for (u32 start = 0; start < raw.size; start += BPF_BYTES_PER_LINE) {
		u32 nr = min(raw.size - start, (u32)BPF_BYTES_PER_LINE), nr_missing = BPF_BYTES_PER_LINE - nr;

		outbuf__printf(out, "%*s %04x:", BPF_LABEL_WIDTH, start ? "" : "BPF output:", start);
		for (u32 i = 0; i < nr; i++)
			outbuf__printf(out, " %02x", raw.data[start + i]);
		outbuf__repeat(out, ' ', 3 * nr_missing + 2);
		for (u32 i = 0; i < nr; i++)
			outbuf__putc(out, (char)(isprint(raw.data[start + i]) ? raw.data[start + i] : '.'));
		outbuf__repeat(out, ' ', nr_missing);
		outbuf__putc(out, '\n');
	}
	if (raw.size && bytes__are_string(raw))
		outbuf__printf(out, "%*s \"%s\"\n", BPF_LABEL_WIDTH, "BPF string:", (const char *)raw.data);
}

/* A thread that stays on one line has it printed once. */
void line__print_source_code(const struct line *line)
{
	struct named_frame place = resolved_sample__source_line(line->resolved);
	const char *text = source_texts__line(&line->printer->sources, place.file, place.line);

	if (text && intmap__set(&line->printer->last_source_lines, line->resolved->task->serial,
				(void *)text) != text)
		outbuf__printf(line->out, "|%-8u %s\n", place.line, text);
}

/* NaN unless the group has all the metric's events, and the latest member is one of them. */
static double line_printer__work_out(const struct line_printer *printer, const struct metric *metric)
{
	double *values __free = xcalloc(metric->expression.terms.nr, sizeof(*values));
	bool needs_latest = false;

	vec__for_each(term, &metric->events) {
		const char *name = metric->expression.terms.at[*term].event;

		values[*term] = NAN;
		vec__for_each(count, &printer->group) {
			if (!isnan(values[*term]) || text__equals(name, METRIC_DURATION) ||
			    !metric__means(metric, name, count->evsel))
				continue;
			values[*term] = (double)count->count;
			needs_latest |= count == &vec__last(&printer->group);
		}
	}
	return needs_latest ? metric__evaluate(metric, values) : NAN;
}

/* The members of a group come one after another, and a metric follows the last of its events. */
void line__print_metrics(const struct line *line)
{
	struct line_printer *printer = line->printer;
	const struct sample *sample = line->sample;

	if (printer->group.nr && (printer->group.at[0].time != sample->time ||
				  vec__last(&printer->group).evsel->leader != sample->evsel->leader ||
				  vec__last(&printer->group).evsel->index >= sample->evsel->index))
		printer->group.nr = 0;
	vec__push(&printer->group, (struct group_count){ sample->evsel, sample->time, sample->period });

	if (!printer->metrics.all.nr)
		error__discard(metrics__choose(&printer->metrics, &(struct metric_request){}, NULL));
	vec__for_each(metric, &printer->metrics.all) {
		double value = line_printer__work_out(printer, metric);
		char *label __free = NULL;

		if (isnan(value))
			continue;
		label = metric__label(metric);
		line__print_fields(line, RECORD_FIELDS);
		outbuf__printf(line->out, "\tmetric: %8.*f %s\n", metric->definition->decimals, value, label);
	}
}
