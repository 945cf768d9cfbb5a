// SPDX-License-Identifier: GPL-2.0
/* The fields that take lines of their own. The blanks are upstream's. */
#include <ctype.h>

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

static const struct group_count *group_counts__find(const struct line_printer *printer, const char *event)
{
	vec__for_each(count, &printer->group) {
		if (event && evsel__counts_generic(count->evsel, event))
			return count;
	}
	return NULL;
}

/* The members of a group come one after another, and a metric follows the second of its two. */
void line__print_metrics(const struct line *line)
{
	struct line_printer *printer = line->printer;
	const struct sample *sample = line->sample;

	if (printer->group.nr && (printer->group.at[0].time != sample->time ||
				  vec__last(&printer->group).evsel->leader != sample->evsel->leader ||
				  vec__last(&printer->group).evsel->index >= sample->evsel->index))
		printer->group.nr = 0;
	vec__push(&printer->group, (struct group_count){ sample->evsel, sample->time, sample->period });

	metrics__for_each(metric) {
		const struct group_count *dividend = group_counts__find(printer, metric->event),
					 *divisor = group_counts__find(printer, metric->divisor);
		char *label __free = NULL;

		if (!dividend || !divisor || !divisor->count ||
		    (dividend->evsel != sample->evsel && divisor->evsel != sample->evsel))
			continue;
		label = metric__label(metric);
		line__print_fields(line, RECORD_FIELDS);
		outbuf__printf(line->out, "\tmetric: %8.*f %s\n", metric->decimals,
			       metric->factor * (double)dividend->count / (double)divisor->count, label);
	}
}
