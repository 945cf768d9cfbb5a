/* SPDX-License-Identifier: GPL-2.0 */
/* Build ids, and the entries that tie one to a path in feature BUILD_ID and in HEADER_BUILD_ID records. */
#pragma once

#include "util/data/record.h"

#define BUILD_ID_MAX_SIZE 20

struct build_id {
	u8 size; /* 0 if there is none */
	u8 bytes[BUILD_ID_MAX_SIZE];
};

struct build_id_text {
	char hex[2 * BUILD_ID_MAX_SIZE + 1];
};

/* Keeps the first BUILD_ID_MAX_SIZE bytes of a longer one, as recordings do. */
struct build_id build_id__from(const void *bytes, size_t size);
struct build_id_text build_id__text(const struct build_id *id);

/* Old recordings pad a short id with zeros, so trailing zeros do not count. */
bool build_id__equals(const struct build_id *a, const struct build_id *b);

/*
 * What tells apart the files that have one build id: see util/symbol/fingerprint.h. Our recorder puts it
 * after an entry's path, where other readers take it for padding.
 */
struct fingerprint {
	/* Of the executable segments; 0 if several files ran, and the recording cannot tell them apart. */
	u64 code;
	u64 names; /* of .symtab and its strings; 0 if there is none */
};

struct build_id_entry {
	s32 pid; /* -1 on the host */
	u8 cpumode;
	struct build_id id;
	const char *path;
	bool has_fingerprint;
	struct fingerprint fingerprint;
};

/* Reads the entry at the cursor, header and all. Returns false, with an overrun, for a damaged one. */
bool build_id_entry__parse(struct build_id_entry *entry, struct cursor *in);

/* `record_type` is 0 within the feature. */
void build_id_entry__put(const struct build_id_entry *entry, u32 record_type, struct outbuf *out);
