// SPDX-License-Identifier: GPL-2.0
/* Upstream's JSON, with its keys and its layout: the header, and then every sample. */
#include <time.h>
#include <traceevent/event-parse.h>

#include "lib/json.h"
#include "lib/text.h"
#include "util/convert/conversion.h"
#include "util/data/tracepoint.h"

struct json_writer {
	struct conversion *conversion;
	struct outbuf *out;
	int depth;
	bool has_items; /* the object or array that is open */
	struct outbuf text;
};

/* Starts a value, which has a key if it lies in an object. */
static struct outbuf *json_writer__item(struct json_writer *json, const char *key)
{
	if (json->depth)
		outbuf__puts(json->out, json->has_items ? ",\n" : "\n");
	outbuf__repeat(json->out, '\t', json->depth);
	if (key) {
		outbuf__json_string(json->out, key);
		outbuf__puts(json->out, ": ");
	}
	json->has_items = true;
	return json->out;
}

static void json_writer__open(struct json_writer *json, const char *key, char bracket)
{
	outbuf__putc(json_writer__item(json, key), bracket);
	json->depth++;
	json->has_items = false;
}

static void json_writer__close(struct json_writer *json, char bracket)
{
	outbuf__putc(json->out, '\n');
	outbuf__repeat(json->out, '\t', --json->depth);
	outbuf__putc(json->out, bracket);
	json->has_items = true;
}

static void json_writer__put_string(struct json_writer *json, const char *key, const char *text)
{
	outbuf__json_string(json_writer__item(json, key), text ?: "");
}

static void json_writer__put_number(struct json_writer *json, const char *key, s64 value)
{
	outbuf__signed(json_writer__item(json, key), value, 0);
}

/* Moves what has been put in json->text into a string. */
static void json_writer__put_text(struct json_writer *json, const char *key)
{
	json_writer__put_string(json, key, outbuf__str(&json->text));
	json->text.len = 0;
}

static void json_writer__put_headers(struct json_writer *json, const struct reader *reader)
{
	const struct features *features = &reader->features;
	struct cursor cpus = features__body(features, FEATURE_NRCPUS),
		      words = features__body(features, FEATURE_CMDLINE);
	u32 nr_available = cursor__u32(&cpus);
	char date[sizeof("-2147483648-12-31T23:59:60Z")] = "";
	struct tm parts;

	if (gmtime_r(&(time_t){ reader->modified }, &parts))
		strftime(date, sizeof(date), "%FT%TZ", &parts);

	json_writer__open(json, "headers", '{');
	json_writer__put_number(json, "header-version", 1);
	json_writer__put_string(json, "captured-on", date);
	json_writer__put_number(json, "data-offset", (s64)reader->header.data.offset);
	json_writer__put_number(json, "data-size", (s64)reader->header.data.size);
	json_writer__put_number(json, "feat-offset",
				(s64)(reader->header.data.offset + reader->header.data.size));
	json_writer__put_string(json, "hostname", features__string(features, FEATURE_HOSTNAME));
	json_writer__put_string(json, "os-release", features__string(features, FEATURE_OSRELEASE));
	json_writer__put_string(json, "arch", features__string(features, FEATURE_ARCH));
	json_writer__put_string(json, "cpu-desc", features__string(features, FEATURE_CPUDESC));
	json_writer__put_string(json, "cpuid", features__string(features, FEATURE_CPUID));
	json_writer__put_number(json, "nrcpus-online", cursor__u32(&cpus));
	json_writer__put_number(json, "nrcpus-avail", nr_available);
	json_writer__put_string(json, "perf-version", features__string(features, FEATURE_VERSION));

	json_writer__open(json, "cmdline", '[');
	for (u32 nr = cursor__u32(&words); nr && cursor__left(&words); nr--)
		json_writer__put_string(json, NULL, feature__string(&words));
	json_writer__close(json, ']');
	json_writer__close(json, '}');
}

static void json_writer__put_frame(struct json_writer *json, u32 id)
{
	struct frames *frames = &json->conversion->session->frames;
	const struct frame *frame = frames__frame(frames, id);
	struct named_frames names = conversion__name(json->conversion, id);
	const char *name = named_frames__collapse(&names).name;

	json_writer__open(json, NULL, '{');
	outbuf__printf(&json->text, "0x%" PRIx64, frame__shown_address(frame));
	json_writer__put_text(json, "ip");
	if (name) {
		json_writer__put_string(json, "symbol", name);
		json_writer__put_string(json, "dso", frame->map->object->short_name);
	}
	json_writer__close(json, '}');
}

/* A field whose name the sample itself uses gets a prefix, so that no key stands twice. */
static void json_writer__put_fields(struct json_writer *json, const struct sample *sample)
{
	static const char *const taken[] = { "timestamp", "pid", "tid", "cpu", "comm", "callchain" };

	for (const struct tep_format_field *field = sample->evsel->format->format.fields; field;
	     field = field->next) {
		char *renamed __free = NULL;

		array__for_each(key, taken) {
			if (text__equals(*key, field->name))
				renamed = xasprintf("field_%s", field->name);
		}
		sample__print_field(sample, field, &json->text);
		json_writer__put_text(json, renamed ?: field->name);
	}
}

static void json_writer__take(void *state, const struct resolved_sample *resolved, u64 weight __maybe_unused)
{
	const struct sample *sample = resolved->sample;
	struct json_writer *json = state;

	json_writer__open(json, NULL, '{');
	outbuf__unsigned(json_writer__item(json, "timestamp"), sample->time, 0);
	json_writer__put_number(json, "pid", sample->pid);
	json_writer__put_number(json, "tid", sample->tid);
	if (evsel__samples(sample->evsel, PERF_SAMPLE_CPU))
		json_writer__put_number(json, "cpu", sample->cpu);
	json_writer__put_string(json, "comm", resolved->task->comm);

	json_writer__open(json, "callchain", '[');
	stack__for_each_frame(frame, &json->conversion->session->frames, resolved->stack)
		json_writer__put_frame(json, frame);
	json_writer__close(json, ']');
	if (sample->evsel->format)
		json_writer__put_fields(json, sample);
	json_writer__close(json, '}');
}

static void json_writer__exit(struct json_writer *json)
{
	outbuf__exit(&json->text);
}

static struct error *json_writer__write(struct conversion *conversion)
{
	struct json_writer json __cleanup(json_writer__exit) = { .conversion = conversion,
								 .out = conversion->out };

	conversion->naming = (struct naming){};
	json_writer__open(&json, NULL, '{');
	json_writer__put_number(&json, "linux-perf-json-version", 1);
	json_writer__put_headers(&json, conversion->session->reader);
	json_writer__open(&json, "samples", '[');
	conversion->keeps_callchains = true;
	TRY(conversion__run(conversion, json_writer__take, &json));
	json_writer__close(&json, ']');
	json_writer__close(&json, '}');
	outbuf__putc(json.out, '\n');
	return NULL;
}

const struct export_format json_format = { .title = "JSON",
					   .takes_every_event = true,
					   .write = json_writer__write };
