// SPDX-License-Identifier: GPL-2.0
#include "util/data/tracing-data.h"

#include <pthread.h>
#include <traceevent/event-parse.h>

#include "lib/arena.h"
#include "lib/escape.h"
#include "lib/guard.h"
#include "lib/text.h"
#include "util/data/traceevent-log.h"
#include "util/event/names.h"

#define MAGIC "\x17\x08\x44tracing"
#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

struct tracepoints {
	struct tep_handle *library;
	struct kernel_names names;
	struct arena arena;
	VEC(struct print_format *) compiled;
};

/* Hangs on the `context` of a struct tep_event, which the library keeps for its user. */
struct attached_format {
	struct tracepoints *tracepoints;
	const struct print_format *compiled; /* or NULL */
};

static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

static struct cursor cursor__text(struct cursor *in)
{
	return cursor__slice(in, cursor__u64(in));
}

/* A format whose print string is too new for the library still gives its fields. */
static void parse_formats(struct tep_handle *library, struct cursor *in, const char *system)
{
	for (u32 nr = cursor__u32(in); nr && !in->overrun; nr--) {
		struct cursor text = cursor__text(in);

		if (cursor__left(&text))
			tep_parse_event(library, (const char *)text.next, cursor__left(&text), system);
	}
}

/* The library keeps a string without its quotes and its final \n, and has no way to look one up. */
static void tracepoints__add_string(struct tracepoints *tracepoints, u64 address, const char *quoted)
{
	char *text = arena__strdup(&tracepoints->arena, quoted + 1);

	if (text__ends_with(text, "\""))
		text[strlen(text) - strlen("\"")] = '\0';
	if (text__ends_with(text, "\\n"))
		text[strlen(text) - strlen("\\n")] = '\0';
	intmap__set(&tracepoints->names.strings, address, text);
	tep_register_print_string(tracepoints->library, quoted, address);
}

/* Lines of 0xADDRESS : "TEXT". The library's own parser reads out of bounds on a short one. */
static void parse_printk_formats(struct tracepoints *tracepoints, struct cursor text)
{
	char *copy __free = xstrndup((const char *)text.next, cursor__left(&text));

	for (char *rest = copy; rest;) {
		char *line = strsep(&rest, "\n"), *quoted = strchr(line, '"');

		if (quoted && strlen(quoted) >= strlen("\"ab\""))
			tracepoints__add_string(tracepoints, strtoull(line, NULL, 16), quoted);
	}
}

static struct error *parse_blob(struct cursor blob, struct tracepoints **tracepoints)
{
	const void *magic = cursor__bytes(&blob, strlen(MAGIC));
	struct tep_handle *library;
	bool big_endian;

	if (!magic || memcmp(magic, MAGIC, strlen(MAGIC)))
		return error__new("the tracepoint formats are damaged");
	library = tep_alloc();
	if (!library)
		return error__new("there is no memory for the tracepoint formats");
	*tracepoints = xnew(struct tracepoints);
	(*tracepoints)->library = library;

	cursor__cstr(&blob); /* the version */
	big_endian = cursor__u8(&blob);
	blob.swap = big_endian != HOST_IS_BIG_ENDIAN;
	libtraceevent__silence();
	tep_set_flag(library, TEP_NSEC_OUTPUT);
	tep_set_file_bigendian(library, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(library, cursor__u8(&blob) == 4 ? 4 : 8);
	tep_set_page_size(library, (int)cursor__u32(&blob));

	/* These two describe ftrace's ring, which perf does not use. */
	for (int i = 0; i < 2; i++) {
		cursor__cstr(&blob);
		cursor__text(&blob);
	}

	parse_formats(library, &blob, "ftrace");
	for (u32 nr_systems = cursor__u32(&blob); nr_systems && !blob.overrun; nr_systems--)
		parse_formats(library, &blob, cursor__cstr(&blob));

	cursor__skip(&blob, cursor__u32(&blob)); /* kallsyms */
	parse_printk_formats(*tracepoints, cursor__slice(&blob, cursor__u32(&blob)));
	return blob.overrun ? error__new("the tracepoint formats are cut short") : NULL;
}

static void rehearse(void *blob)
{
	struct tracepoints *tracepoints = NULL;

	error__delete(parse_blob(*(struct cursor *)blob, &tracepoints));
	tracepoints__delete(tracepoints);
}

/* The library is written for the kernel's own text, and some damage crashes or hangs it. */
struct error *tracing_data__parse(struct cursor blob, struct tracepoints **tracepoints)
{
	if (!guard__try_in_child(rehearse, &blob))
		return error__new("the tracepoint formats are damaged");
	return parse_blob(blob, tracepoints);
}

void tracepoints__delete(struct tracepoints *tracepoints)
{
	if (!tracepoints)
		return;
	vec__for_each(compiled, &tracepoints->compiled)
		print_format__delete(*compiled);
	vec__exit(&tracepoints->compiled);
	intmap__exit(&tracepoints->names.strings);
	arena__exit(&tracepoints->arena);
	tep_free(tracepoints->library);
	free(tracepoints);
}

struct tep_event *tracepoints__find(struct tracepoints *tracepoints, u64 id)
{
	struct tep_event *format;

	pthread_mutex_lock(&library_lock);
	format = tep_find_event(tracepoints->library, (int)id);
	pthread_mutex_unlock(&library_lock);
	return format;
}

void tracepoints__set_function_resolver(struct tracepoints *tracepoints, function_resolver *resolve,
					void *context)
{
	/* A stream describes its machine again with each feature, when other threads may be printing. */
	if (tracepoints->names.resolve_function == resolve && tracepoints->names.context == context)
		return;
	tracepoints->names.resolve_function = resolve;
	tracepoints->names.context = context;
	tep_set_function_resolver(tracepoints->library, resolve, context);
}

static void tracepoints__compile(struct tracepoints *tracepoints, struct tep_event *format)
{
	struct attached_format *attached = arena__new(&tracepoints->arena, struct attached_format);

	vec__push(&tracepoints->compiled, print_format__compile(format, &tracepoints->names));
	*attached = (struct attached_format){ tracepoints, vec__last(&tracepoints->compiled) };
	format->context = attached;
}

void evsel__attach_format(struct evsel *evsel, struct tracepoints *tracepoints)
{
	char *default_name __free = NULL;

	if (evsel->attr.type != PERF_TYPE_TRACEPOINT)
		return;
	evsel->format = tracepoints__find(tracepoints, evsel->attr.config);
	if (evsel->format && !evsel->format->context)
		tracepoints__compile(tracepoints, evsel->format);

	default_name = attr__name(&evsel->attr);
	if (evsel->format && text__equals(evsel->name, default_name)) {
		char *name __free = xasprintf("%s:%s", evsel->format->system, evsel->format->name);

		evsel__set_name(evsel, name);
	}
}

void evlist__attach_formats(struct evlist *evlist, struct tracepoints *tracepoints)
{
	evlist__for_each(evsel, evlist)
		evsel__attach_format(evsel, tracepoints);
}

struct tracepoints *evsel__tracepoints(const struct evsel *evsel)
{
	return ((const struct attached_format *)evsel->format->context)->tracepoints;
}

const struct print_format *evsel__print_format(const struct evsel *evsel)
{
	return ((const struct attached_format *)evsel->format->context)->compiled;
}

struct library_call {
	struct tep_event *format;
	struct tep_record record;
	struct trace_seq text;
};

static void library_call__run(void *context)
{
	struct library_call *call = context;
	struct tep_event *format = call->format;

	if (format->flags & TEP_EVENT_FL_FAILED ||
	    tep_find_event_by_record(format->tep, &call->record) != format)
		tep_print_fields(&call->text, call->record.data, call->record.size, format);
	else
		tep_print_event(format->tep, &call->text, &call->record, "%s", TEP_PRINT_INFO);
}

void sample__print_by_library(const struct sample *sample, struct outbuf *out)
{
	struct library_call call = {
		.format = sample->evsel->format,
		.record = { .size = (int)sample->raw.size, .cpu = sample->cpu, .ts = sample->time },
	};
	const struct trace_seq *text = &call.text;
	bool is_printed;

	/* A print format can still take a length or a divisor from the data. */
	trace_seq_init(&call.text);
	pthread_mutex_lock(&library_lock);
	call.record.data = guard__fenced_copy(sample->raw.data, sample->raw.size);
	is_printed = guard__run(library_call__run, &call) && text->state == TRACE_SEQ__GOOD;
	pthread_mutex_unlock(&library_lock);

	if (is_printed)
		outbuf__escaped_bytes(out, text->buffer,
				      text->len - (text->len && text->buffer[text->len - 1] == '\n'));
	else
		outbuf__puts(out, "[does not fit its format]");
	trace_seq_destroy(&call.text);
}
