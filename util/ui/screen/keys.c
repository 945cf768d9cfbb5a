// SPDX-License-Identifier: GPL-2.0
#include "util/ui/screen/keys.h"

#include "lib/text.h"
#include "util/ui/screen/terminal.h"

/* How long the rest of a sequence may take, before the escape counts as a key of its own. */
#define SEQUENCE_TIMEOUT_MSEC 50

/* What follows "ESC [" or "ESC O": terminals send either, whatever their descriptions say. */
static const struct {
	const char *text;
	enum key key;
} sequences[] = {
	{ "A", KEY_UP },    { "B", KEY_DOWN },	{ "C", KEY_RIGHT },    { "D", KEY_LEFT },
	{ "H", KEY_HOME },  { "1~", KEY_HOME }, { "7~", KEY_HOME },    { "F", KEY_END },
	{ "4~", KEY_END },  { "8~", KEY_END },	{ "5~", KEY_PAGE_UP }, { "6~", KEY_PAGE_DOWN },
	{ "P", KEY_F1 },    { "11~", KEY_F1 },	{ "[A", KEY_F1 },      { "Z", KEY_BACK_TAB },
	{ "M", KEY_ENTER },
};

static bool ends_sequence(int byte)
{
	return byte >= '@' && byte != '[';
}

static int read_sequence(void)
{
	int byte = terminal__read_byte(SEQUENCE_TIMEOUT_MSEC);
	char text[16] = "";
	size_t len = 0;

	if (byte != '[' && byte != 'O') {
		terminal__unread(byte);
		return KEY_ESCAPE;
	}
	do {
		byte = terminal__read_byte(SEQUENCE_TIMEOUT_MSEC);
		text[len++] = (char)max(byte, 0);
	} while (byte > 0 && !ends_sequence(byte) && len < sizeof(text) - 1);

	array__for_each(sequence, sequences) {
		if (text__equals(sequence->text, text))
			return sequence->key;
	}
	return KEY_NONE;
}

int key__complete(int first_byte)
{
	switch (first_byte) {
	case KEY_ESCAPE:
		return read_sequence();
	case '\n':
		return KEY_ENTER;
	case '\b':
		return KEY_BACKSPACE;
	default:
		return first_byte;
	}
}
