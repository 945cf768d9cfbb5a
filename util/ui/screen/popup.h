/* SPDX-License-Identifier: GPL-2.0 */
/* Boxes that lie over a view until they are answered. Escape and Ctrl-C close any of them. */
#pragma once

#include "util/ui/screen/screen.h"

/* A table of these ends with a row that has no keys. */
struct key_help {
	const char *keys, *meaning;
};

/* Long lines are wrapped, and a long text scrolls. Any other key closes it. */
void popup__message(struct view *under, const char *title, const char *text);

/* The same for a table or a listing, whose lines stay whole and scroll sideways. */
void popup__lines(struct view *under, const char *title, const char *text);

/* Shows an error with its hint, and frees it. Does nothing for NULL. */
void popup__error(struct view *under, struct error *err);

void popup__help(struct view *under, const char *title, const struct key_help *rows);

/* Shows what has been logged. The status line says that the key `l` does this. */
void popup__notes(struct view *under);

/* Returns the index of the item chosen, or -1. */
int popup__menu(struct view *under, const char *title, const char *const *items, size_t nr,
		size_t first_choice);

/* Asks for one line, which the caller frees; NULL if the user backs out. `initial` may be NULL. */
char *popup__input(struct view *under, const char *title, const char *initial) __must_check;
