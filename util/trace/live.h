/* SPDX-License-Identifier: GPL-2.0 */
/* Tracing as it happens. */
#pragma once

#include "util/data/tracing-data.h"
#include "util/record/capture.h"
#include "util/trace/tracer.h"

/* Each line that a terminal shows makes its emulator, or sshd, make calls. Those are among our ancestors. */
void selection__ignore_ancestors(struct selection *selection);

/* Gives the events of an open capture their formats. The caller deletes *formats. */
struct error *capture__load_formats(struct capture *capture, struct tracepoints **formats) __must_check;

/* How a capture is run: see capture.h. */
struct live_steps {
	struct error *(*start)(struct capture *capture, struct record_sink *sink);
	struct error *(*step)(struct capture *capture, struct pollfd *others, size_t nr_others,
			      int timeout_ms);
	struct error *(*stop)(struct capture *capture);
};

/* For a capture of capture__open(). */
extern const struct live_steps capture_steps;

/*
 * Starts an open capture, and feeds the tracer until the capture ends or the tracer has had enough. One
 * thread drains the rings while another formats, so that a burst of calls waits in memory.
 */
struct error *tracer__follow(struct tracer *tracer, struct capture *capture, const struct live_steps *steps)
	__must_check;
