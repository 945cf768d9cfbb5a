/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The caller that a chain of frame pointers leaves out on arm64.
 *
 * A call puts the return address in the link register. A function that calls nothing leaves it there, and
 * makes no frame record, so the kernel's chain goes from that function straight to its caller's caller. The
 * same holds in any function before it has made its record, and after it has removed it. Samples therefore
 * carry the link register. Elsewhere that register holds a stale address, or none, so it is used only where
 * the unwind tables say that the return address has not been moved.
 */
#pragma once

#include "util/unwind/walk.h"

/*
 * Whether the sample has registers of such an architecture, and a callchain that the kernel walked. `arch`
 * may be NULL.
 */
bool sample__may_lack_leaf_caller(const struct sample *sample, const struct arch *arch);

/*
 * For such a sample, whose frames are those in `ids` from `first` on: inserts the caller if it is missing.
 * `ids` does not grow beyond `max_frames`.
 */
void unwinder__add_leaf_caller(struct unwinder *unwinder, const struct sample *sample,
			       const struct maps *maps, size_t first, size_t max_frames, u32_vec *ids);

/* The same, for the unwinder itself. */
void walk__add_leaf_caller(struct walk *walk, struct rules *rules, const struct sample *sample, size_t first);
