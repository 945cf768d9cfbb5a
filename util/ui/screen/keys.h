/* SPDX-License-Identifier: GPL-2.0 */
/* A key is a byte, or one of these. */
#pragma once

#include "lib/compiler.h"

enum key {
	KEY_NONE = 0,
	KEY_TAB = '\t',
	KEY_ENTER = '\r',
	KEY_ESCAPE = 0x1b,
	KEY_BACKSPACE = 0x7f,

	KEY_UP = 0x100,
	KEY_DOWN,
	KEY_LEFT,
	KEY_RIGHT,
	KEY_PAGE_UP,
	KEY_PAGE_DOWN,
	KEY_HOME,
	KEY_END,
	KEY_BACK_TAB,
	KEY_F1,

	KEY_REFRESH, /* live data has changed */
	KEY_CLOSE,   /* Ctrl-C, or the terminal is gone. It repeats, so that every view returns. */
};

#define KEY_CONTROL(letter) ((letter)&0x1f)

/* The key that starts with this byte, whose rest it reads; KEY_NONE for a sequence that it does not know. */
int key__complete(int first_byte);
