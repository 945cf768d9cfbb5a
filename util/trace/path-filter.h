/* SPDX-License-Identifier: GPL-2.0 */
/* The files of -P, and the calls that have to do with them. */
#pragma once

#include "util/trace/call.h"

/* A zeroed set is empty. */
struct path_filter {
	string_vec
		names; /* in the form of descriptors' names: each as absolute, and with its links resolved */
};

void path_filter__add(struct path_filter *paths, const char *path);
void path_filter__exit(struct path_filter *paths);

/* Whether the call names one of them, or a descriptor that was opened on one. */
bool path_filter__match(const struct path_filter *paths, const struct call *call,
			const struct descriptors *descriptors);

/* Appends those that the call takes, directories included. */
void call__list_descriptors(const struct call *call, u32_vec *fds);
