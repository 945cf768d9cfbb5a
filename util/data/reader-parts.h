/* SPDX-License-Identifier: GPL-2.0 */
/* What the reader's files share. */
#pragma once

#include "util/data/reader.h"
#include "util/data/stream.h"

/* Far more than any machine has PMUs for, or the kernel has tracepoints. */
#define MAX_EVENTS 65536

struct input {
	int fd;
	struct stream stream;
	u64 time; /* the latest seen */
};

struct reader_state {
	VEC(struct input) inputs; /* the first has the header */
	struct input *input;
	unsigned int turn_left;

	VEC(struct record) ahead; /* each holds its chunk */
	size_t nr_ahead_taken;
	struct record current;
	struct chunk *converted; /* holds the last record, if it had to be swapped */
	struct error *damage;
	struct evsel *last_indexed; /* the event of the latest entry of the id index */
};

/*
 * Reads the header, events and features of the file form, and sets reader->size. Trouble that leaves
 * the records readable goes to *damage.
 */
struct error *reader__load_header(struct reader *reader, int fd, u64 file_size, struct error **damage)
	__must_check;

/* Adds an event, with the u64 ids that `ids` holds. */
struct error *reader__add_event(struct reader *reader, struct cursor attr, struct cursor ids) __must_check;

/* Acts on a feature that has just been loaded, if it says something about the events. */
struct error *reader__apply_feature(struct reader *reader, unsigned int feature) __must_check;

/* Takes in a record that describes events or carries a feature, and ignores any other. */
struct error *reader__absorb(struct reader *reader, const struct record *rec) __must_check;
