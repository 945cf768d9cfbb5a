/* SPDX-License-Identifier: GPL-2.0 */
/* --switch-output: when to go on in a new file. history.h makes that file stand alone. */
#pragma once

#include "lib/options.h"

/* SIGUSR2 always asks for a new file too. */
struct rotation_config {
	bool is_wanted;
	u64 size, interval; /* in bytes and nanoseconds; 0 for no limit */
};

/* For an OPT_CALLBACK_ATTACHED(): "signal", a size such as 100M, a time such as 30s, or a list of these. */
option_parser option__rotation;

/* Stores such a time as a u64 of nanoseconds. */
option_parser option__interval;

/* Set `config`, and leave the rest zero. */
struct rotation {
	const struct rotation_config *config;
	u64 start_time, start_size; /* of the present file, once its preamble was written */
};

void rotation__restart(struct rotation *rotation, u64 file_size);
bool rotation__is_due(const struct rotation *rotation, u64 file_size);

/* How long it is until a switch is due by the clock, up to `limit_ms`. */
int rotation__ms_to_next(const struct rotation *rotation, int limit_ms);
