/* SPDX-License-Identifier: GPL-2.0 */
/* Where each CPU sits in the machine, as a set of features tells it. */
#pragma once

#include "util/data/features.h"

struct cpu_place {
	u32 socket, die, core, node; /* 0 where the machine does not say */
};

/* By CPU number. It suits vec__exit(). */
typedef VEC(struct cpu_place) cpu_place_vec;

struct error *features__cpu_places(const struct features *features, cpu_place_vec *places) __must_check;
