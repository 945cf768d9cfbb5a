/* SPDX-License-Identifier: GPL-2.0 */
/* The part of the tracer that takes notes: how the trace was made, descriptors, long buffers, signals and
 * ends. */
#pragma once

#include "util/trace/tracer.h"

void tracer__take_note(struct tracer *tracer, const struct resolved_sample *resolved);

/* A sample of signal:signal_deliver, which is all there is without BPF. */
void tracer__take_plain_signal(struct tracer *tracer, const struct sample *sample,
			       const struct raw_fields *fields);
