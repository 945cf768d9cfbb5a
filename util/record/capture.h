/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Captures.
 *
 * This folder takes live events from the kernel. A capture is one run of sampling events over a target (a
 * command, running tasks or whole CPUs), whose records are delivered to a sink. record writes them to a file
 * (recorder.h), and top and trace show them.
 *
 * The kernel writes records into rings, one for each CPU. A round is one pass that drains all rings, and it
 * ends with a FINISHED_ROUND record: no later record is older than those of the round before. On a large
 * machine, or with --threads, drainers share that pass (drainers.h). A sink whose work is slow puts a backlog
 * between the rings and that work (backlog.h).
 *
 * The steps are:
 *
 *	capture__open()		the command is forked and held; events are open and have their ids
 *	capture__start()	the sink gets what already runs; events are on; the command runs
 *	capture__step()		again and again, until `has_ended`
 *	capture__stop()		events are off, and the sink has had everything
 *	capture__exit()		the command has ended too
 */
#pragma once

#include "util/machine/synth.h"
#include "util/record/drainers.h"
#include "util/record/losses.h"
#include "util/record/sampling.h"
#include "util/record/schedule.h"
#include "util/record/workload.h"

struct capture;
struct capture_config;

/* Lets a command take part in a capture that other code runs. Embed it. Any hook may be NULL. */
struct capture_extension {
	/* The target is chosen, and events may still be added. */
	struct error *(*configure)(struct capture_extension *self, struct capture_config *config);
	/* The events are open, and their rings mapped. */
	struct error *(*opened)(struct capture_extension *self, struct capture *capture);
	/* What already runs has been described, and the sink takes more such records. */
	struct error *(*describe)(struct capture_extension *self, struct capture *capture);

	/* For a source of records beside the rings: a descriptor that is readable when it should be drained.
	 */
	struct pollfd (*pollfd)(struct capture_extension *self);
	/* Delivers its part of a round. If some of that has to wait, it sets `capture->round_is_unfinished`.
	 */
	struct error *(*drain)(struct capture_extension *self, struct capture *capture);
	/* Delivers its last records, while the events are still on. */
	struct error *(*stop)(struct capture_extension *self, struct capture *capture);
};

struct capture_config {
	struct evlist evlist;
	struct target target;
	struct sampling sampling;
	struct schedule schedule;
	size_t ring_size;     /* 0 for the default */
	char *const *command; /* or NULL, or empty */
	bool stdout_is_taken; /* by data, so the command must not write there */
	bool omits_kernel;    /* the sink has no use for its mappings */
	bool outlasts_ctrl_c; /* which the command gets too, and may handle; a second one ends the capture */
	bool is_shown_live;   /* so stack dumps may be trimmed, and a round ends even if it is empty */
	struct drainer_layout drainers;		    /* empty for as many as are needed */
	int realtime_priority;			    /* of the threads that drain; 0 for none */
	VEC(struct capture_extension *) extensions; /* their hooks run in this order */
};

/* -e -m -D, and the target's options. A command that wants sampling_options includes them itself. */
extern const struct option capture_options[];

void capture_config__exit(struct capture_config *config);

struct capture {
	struct capture_config *config;
	struct evlist *evlist;
	struct log *log;
	struct record_sink *sink;

	struct signals signals;
	struct workload workload;
	struct event_scope scope;
	struct rings rings;
	struct drainers drainers;
	struct module_watch modules;
	VEC(int) marker_fds; /* events that only set the target's tasks apart from their children */
	size_t wakeup_size;  /* what a ring gathers before it wakes us; 0 for half of it */

	u64 start_time;
	bool is_enabled, is_scheduled; /* the events are on; the schedule last wanted them on */
	bool is_split;		       /* over several recordings */
	bool has_ended;		       /* by a signal, or with the command or the target */
	bool round_is_unfinished;
	bool last_round_had_records;
	u64 nr_wakeups;
	struct losses losses;
};

/* The capture starts zeroed, and needs capture__exit() even if this fails. */
struct error *capture__open(struct capture *capture, struct capture_config *config, struct log *log)
	__must_check;

/* What a backlog needs to know of an open capture. */
struct backlog_config capture__backlog_config(const struct capture *capture);

struct error *capture__start(struct capture *capture, struct record_sink *sink) __must_check;

/* Waits for at most `timeout_ms`, or until one of `others` is ready, and then drains the rings. */
struct error *capture__step(struct capture *capture, struct pollfd *others, size_t nr_others, int timeout_ms)
	__must_check;

void capture__set_enabled(struct capture *capture, bool enabled);

struct error *capture__end_round(struct capture *capture) __must_check;

/* Drains the rings now, those that are overwritten too. */
struct error *capture__dump(struct capture *capture) __must_check;

/* Delivers what a further recording has to start with, but for the tasks. */
struct error *capture__describe_again(struct capture *capture) __must_check;

/* For records that go to the sink. The caller calls synth__exit(). */
struct synth capture__synth(const struct capture *capture);

struct error *capture__stop(struct capture *capture) __must_check;

/* The workload keeps its exit status. */
void capture__exit(struct capture *capture);
