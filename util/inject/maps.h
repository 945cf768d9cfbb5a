/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Some passes write a mapping only when a sample needs it. This tracks which mappings the output has so far,
 * so that each is written once.
 */
#pragma once

#include "util/inject/pass.h"

/* Starts zeroed. */
struct written_maps {
	struct intmap by_pid; /* to struct maps */
	u32_vec frames;	      /* the caller's, for resolved_sample__list_frames() */
};

void written_maps__exit(struct written_maps *written);

/* Takes every record in time order, and forgets what no longer holds. */
void written_maps__follow(struct written_maps *written, const struct record *rec);

/*
 * If the output lacks the frame's mapping, fills in `mmap` for the caller to write, notes it as written, and
 * returns true.
 */
bool written_maps__add_missing(struct written_maps *written, const struct frame *frame,
			       const struct task_view *task, struct mmap_record *mmap);

/* Writes it with a time just before the sample's. */
void inject__put_mmap(struct inject *inject, const struct mmap_record *mmap, const struct sample *sample);

bool record__parse_host_mmap(const struct record *rec, struct mmap_record *mmap);
