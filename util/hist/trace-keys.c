// SPDX-License-Identifier: GPL-2.0
#include "util/hist/trace-keys.h"

#include <traceevent/event-parse.h>

#include "lib/escape.h"
#include "lib/text.h"
#include "util/data/tracepoint.h"

u64 trace_key__of_sample(struct column_state *state, const struct column *column __maybe_unused,
			 const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	const struct tep_event *format = sample->evsel->format;

	if (!format) {
		outbuf__puts(&state->hist_frames.text, "N/A");
	} else if (!state->config->raw_trace) {
		sample__print_tracepoint(sample, &state->hist_frames.text);
	} else {
		for (const struct tep_format_field *field = format->format.fields; field;
		     field = field->next) {
			outbuf__putc(&state->hist_frames.text, ' ');
			outbuf__escaped(&state->hist_frames.text, field->name);
			outbuf__putc(&state->hist_frames.text, '=');
			sample__print_field(sample, field, &state->hist_frames.text);
		}
	}
	return hist_frames__intern_text(&state->hist_frames);
}

/* Where the print format shows the field as "name=value", that value is often a flag's or a state's name. */
static bool print_formatted_field(const struct sample *sample, const struct tep_format_field *field,
				  struct outbuf *out)
{
	size_t len = strlen(field->name);
	const char *text;

	sample__print_tracepoint(sample, out);
	text = outbuf__str(out);
	for (const char *word = text; *word; word += strspn(word, " ")) {
		size_t word_len = strcspn(word, " ");

		if (!strncmp(word, field->name, len) && word[len] == '=') {
			out->len = word_len - len - 1;
			memmove(out->data, word + len + 1, out->len);
			return true;
		}
		word += word_len;
	}
	out->len = 0;
	return false;
}

static u64 field_of_sample(struct column_state *state, const struct column *column,
			   const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	const struct tep_format_field *field = column->field;
	bool is_raw = column->is_raw || state->config->raw_trace || (field->flags & TEP_FIELD_IS_STRING);

	if (sample->evsel->index == column->event &&
	    (is_raw || !print_formatted_field(sample, field, &state->hist_frames.text)))
		sample__print_field(sample, field, &state->hist_frames.text);
	return hist_frames__intern_text(&state->hist_frames);
}

static int compare_fields(const struct cell *a, const struct cell *b)
{
	return strverscmp(cell__text(a), cell__text(b));
}

static void add_fields(const struct evsel *evsel, const char *name, bool is_raw, column_rows *found)
{
	for (const struct tep_format_field *field = evsel->format->format.fields; field;
	     field = field->next) {
		int size = min(max(field->size, 0), 256);

		if (!text__equals(name, "*") && !text__equals(name, field->name))
			continue;
		*vec__add(found) = (struct column){
			.name = field->name,
			.header = field->name,
			.kind = KEY_OF_SAMPLE,
			.min_width = field->flags & TEP_FIELD_IS_STRING ? size : 2 * size + 2,
			.aligns_right = true,
			.of_sample = field_of_sample,
			.print = cell__print_text,
			.compare = compare_fields,
			.field = field,
			.event = evsel->index,
			.is_raw = is_raw,
		};
	}
}

/* By its number, as in "%1", by its name, or by a part of that which no other has. */
static struct error *find_event(const struct evlist *evlist, const char *name, const struct evsel **found)
{
	const struct evsel *second = NULL;
	u64 number;

	*found = NULL;
	evlist__for_each(evsel, evlist) {
		if (text__equals(evsel->name, name) ||
		    (name[0] == '%' && text__to_u64(name + 1, &number) && number == evsel->index + 1)) {
			*found = evsel;
			return NULL;
		}
		if (strstr(evsel->name, name))
			*(*found ? &second : found) = evsel;
	}
	if (second)
		return error__usage("the event '%s' is ambiguous: it can be '%s' or '%s'", name,
				    (*found)->name, second->name);
	return NULL;
}

struct error *trace_keys__find(const struct evlist *evlist, const char *name, column_rows *found)
{
	bool is_raw = text__ends_with(name, "/raw");
	char *text __free = xstrndup(name, strlen(name) - (is_raw ? strlen("/raw") : 0));
	char *dot = strrchr(text, '.');
	const struct evsel *only;

	if (!dot) {
		evlist__for_each(evsel, evlist) {
			if (evsel->format)
				add_fields(evsel, text__equals(text, "trace_fields") ? "*" : text, is_raw,
					   found);
		}
		return NULL;
	}

	*dot = '\0';
	TRY(find_event(evlist, text, &only));
	if (only && only->format)
		add_fields(only, dot + 1, is_raw, found);
	return NULL;
}
