/* SPDX-License-Identifier: GPL-2.0 */
/* Why a recording may not support a prediction. */
#pragma once

#include "util/sched/plan.h"

/* Each has a message and a hint. */
typedef VEC(struct error *) caveat_vec;

void caveat_vec__exit(caveat_vec *caveats);

/* Call it before the plan is sped up. `most_cpus` is the highest number that is asked about. */
void plan__find_caveats(const struct plan *plan, u32 most_cpus, bool has_speedups, caveat_vec *caveats);
