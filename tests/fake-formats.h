/* SPDX-License-Identifier: GPL-2.0 */
/* Tracing data made of given format texts, and a comparison of the two ways to print an event. */
#pragma once

#include "util/data/tracepoint.h"

/* The formats all belong to the system "test". `strings` is the text of printk_formats. */
void fake_formats__put(struct outbuf *blob, const string_vec *formats, const char *strings);

/* An event of the format with this id, or NULL if the library did not take one. */
struct evsel *fake_formats__new_event(struct tracepoints *tracepoints, u64 id) __must_check;

/*
 * Fails the test unless the compiled format declines the event, or prints what the library does. Says if it
 * printed.
 */
bool fake_formats__compare(struct evsel *evsel, const void *data, u32 size);
