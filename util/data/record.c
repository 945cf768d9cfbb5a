// SPDX-License-Identifier: GPL-2.0
#include "util/data/record.h"

#include <assert.h>

#include "lib/alloc.h"

#define KERNEL(name) [PERF_RECORD_##name] = #name
#define USER(name) [USER_RECORD_##name] = #name

static const char *const type_names[NR_RECORD_TYPES] = {
	KERNEL(MMAP),
	KERNEL(LOST),
	KERNEL(COMM),
	KERNEL(EXIT),
	KERNEL(THROTTLE),
	KERNEL(UNTHROTTLE),
	KERNEL(FORK),
	KERNEL(READ),
	KERNEL(SAMPLE),
	KERNEL(MMAP2),
	KERNEL(AUX),
	KERNEL(ITRACE_START),
	KERNEL(LOST_SAMPLES),
	KERNEL(SWITCH),
	KERNEL(SWITCH_CPU_WIDE),
	KERNEL(NAMESPACES),
	KERNEL(KSYMBOL),
	KERNEL(BPF_EVENT),
	KERNEL(CGROUP),
	KERNEL(TEXT_POKE),
	KERNEL(AUX_OUTPUT_HW_ID),
	[KERNEL_RECORD_CALLCHAIN_DEFERRED] = "CALLCHAIN_DEFERRED",
	[USER_RECORD_HEADER_ATTR] = "ATTR",
	[USER_RECORD_HEADER_EVENT_TYPE] = "EVENT_TYPE",
	[USER_RECORD_HEADER_TRACING_DATA] = "TRACING_DATA",
	[USER_RECORD_HEADER_BUILD_ID] = "BUILD_ID",
	USER(FINISHED_ROUND),
	USER(ID_INDEX),
	USER(AUXTRACE_INFO),
	USER(AUXTRACE),
	USER(AUXTRACE_ERROR),
	USER(THREAD_MAP),
	USER(CPU_MAP),
	USER(STAT_CONFIG),
	USER(STAT),
	USER(STAT_ROUND),
	USER(EVENT_UPDATE),
	USER(TIME_CONV),
	[USER_RECORD_HEADER_FEATURE] = "FEATURE",
	USER(COMPRESSED),
	USER(FINISHED_INIT),
	USER(COMPRESSED2),
	USER(BPF_METADATA),
	USER(SCHEDSTAT_CPU),
	USER(SCHEDSTAT_DOMAIN),
};

const char *record_type__name(u32 type)
{
	return type < ARRAY_SIZE(type_names) ? type_names[type] : NULL;
}

struct record record__copy(const struct record *rec)
{
	struct record copy = *rec;

	copy.chunk = chunk__new(rec->size);
	copy.data = memcpy(copy.chunk->data, rec->data, rec->size);
	copy.payload_size = 0;
	return copy;
}

struct error *record__error(const struct record *rec, const char *format, ...)
{
	const char *name = record_type__name(rec->type);
	char *cause __free = NULL;
	va_list args;

	va_start(args, format);
	cause = xvasprintf(format, args);
	va_end(args);

	if (name)
		return error__new("%s record at offset %#" PRIx64 ": %s", name, rec->offset, cause);
	return error__new("record of type %u at offset %#" PRIx64 ": %s", rec->type, rec->offset, cause);
}

size_t record__begin(struct outbuf *out, u32 type, u16 misc)
{
	struct perf_event_header header = { .type = type, .misc = misc };

	outbuf__write(out, &header, sizeof(header));
	return out->len - sizeof(header);
}

void record__end(struct outbuf *out, size_t start)
{
	size_t size = ALIGN_UP(out->len - start, sizeof(u64));
	u16 stored = size;

	assert(size <= RECORD_MAX_SIZE);
	outbuf__repeat(out, 0, start + size - out->len);
	memcpy(out->data + start + offsetof(struct perf_event_header, size), &stored, sizeof(stored));
}

void record__put_string(struct outbuf *out, const char *text, size_t alignment)
{
	size_t len = strlen(text);

	outbuf__write(out, text, len);
	outbuf__repeat(out, 0, ALIGN_UP(len + 1, alignment) - len);
}
