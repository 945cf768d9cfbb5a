// SPDX-License-Identifier: GPL-2.0
/* report -D: each record's bytes, and then its fields. */
#include "util/ui/dump/dump.h"

#include "lib/escape.h"
#include "util/ui/dump/record.h"
#include "util/ui/dump/stats.h"

#define BYTES_PER_LINE 16

struct dumper {
	struct tool tool;
	struct session *session;
	struct outbuf *out;
	struct outbuf scratch;
	u64_vec nr_samples; /* by event */
	u32 aux_kind;
	bool knows_events; /* in a pipe, not before its first ATTR record */

	/* Which sample was dumped last, as its event and its number among that event's. */
	const struct evsel *last_event;
	u64 last_number;
};

static void dump_hex_line(const u8 *bytes, size_t nr, struct outbuf *out)
{
	static const char digits[] = "0123456789abcdef";
	const size_t hex_width = 3 * BYTES_PER_LINE + 2, width = hex_width + BYTES_PER_LINE;
	char *hex = memset(outbuf__append(out, width), ' ', width), *text = hex + hex_width;

	for (size_t i = 0; i < nr; i++) {
		hex[3 * i + 1] = digits[bytes[i] >> 4];
		hex[3 * i + 2] = digits[bytes[i] & 0xf];
		text[i] = (char)(bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '.');
	}
	outbuf__putc(out, '\n');
}

static void dump_hex(const char *what, const u8 *bytes, size_t size, struct outbuf *out)
{
	outbuf__printf(out, ".\n. ... %s: size %zu bytes\n", what, size);
	for (size_t offset = 0; offset < size; offset += BYTES_PER_LINE) {
		outbuf__printf(out, ".  %04zx: ", offset);
		dump_hex_line(bytes + offset, min(size - offset, (size_t)BYTES_PER_LINE), out);
	}
}

/* Everything up to "PERF_RECORD_". `id` is NULL for a record that has no time and no CPU. */
static void dumper__begin_record(struct dumper *dumper, const struct record *rec, const struct sample *id)
{
	const struct session *session = dumper->session;
	const struct evsel *first = evlist__at(session->evlist, 0);
	u64 fields = evlist__sample_fields(session->evlist);
	struct outbuf *out = dumper->out;

	outbuf__printf(out, "\n%#" PRIx64 "@", rec->offset);
	outbuf__escaped(out, session->reader->is_pipe ? "pipe" : session->reader->path);
	outbuf__printf(out, " [%#x]: event: %u\n", rec->size, rec->type);
	dump_hex("raw event", rec->data, rec->size, out);
	outbuf__putc(out, '\n');

	if (rec->type != PERF_RECORD_SAMPLE && !(dumper->knows_events && first->attr.sample_id_all)) {
		outbuf__puts(out, "-1 -1 ");
	} else {
		if (fields & PERF_SAMPLE_CPU)
			outbuf__printf(out, "%u ", id ? (u32)id->cpu : 0);
		if (fields & PERF_SAMPLE_TIME)
			outbuf__printf(out, "%" PRIu64 " ", id ? id->time : 0);
	}
	outbuf__printf(out, "%#" PRIx64 " [%#x]: ", rec->offset, rec->size);
}

/* Why the session will not deliver a kernel record, or would deliver nonsense; NULL if it is sound. */
static const char *dumper__find_fault(struct dumper *dumper, const struct record *rec)
{
	struct evsel *evsel = evlist__event_of(dumper->session->evlist, rec);
	struct sample sample;

	if (!evsel)
		return "of no known event";
	if (error__discard(sample__parse(&sample, rec, evsel)))
		return "damaged";
	dumper->scratch.len = 0;
	return record__dump(rec, &sample, dumper->session, &dumper->scratch) ? NULL : "damaged";
}

static void dumper__follow_trace(struct dumper *dumper, const struct record *rec)
{
	struct cursor in = record__body(rec);
	const u8 *trace = record__payload(rec).next;

	if (rec->type == USER_RECORD_AUXTRACE_INFO)
		dumper->aux_kind = cursor__u32(&in);
	if (rec->type != USER_RECORD_AUXTRACE || dumper->session->config->itrace.decodes == TRISTATE_OFF)
		return;
	if (dumper->aux_kind != AUX_INTEL_PT || !intel_pt__dump(trace, rec->payload_size, dumper->out))
		dump_hex("AUX data", trace, rec->payload_size, dumper->out);
}

/*
 * Prints at once the records that cannot be sorted by time: those that perf wrote itself, and damaged ones.
 */
static struct error *dumper__raw(struct tool *tool, const struct record *rec)
{
	struct dumper *dumper = container_of(tool, struct dumper, tool);
	const char *name = record_type__name(rec->type), *fault;

	/* What these hold follows, as records with the same offset. */
	if (rec->type == USER_RECORD_COMPRESSED || rec->type == USER_RECORD_COMPRESSED2)
		return NULL;

	if (!name || !record__is_from_kernel(rec)) {
		dumper__begin_record(dumper, rec, NULL);
		record__dump(rec, NULL, dumper->session, dumper->out);
		dumper->knows_events |= rec->type == USER_RECORD_HEADER_ATTR;
		dumper__follow_trace(dumper, rec);
	} else if ((fault = dumper__find_fault(dumper, rec))) {
		dumper__begin_record(dumper, rec, NULL);
		outbuf__printf(dumper->out, "PERF_RECORD_%s: %s\n", name, fault);
	}
	return dumper->out->write_errno ? outbuf__flush(dumper->out) : NULL;
}

static struct error *dumper__record(struct tool *tool, const struct record *rec, const struct sample *id)
{
	struct dumper *dumper = container_of(tool, struct dumper, tool);

	if (id && !dumper__find_fault(dumper, rec)) {
		dumper__begin_record(dumper, rec, id);
		record__dump(rec, id, dumper->session, dumper->out);
	}
	return NULL;
}

/* A group read is delivered once for each member, with a period of its own: dump the record itself, once. */
static struct error *dumper__dump_sample(struct dumper *dumper, const struct record *rec)
{
	struct session *session = dumper->session;
	struct evsel *evsel = evlist__event_of(session->evlist, rec);
	u64 number = session__event_stats(session, evsel)->nr_samples;
	struct sample sample;

	if (evsel == dumper->last_event && number == dumper->last_number)
		return NULL;
	dumper->last_event = evsel;
	dumper->last_number = number;

	TRY(sample__parse(&sample, rec, evsel));
	dumper__begin_record(dumper, rec, &sample);
	sample__dump(&sample, rec, session->arch, dumper->out);
	return NULL;
}

static struct error *dumper__sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct dumper *dumper = container_of(tool, struct dumper, tool);
	const struct map *map = frames__frame(&dumper->session->frames, resolved->leaf)->map;
	bool in_hypervisor = resolved->sample->cpumode == PERF_RECORD_MISC_HYPERVISOR;
	const char *nowhere = in_hypervisor ? "[hypervisor]" : "<not found>";

	++*vec__slot(&dumper->nr_samples, resolved->sample->evsel->index);
	TRY(dumper__dump_sample(dumper, resolved->record));
	outbuf__printf(dumper->out, " ... thread: %s:%d\n ...... dso: %s\n", resolved->task->comm,
		       resolved->task->tid, map ? map->object->name : nowhere);
	return NULL;
}

static void dumper__exit(struct dumper *dumper)
{
	outbuf__exit(&dumper->scratch);
	vec__exit(&dumper->nr_samples);
}

struct error *session__dump(struct session *session, struct outbuf *out)
{
	struct dumper dumper __cleanup(dumper__exit) = {
		.tool = { .raw = dumper__raw,
			  .record = dumper__record,
			  .sample = dumper__sample,
			  .keeps_exited_names = true,
			  .ignores_traces = true },
		.session = session,
		.out = out,
		.knows_events = !session->reader->is_pipe,
	};

	TRY(session__run(session, &dumper.tool));
	session__print_counts(session, &dumper.nr_samples, out);
	return NULL;
}
