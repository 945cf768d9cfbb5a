// SPDX-License-Identifier: GPL-2.0
/* pprof's profile.proto, in gzip. A frame is a location, whose lines are its inlined functions. */
#include <zlib.h>

#include "lib/strpool.h"
#include "util/convert/conversion.h"
#include "util/convert/protobuf.h"
#include "util/convert/sums.h"

#define GZIP_WINDOW_BITS (MAX_WBITS + 16)
#define DEFLATE_STEP (64 * KB)

/* The numbers of the fields. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_TIME = 9,
	PROFILE_DURATION,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD,
};
enum { VALUE_TYPE = 1, VALUE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER };
enum {
	MAPPING_ID = 1,
	MAPPING_START,
	MAPPING_LIMIT,
	MAPPING_OFFSET,
	MAPPING_FILE,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,
	MAPPING_HAS_FILES,
	MAPPING_HAS_LINES,
	MAPPING_HAS_INLINES,
};
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4 };

enum { KEY_COMM, KEY_PID, KEY_TID, KEY_STACK, KEY_WIDTH };

struct pprof_mapping {
	const struct map *map;
	bool has_functions, has_lines;
};

struct pprof {
	struct conversion *conversion;
	struct sums samples;
	u64 first_time, last_time;

	struct strpool strings;
	struct tuples functions;    /* a name and a file */
	struct tuples mapping_keys; /* a map */
	VEC(struct pprof_mapping) mappings;
	VEC(bool) is_written; /* by frame */

	/* The profile, a message in it, and a message in that. */
	struct outbuf profile, message, part;
};

static void pprof__exit(struct pprof *pprof)
{
	sums__exit(&pprof->samples);
	strpool__exit(&pprof->strings);
	tuples__exit(&pprof->functions);
	tuples__exit(&pprof->mapping_keys);
	vec__exit(&pprof->mappings);
	vec__exit(&pprof->is_written);
	outbuf__exit(&pprof->profile);
	outbuf__exit(&pprof->message);
	outbuf__exit(&pprof->part);
}

static u32 pprof__string(struct pprof *pprof, const char *text)
{
	return strpool__id(&pprof->strings, text, strlen(text));
}

static void pprof__take(void *state, const struct resolved_sample *resolved, u64 weight)
{
	struct pprof *pprof = state;
	const struct sample *sample = resolved->sample;
	u64 key[] = { pprof__string(pprof, resolved->task->comm), (s64)sample->pid, (s64)sample->tid,
		      resolved->stack };

	sums__add(&pprof->samples, key, (struct counts){ weight, 1 });
	pprof->first_time = min(pprof->first_time ?: sample->time, sample->time);
	pprof->last_time = max(pprof->last_time, sample->time);
}

static void pprof__put_value_type(struct pprof *pprof, u32 field, const char *type, const char *unit)
{
	protobuf__number(&pprof->message, VALUE_TYPE, pprof__string(pprof, type));
	protobuf__number(&pprof->message, VALUE_UNIT, pprof__string(pprof, unit));
	protobuf__nest(&pprof->profile, field, &pprof->message);
}

/* "cpu" in nanoseconds is what fleet systems recognise. */
static void pprof__put_types(struct pprof *pprof)
{
	const struct conversion *conversion = pprof->conversion;
	const struct evsel *event = conversion->event;
	bool is_time = conversion__weighs_time(conversion, event);
	const char *type = event == conversion->merge.wall ? "wall" :
			   evsel__is_clock(event)	   ? "cpu" :
							     conversion__event_name(conversion);

	pprof__put_value_type(pprof, PROFILE_SAMPLE_TYPE, "samples", "count");
	pprof__put_value_type(pprof, PROFILE_SAMPLE_TYPE, type, is_time ? "nanoseconds" : "count");
	pprof__put_value_type(pprof, PROFILE_PERIOD_TYPE, type, is_time ? "nanoseconds" : "count");
	protobuf__number(&pprof->profile, PROFILE_PERIOD,
			 is_time	  ? evsel__sampling_interval(event) :
			 event->attr.freq ? 0 :
					    event->attr.sample_period);
}

/* Fleet systems file a profile under its start. The recording was last written when it ended. */
static void pprof__put_times(struct pprof *pprof)
{
	s64 modified = pprof->conversion->session->reader->modified;
	u64 end = modified > 0 ? (u64)modified * NSEC_PER_SEC : 0;
	u64 duration = pprof->last_time - pprof->first_time;

	protobuf__number(&pprof->profile, PROFILE_TIME, end - min(duration, end));
	protobuf__number(&pprof->profile, PROFILE_DURATION, duration);
}

static u32 pprof__mapping(struct pprof *pprof, const struct map *map)
{
	u32 id = tuples__id(&pprof->mapping_keys, &(u64){ (uintptr_t)map });

	vec__slot(&pprof->mappings, id)->map = map;
	return id;
}

static void pprof__put_line(struct pprof *pprof, const struct named_frame *function)
{
	u64 key[] = { pprof__string(pprof, function->name), pprof__string(pprof, function->file ?: "") };

	protobuf__number(&pprof->part, LINE_FUNCTION, 1 + tuples__id(&pprof->functions, key));
	protobuf__number(&pprof->part, LINE_NUMBER, function->line);
	protobuf__nest(&pprof->message, LOCATION_LINE, &pprof->part);
}

static void pprof__put_location(struct pprof *pprof, u32 id)
{
	const struct frame *frame = frames__frame(&pprof->conversion->session->frames, id);
	u32 mapping_id = frame->map ? 1 + pprof__mapping(pprof, frame->map) : 0;
	struct named_frames names = conversion__name(pprof->conversion, id);

	protobuf__number(&pprof->message, LOCATION_ID, id);
	protobuf__number(&pprof->message, LOCATION_MAPPING, mapping_id);
	protobuf__number(&pprof->message, LOCATION_ADDRESS, frame__code_address(frame->address, frame->kind));
	for (u32 level = 0; mapping_id && level < names.nr; level++) {
		struct named_frame function = named_frames__at(&names, level);

		if (function.name)
			pprof__put_line(pprof, &function);
		pprof->mappings.at[mapping_id - 1].has_functions |= !!function.name;
		pprof->mappings.at[mapping_id - 1].has_lines |= !!function.file;
	}
	protobuf__nest(&pprof->profile, PROFILE_LOCATION, &pprof->message);
}

static void pprof__put_label(struct pprof *pprof, const char *key, u32 field, u64 value)
{
	protobuf__number(&pprof->part, LABEL_KEY, pprof__string(pprof, key));
	protobuf__number(&pprof->part, field, value);
	protobuf__nest(&pprof->message, SAMPLE_LABEL, &pprof->part);
}

static void pprof__put_sample(struct pprof *pprof, u32 id)
{
	const struct frames *frames = &pprof->conversion->session->frames;
	const struct tuples *keys = &pprof->samples.keys;

	stack__for_each_frame(frame, frames, tuples__value(keys, id, KEY_STACK)) {
		if (!*vec__slot(&pprof->is_written, frame))
			pprof__put_location(pprof, frame);
		pprof->is_written.at[frame] = true;
	}

	stack__for_each_frame(frame, frames, tuples__value(keys, id, KEY_STACK))
		protobuf__varint(&pprof->part, frame);
	protobuf__nest(&pprof->message, SAMPLE_LOCATIONS, &pprof->part);
	protobuf__varint(&pprof->part, pprof->samples.counts.at[id].nr_samples);
	protobuf__varint(&pprof->part, pprof->samples.counts.at[id].period);
	protobuf__nest(&pprof->message, SAMPLE_VALUES, &pprof->part);
	pprof__put_label(pprof, "comm", LABEL_TEXT, tuples__value(keys, id, KEY_COMM));
	pprof__put_label(pprof, "pid", LABEL_NUMBER, tuples__value(keys, id, KEY_PID));
	pprof__put_label(pprof, "tid", LABEL_NUMBER, tuples__value(keys, id, KEY_TID));
	protobuf__nest(&pprof->profile, PROFILE_SAMPLE, &pprof->message);
}

/* pprof takes the first mapping for the program. */
static void pprof__put_program_first(struct pprof *pprof)
{
	vec__for_each(frame, &pprof->conversion->session->frames.frames) {
		const struct object *object = frame->map ? frame->map->object : NULL;

		if (object && object->kind == OBJECT_FILE && !strstr(object->short_name, ".so")) {
			pprof__mapping(pprof, frame->map);
			return;
		}
	}
}

static void pprof__put_mapping(struct pprof *pprof, const struct pprof_mapping *mapping)
{
	const struct map *map = mapping->map;
	struct outbuf *message = &pprof->message;

	protobuf__number(message, MAPPING_ID, 1 + (mapping - pprof->mappings.at));
	protobuf__number(message, MAPPING_START, map->start);
	protobuf__number(message, MAPPING_LIMIT, map->end);
	protobuf__number(message, MAPPING_OFFSET, map->pgoff);
	protobuf__number(message, MAPPING_FILE, pprof__string(pprof, map->object->name));
	protobuf__number(message, MAPPING_BUILD_ID,
			 pprof__string(pprof, build_id__text(&map->object->build_id).hex));
	protobuf__number(message, MAPPING_HAS_FUNCTIONS, mapping->has_functions);
	protobuf__number(message, MAPPING_HAS_FILES, mapping->has_lines);
	protobuf__number(message, MAPPING_HAS_LINES, mapping->has_lines);
	protobuf__number(message, MAPPING_HAS_INLINES, mapping->has_lines);
	protobuf__nest(&pprof->profile, PROFILE_MAPPING, message);
}

static void pprof__put_tables(struct pprof *pprof)
{
	vec__for_each(mapping, &pprof->mappings)
		pprof__put_mapping(pprof, mapping);
	for (u32 id = 0; id < pprof->functions.nr; id++) {
		protobuf__number(&pprof->message, FUNCTION_ID, 1 + id);
		protobuf__number(&pprof->message, FUNCTION_NAME, tuples__value(&pprof->functions, id, 0));
		protobuf__number(&pprof->message, FUNCTION_FILE, tuples__value(&pprof->functions, id, 1));
		protobuf__nest(&pprof->profile, PROFILE_FUNCTION, &pprof->message);
	}
	vec__for_each(text, &pprof->strings.strings)
		protobuf__bytes(&pprof->profile, PROFILE_STRING, *text, strlen(*text));
}

static struct error *put_gzip(const struct outbuf *plain, struct outbuf *out)
{
	z_stream stream = { .next_in = (Bytef *)plain->data, .avail_in = plain->len };
	int status = plain->len > UINT32_MAX ?
			     Z_BUF_ERROR :
			     deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL,
					  Z_DEFAULT_STRATEGY);

	while (status == Z_OK) {
		stream.next_out = (Bytef *)outbuf__append(out, DEFLATE_STEP);
		stream.avail_out = DEFLATE_STEP;
		status = deflate(&stream, Z_FINISH);
		out->len -= stream.avail_out;
	}
	deflateEnd(&stream);
	return status == Z_STREAM_END ? NULL : error__new("cannot compress the profile: %s", zError(status));
}

static struct error *pprof__write(struct conversion *conversion)
{
	struct pprof pprof __cleanup(pprof__exit) = {
		.conversion = conversion,
		.samples.keys.width = KEY_WIDTH,
		.functions.width = 2,
		.mapping_keys.width = 1,
	};

	pprof__string(&pprof, ""); /* the format wants it first */
	conversion->naming.lines = true;
	TRY(conversion__run(conversion, pprof__take, &pprof));

	pprof__put_types(&pprof);
	pprof__put_times(&pprof);
	pprof__put_program_first(&pprof);
	for (u32 id = 0; id < pprof.samples.keys.nr; id++)
		pprof__put_sample(&pprof, id);
	pprof__put_tables(&pprof);
	return put_gzip(&pprof.profile, conversion->out);
}

const struct export_format pprof_format = { .title = "pprof", .is_binary = true, .write = pprof__write };
