/* SPDX-License-Identifier: GPL-2.0 */
/* --switch-output: when to go on in a new file, and what that file needs to stand alone. */
#pragma once

#include "util/data/record.h"
#include "util/record/capture.h"

/* SIGUSR2 always asks for a new file too. */
struct rotation_config {
	bool is_wanted;
	u64 size, interval; /* in bytes and nanoseconds; 0 for no limit */
};

/* For an OPT_CALLBACK_ATTACHED(): "signal", a size such as 100M, or a time such as 30s. */
option_parser option__rotation;

/* Set `config`, and leave the rest zero. */
struct rotation {
	const struct rotation_config *config;
	u64 start_time, start_size; /* of the present file, once its preamble was written */
	struct intmap pids;	    /* a set: the processes that the records have named */

	struct record_sink collector;
	struct outbuf preamble; /* for the next file; empty unless a switch is under way */
};

void rotation__restart(struct rotation *rotation, u64 file_size);
bool rotation__is_due(const struct rotation *rotation, u64 file_size);

/* How long it is until a switch is due by the clock, up to `limit_ms`. */
int rotation__ms_to_next(const struct rotation *rotation, int limit_ms);

/* Must see every record that is not a sample. */
void rotation__note(struct rotation *rotation, const struct record *rec);

/*
 * Starts `preamble` with the tasks as they are now. Call it before the old file's last drain, which adds the
 * changes that it meets: in the other order, a task that exits in between would leave nameless samples.
 */
struct error *rotation__prepare(struct rotation *rotation, struct capture *capture) __must_check;

void rotation__exit(struct rotation *rotation);
