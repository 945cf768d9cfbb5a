// SPDX-License-Identifier: GPL-2.0
#include "util/data/build-id.h"

#include <limits.h>

#define MISC_BUILD_ID_SIZE BIT(15)
#define ENTRY_PADDING 3
#define PATH_ALIGNMENT 64
#define FINGERPRINT_MAGIC UINT64_C(0x31544e5250474e46)
#define FINGERPRINT_SIZE (3 * sizeof(u64))

struct build_id build_id__from(const void *bytes, size_t size)
{
	struct build_id id = { .size = min(size, BUILD_ID_MAX_SIZE) };

	if (id.size)
		memcpy(id.bytes, bytes, id.size);
	return id;
}

struct build_id_text build_id__text(const struct build_id *id)
{
	struct build_id_text text = {};

	for (size_t i = 0; i < (size_t)id->size * 2; i++)
		text.hex[i] = "0123456789abcdef"[id->bytes[i / 2] >> (i % 2 ? 0 : 4) & 0xf];
	return text;
}

bool build_id__equals(const struct build_id *a, const struct build_id *b)
{
	return !memcmp(a->bytes, b->bytes, sizeof(a->bytes));
}

bool build_id_entry__parse(struct build_id_entry *entry, struct cursor *in)
{
	u16 misc, size;
	struct cursor body;
	const u8 *bytes;
	u8 id_size;

	cursor__skip(in, sizeof(u32));
	misc = cursor__u16(in);
	size = cursor__u16(in);
	body = cursor__slice(in, (u64)size - RECORD_HEADER_SIZE);

	entry->cpumode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	entry->pid = (s32)cursor__u32(&body);
	bytes = cursor__bytes(&body, BUILD_ID_MAX_SIZE);
	id_size = cursor__u8(&body);
	cursor__skip(&body, ENTRY_PADDING);
	entry->path = cursor__cstr(&body);
	if (body.overrun) {
		cursor__fail(in);
		return false;
	}
	entry->id = build_id__from(bytes, misc & MISC_BUILD_ID_SIZE ? id_size : BUILD_ID_MAX_SIZE);

	cursor__skip(&body, cursor__left(&body) - min(cursor__left(&body), FINGERPRINT_SIZE));
	entry->has_fingerprint = cursor__u64(&body) == FINGERPRINT_MAGIC;
	entry->fingerprint.code = cursor__u64(&body);
	entry->fingerprint.names = cursor__u64(&body);
	return true;
}

void build_id_entry__put(const struct build_id_entry *entry, u32 record_type, struct outbuf *out)
{
	size_t start = record__begin(out, record_type, entry->cpumode | MISC_BUILD_ID_SIZE);

	outbuf__put_u32(out, entry->pid);
	outbuf__write(out, entry->id.bytes, BUILD_ID_MAX_SIZE);
	outbuf__putc(out, (char)entry->id.size);
	outbuf__repeat(out, 0, ENTRY_PADDING);
	record__put_string(out, entry->path, PATH_ALIGNMENT);

	/* Upstream reads the path and its padding into PATH_MAX bytes. */
	if (entry->has_fingerprint && out->len - start < PATH_MAX - PATH_ALIGNMENT) {
		outbuf__repeat(out, 0, (s64)(ALIGN_UP(out->len - start, sizeof(u64)) - (out->len - start)));
		outbuf__put_u64(out, FINGERPRINT_MAGIC);
		outbuf__put_u64(out, entry->fingerprint.code);
		outbuf__put_u64(out, entry->fingerprint.names);
	}
	record__end(out, start);
}
