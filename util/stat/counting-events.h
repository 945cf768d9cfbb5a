/* SPDX-License-Identifier: GPL-2.0 */
/* For counting.c: the events of one run. */
#pragma once

#include "util/stat/counting.h"

/* The scope is resolved, and the counts are empty. */
struct error *counting__open_events(struct counting *self) __must_check;

/* Turning them on leaves those alone that the command's exec turns on. */
void counting__set_enabled(const struct counting *self, bool enabled);

/* Brings the counts up to date. Their times must be set already. */
struct error *counting__read_events(struct counting *self) __must_check;

void counting__close_events(struct counting *self);
