/* SPDX-License-Identifier: GPL-2.0 */
/* Plays a jitdump into an address space, in step with the samples. Each function becomes a map. */
#pragma once

#include "util/machine/maps.h"
#include "util/symbol/objects.h"

/* From the mapping by which a JIT announces its dump, and the time of that. Nothing is read yet. */
struct jit_replay *jit_replay__new(const struct mmap_record *mmap, u64 time) __must_check;
void jit_replay__delete(struct jit_replay *replay);

bool jit_replay__is_of(const struct jit_replay *replay, const struct mmap_record *mmap);

/* Brings the JIT code of `maps`, which has a replay, up to the time of a sample. */
void maps__replay_jit(struct maps *maps, const struct sample *sample, struct objects *objects);
