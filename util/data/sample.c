// SPDX-License-Identifier: GPL-2.0
#include "util/data/sample.h"

#define SAMPLE_ID_FIELDS                                                                                 \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | \
	 PERF_SAMPLE_IDENTIFIER)

/* The fields that precede the time and the id in a sample, and that follow them in a sample id. */
#define BEFORE_TIME (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)
#define BEFORE_ID (BEFORE_TIME | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define AFTER_TIME (AFTER_ID | PERF_SAMPLE_ID)

/* The fields of one word that start a sample, and those that most recordings have. */
#define WORD_FIELDS (BEFORE_ID | PERF_SAMPLE_ID | AFTER_ID | PERF_SAMPLE_PERIOD)
#define COMMON_FIELDS (WORD_FIELDS | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW)

#define READ_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
#define READ_EXTRAS (PERF_FORMAT_ID | PERF_FORMAT_LOST)

/* The size of fields that take one word each. */
static inline size_t words_size(u64 fields)
{
	size_t size = 0;

	for (; fields; fields &= fields - 1)
		size += sizeof(u64);
	return size;
}

/* One fixed word of a kernel record, found by the fields on its near side. 0 if the record is too short. */
static u64 record__word(const struct record *rec, u64 before_in_sample, u64 after_in_sample_id)
{
	bool is_sample = rec->type == PERF_RECORD_SAMPLE;
	size_t skipped = words_size(is_sample ? before_in_sample : after_in_sample_id);

	if (unlikely(rec->size < RECORD_HEADER_SIZE + skipped + sizeof(u64)))
		return 0;
	return load_u64(
		rec->data + (is_sample ? RECORD_HEADER_SIZE + skipped : rec->size - skipped - sizeof(u64)),
		0);
}

static bool record__has_field(const struct record *rec, const struct evsel *evsel, u64 field)
{
	return (evsel->attr.sample_type & field) &&
	       (rec->type == PERF_RECORD_SAMPLE || evsel->attr.sample_id_all);
}

/* All the events of a list keep their id in the same place, so the first tells where to look. */
struct evsel *evlist__event_of(const struct evlist *evlist, const struct record *rec)
{
	struct evsel *first = evlist__at(evlist, 0);
	const struct event_id *entry;
	u64 type, id;

	if (evlist__nr(evlist) <= 1 ||
	    !record__has_field(rec, first, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID))
		return first;

	type = first->attr.sample_type;
	id = type & PERF_SAMPLE_IDENTIFIER ? record__word(rec, 0, 0) :
					     record__word(rec, type & BEFORE_ID, type & AFTER_ID);
	entry = evlist__find_id(evlist, id);
	if (entry)
		return entry->evsel;

	/* Synthesized records have the id 0, and the first event's layout. */
	return id && rec->type == PERF_RECORD_SAMPLE ? NULL : first;
}

u64 record__time(const struct record *rec, const struct evsel *evsel)
{
	u64 type = evsel->attr.sample_type;

	if (!record__has_field(rec, evsel, PERF_SAMPLE_TIME))
		return 0;
	return record__word(rec, type & BEFORE_TIME, type & AFTER_TIME);
}

bool record__is_plain_raw_sample(const struct record *rec, const struct evsel *evsel, u64 *period)
{
	struct cursor in = record__body(rec);
	u64 type = evsel->attr.sample_type;

	if (rec->type != PERF_RECORD_SAMPLE || (type & ~WORD_FIELDS) != PERF_SAMPLE_RAW ||
	    !(type & PERF_SAMPLE_PERIOD))
		return false;
	cursor__skip(&in, words_size(type & WORD_FIELDS & ~PERF_SAMPLE_PERIOD));
	*period = cursor__u64(&in);
	cursor__skip(&in, cursor__u32(&in));
	return !in.overrun;
}

size_t evsel__sample_id_size(const struct evsel *evsel)
{
	return evsel->attr.sample_id_all ? words_size(evsel->attr.sample_type & SAMPLE_ID_FIELDS) : 0;
}

static inline u64 cursor__u64_if(struct cursor *in, u64 present)
{
	return present ? cursor__u64(in) : 0;
}

static inline struct sample_words cursor__words(struct cursor *in, u64 nr)
{
	const u8 *data = cursor__array(in, nr, sizeof(u64));

	return (struct sample_words){ data, data ? nr : 0 };
}

static inline struct sample_bytes cursor__sample_bytes(struct cursor *in, u64 size)
{
	const u8 *data = cursor__bytes(in, size);

	return (struct sample_bytes){ data, data ? size : 0 };
}

void sample_read__parse(struct sample_read *read, struct cursor *in, u64 format)
{
	const u8 *start = in->next;
	u64 first = cursor__u64(in); /* a group's size, or a lone event's value */

	read->format = format;
	read->time_enabled = cursor__u64_if(in, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
	read->time_running = cursor__u64_if(in, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	if (format & PERF_FORMAT_GROUP)
		cursor__array(in, first, sizeof(u64) + words_size(format & READ_EXTRAS));
	else
		cursor__skip(in, words_size(format & READ_EXTRAS));

	read->nr = in->overrun ? 0 : format & PERF_FORMAT_GROUP ? first : 1;
	read->raw = (struct sample_bytes){ start, in->next - start };
}

struct counter_value sample_read__value(const struct sample_read *read, u32 index)
{
	struct cursor in = cursor__over(read->raw.data, read->raw.size);
	struct counter_value counter = { .value = cursor__u64(&in) };

	cursor__skip(&in, words_size(read->format & READ_TIMES));
	if (read->format & PERF_FORMAT_GROUP) {
		cursor__array(&in, index, sizeof(u64) + words_size(read->format & READ_EXTRAS));
		counter.value = cursor__u64(&in);
	}
	counter.id = cursor__u64_if(&in, read->format & PERF_FORMAT_ID);
	counter.lost = cursor__u64_if(&in, read->format & PERF_FORMAT_LOST);
	return counter;
}

static void sample_branches__parse(struct sample_branches *branches, struct cursor *in, u64 branch_type)
{
	u64 nr = cursor__u64(in);

	branches->hw_index = cursor__u64_if(in, branch_type & PERF_SAMPLE_BRANCH_HW_INDEX);
	branches->entries = cursor__array(in, nr, sizeof(struct perf_branch_entry));
	branches->nr = branches->entries ? nr : 0;
	if (branch_type & KERNEL_SAMPLE_BRANCH_COUNTERS)
		branches->counters = cursor__words(in, nr);
}

static void sample_regs__parse(struct sample_regs *regs, struct cursor *in, u64 mask)
{
	regs->abi = cursor__u64(in);
	regs->mask = mask;
	if (regs->abi != PERF_SAMPLE_REGS_ABI_NONE)
		regs->values = cursor__words(in, __builtin_popcountll(mask));
}

static void sample__parse_user_stack(struct sample *sample, struct cursor *in)
{
	struct sample_bytes room = cursor__sample_bytes(in, cursor__u64(in));
	u64 copied = cursor__u64_if(in, room.size);

	if (copied > room.size)
		cursor__fail(in);
	sample->user_stack = (struct sample_bytes){ room.data, min(copied, room.size) };
	sample->user_stack_room = room.size;
}

static inline u64 words__take_if(const u8 **next, u64 present)
{
	if (!present)
		return 0;
	*next += sizeof(u64);
	return load_u64(*next - sizeof(u64), 0);
}

static inline void words__take_pair(const u8 **next, s32 *first, s32 *second)
{
	memcpy(first, *next, sizeof(*first));
	memcpy(second, *next + sizeof(*first), sizeof(*second));
	*next += sizeof(u64);
}

/*
 * The fields of one word each, which start a sample; a sample id has some of them, in the same order. The
 * caller has checked that the bytes are there.
 */
static inline void sample__parse_words(struct sample *sample, const u8 *next, u64 type)
{
	s32 reserved;

	sample->pid = sample->tid = sample->cpu = -1;
	sample->id = words__take_if(&next, type & PERF_SAMPLE_IDENTIFIER);
	sample->ip = words__take_if(&next, type & PERF_SAMPLE_IP);
	if (type & PERF_SAMPLE_TID)
		words__take_pair(&next, &sample->pid, &sample->tid);
	sample->time = words__take_if(&next, type & PERF_SAMPLE_TIME);
	sample->addr = words__take_if(&next, type & PERF_SAMPLE_ADDR);
	if (type & PERF_SAMPLE_ID)
		sample->id = words__take_if(&next, true);
	sample->stream_id = words__take_if(&next, type & PERF_SAMPLE_STREAM_ID);
	if (type & PERF_SAMPLE_CPU)
		words__take_pair(&next, &sample->cpu, &reserved);
	sample->period = words__take_if(&next, type & PERF_SAMPLE_PERIOD);
}

/* Those that follow the raw data. */
static void sample__parse_late_fields(struct sample *sample, struct cursor *in)
{
	const struct perf_event_attr *attr = &sample->evsel->attr;
	u64 type = attr->sample_type;

	if (type & PERF_SAMPLE_BRANCH_STACK)
		sample_branches__parse(&sample->branches, in, attr->branch_sample_type);
	if (type & PERF_SAMPLE_REGS_USER)
		sample_regs__parse(&sample->user_regs, in, attr->sample_regs_user);
	if (type & PERF_SAMPLE_STACK_USER)
		sample__parse_user_stack(sample, in);

	sample->weight = cursor__u64_if(in, type & PERF_SAMPLE_WEIGHT_TYPE);
	sample->data_src = cursor__u64_if(in, type & PERF_SAMPLE_DATA_SRC);
	sample->transaction = cursor__u64_if(in, type & PERF_SAMPLE_TRANSACTION);
	if (type & PERF_SAMPLE_REGS_INTR)
		sample_regs__parse(&sample->intr_regs, in, attr->sample_regs_intr);
	sample->phys_addr = cursor__u64_if(in, type & PERF_SAMPLE_PHYS_ADDR);
	sample->cgroup = cursor__u64_if(in, type & PERF_SAMPLE_CGROUP);
	sample->data_page_size = cursor__u64_if(in, type & PERF_SAMPLE_DATA_PAGE_SIZE);
	sample->code_page_size = cursor__u64_if(in, type & PERF_SAMPLE_CODE_PAGE_SIZE);
	if (type & PERF_SAMPLE_AUX)
		sample->aux = cursor__sample_bytes(in, cursor__u64(in));
}

static inline void sample__parse_fields(struct sample *sample, struct cursor *in)
{
	const struct perf_event_attr *attr = &sample->evsel->attr;
	u64 type = attr->sample_type;
	const u8 *words = cursor__bytes(in, words_size(type & WORD_FIELDS));

	sample__parse_words(sample, words, words ? type : 0);
	if (!(type & PERF_SAMPLE_PERIOD))
		sample->period = attr->sample_period;

	sample->has_rare_fields = type & ~COMMON_FIELDS;
	if (type & PERF_SAMPLE_READ)
		sample_read__parse(&sample->read, in, attr->read_format);
	if (type & PERF_SAMPLE_CALLCHAIN)
		sample->callchain = cursor__words(in, cursor__u64(in));
	if (type & PERF_SAMPLE_RAW)
		sample->raw = cursor__sample_bytes(in, cursor__u32(in));
	if (sample->has_rare_fields)
		sample__parse_late_fields(sample, in);
}

/* The identifier, which starts a sample, ends a sample id. */
static void sample__parse_id(struct sample *sample, struct cursor *in)
{
	size_t size = evsel__sample_id_size(sample->evsel);
	const u8 *words;
	u64 type;

	/* In a record that is too short the difference wraps around, and the skip overruns. */
	cursor__skip(in, (u64)cursor__left(in) - size);
	words = cursor__bytes(in, size);
	type = size && !in->overrun ? sample->evsel->attr.sample_type & SAMPLE_ID_FIELDS : 0;

	sample__parse_words(sample, words, type & ~PERF_SAMPLE_IDENTIFIER);
	if (type & PERF_SAMPLE_IDENTIFIER)
		sample->id = load_u64(words + size - sizeof(u64), 0);
}

struct error *sample__parse_over(struct sample *sample, const struct record *rec, struct evsel *evsel)
{
	struct cursor in = record__body(rec);

	if (sample->has_rare_fields)
		*sample = (struct sample){};
	sample->evsel = evsel;
	sample->misc = rec->misc;
	sample->cpumode = record__cpumode(rec);
	sample->callchain = (struct sample_words){};
	sample->raw = (struct sample_bytes){};

	if (likely(rec->type == PERF_RECORD_SAMPLE))
		sample__parse_fields(sample, &in);
	else
		sample__parse_id(sample, &in);
	return record__check(rec, &in);
}

struct error *sample__parse(struct sample *sample, const struct record *rec, struct evsel *evsel)
{
	*sample = (struct sample){};
	return sample__parse_over(sample, rec, evsel);
}
