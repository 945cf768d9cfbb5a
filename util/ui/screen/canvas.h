/* SPDX-License-Identifier: GPL-2.0 */
/* The grid of characters, which S-Lang keeps and sends. Only the screen and its pens use this. */
#pragma once

#include "lib/error.h"
#include "util/ui/screen/palette.h"

struct canvas {
	int rows, columns;
	bool is_utf8, has_colours;
	const struct palette *palette; /* or NULL */
};

/* Learns what the terminal can do, and fails if that is too little. It changes nothing. */
struct error *canvas__probe(struct canvas *canvas) __must_check;

/* These take and release the terminal too. */
void canvas__open(struct canvas *canvas);
void canvas__close(void);

void canvas__resize(struct canvas *canvas);
void canvas__suspend(struct canvas *canvas);

void canvas__clear(void);
void canvas__put(int row, int column, enum style style, u32 character);
void canvas__show(void);

/* In columns: 0, 1 or 2. */
int canvas__width(u32 character);
