/* SPDX-License-Identifier: GPL-2.0 */
/* Where the lines of a trace go. */
#pragma once

#include "lib/error.h"
#include "lib/outbuf.h"

/* It starts with an `own_fd` of -1. */
struct trace_output {
	struct outbuf text;
	const char *name;
	int own_fd;
};

/* NULL is standard error, and "-" standard output. An earlier file becomes PATH.old. */
struct error *trace_output__open(struct trace_output *output, const char *path) __must_check;
struct error *trace_output__finish(struct trace_output *output) __must_check;
void trace_output__exit(struct trace_output *output);

/* Fails if opening `path` would destroy the recording. */
struct error *trace_output__check_spares(const char *path, const char *recording) __must_check;
