/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The waits of top --off-cpu. A rewriter makes a sample of a wait when that ends, which may be never, so the
 * open ones are cut into pieces as time passes. Threads for which the kernel gives no stack get theirs from
 * /proc.
 */
#pragma once

#include "util/record/capture.h"
#include "util/record/proc-sampler.h"
#include "util/record/rewriter.h"

/* A zeroed one does nothing, and so does that of a capture without the off-CPU event. */
struct live_waits {
	struct proc_sampler sampler;
	struct record_sink sink; /* passes the records on to `raw` */
	struct capture *capture;
	struct backlog *raw; /* the rewriter's */
	u64 next_cut;
};

/* Call before the rewriter is made, since this may change the event's layout. */
struct error *live_waits__init(struct live_waits *waits, struct capture *capture, struct backlog *raw)
	__must_check;
void live_waits__exit(struct live_waits *waits);

/* Starts the capture, whose records would otherwise go to `sink`. */
struct error *live_waits__start_capture(struct live_waits *waits, struct record_sink *sink) __must_check;

/* Call after each step of the capture. */
struct error *live_waits__step(struct live_waits *waits, struct rewriter *rewriter) __must_check;
