// SPDX-License-Identifier: GPL-2.0
#include "util/ui/screen/pen.h"

#include "lib/escape.h"

#define REPLACEMENT '?'

static const struct {
	u32 first, last;
	char ascii;
} stand_ins[] = {
	{ U'─', U'━', '-' }, { U'│', U'┃', '|' }, { U'┌', U'╿', '+' }, { U'▏', U'▏', '|' },
	{ U'▀', U'▐', '#' }, { U'░', U'▓', '.' }, { U'←', U'←', '<' }, { U'↑', U'↑', '^' },
	{ U'→', U'→', '>' }, { U'↓', U'↓', 'v' }, { U'▶', U'►', '>' }, { U'◀', U'◄', '<' },
	{ U'…', U'…', '~' }, { U'·', U'·', '|' },
};

struct glyph {
	u32 character;
	int nr_bytes, width;
};

static struct glyph decode(const u8 *text, size_t left)
{
	u32 character;
	int len;

	if (*text >= ' ' && *text <= '~')
		return (struct glyph){ *text, 1, 1 };
	len = (int)escape__decode_multibyte(text, left, &character);
	return len ? (struct glyph){ character, len, canvas__width(character) } :
		     (struct glyph){ REPLACEMENT, 1, 1 };
}

static struct glyph next_glyph(const struct canvas *canvas, const char *text, size_t left)
{
	struct glyph glyph = decode((const u8 *)text, left);

	if (glyph.nr_bytes == 1 || canvas->is_utf8)
		return glyph;
	array__for_each(stand_in, stand_ins) {
		if (glyph.character >= stand_in->first && glyph.character <= stand_in->last)
			return (struct glyph){ stand_in->ascii, glyph.nr_bytes, 1 };
	}
	return (struct glyph){ REPLACEMENT, glyph.nr_bytes, 1 };
}

int canvas__text_width(const struct canvas *canvas, const char *text, size_t len)
{
	int width = 0;

	for (size_t done = 0; done < len;) {
		struct glyph glyph = next_glyph(canvas, text + done, len - done);

		width += glyph.width;
		done += glyph.nr_bytes;
	}
	return width;
}

size_t canvas__text_fit(const struct canvas *canvas, const char *text, size_t len, int width)
{
	size_t done = 0;

	while (done < len) {
		struct glyph glyph = next_glyph(canvas, text + done, len - done);

		width -= glyph.width;
		if (width < 0)
			break;
		done += glyph.nr_bytes;
	}
	return done;
}

/* The visible half of a wide character at an edge is a blank. */
static void pen__put(struct pen *pen, enum style style, struct glyph glyph)
{
	int start = pen->position - pen->shift, end = start + glyph.width;

	if (pen->is_selected)
		style = STYLE_SELECTED;
	if (start >= 0 && end > 0 && end <= pen->width)
		canvas__put(pen->row, pen->left + start, style, glyph.character);
	else if (end > 0 && start < pen->width)
		canvas__put(pen->row, pen->left + max(start, 0), style, ' ');
	pen->position += glyph.width;
}

void pen__write(struct pen *pen, enum style style, const char *text, size_t len)
{
	if (pen->copy)
		outbuf__write(pen->copy, text, len);
	for (size_t done = 0; done < len;) {
		struct glyph glyph = next_glyph(pen->canvas, text + done, len - done);

		pen__put(pen, style, glyph);
		done += glyph.nr_bytes;
	}
}

void pen__text(struct pen *pen, enum style style, const char *text)
{
	pen__write(pen, style, text, strlen(text));
}

void pen__printf(struct pen *pen, enum style style, const char *format, ...)
{
	char *text __free = FORMATTED(format);

	pen__text(pen, style, text);
}

void pen__field(struct pen *pen, enum style style, const char *text, int width)
{
	int end = pen->position + width;
	size_t len = strlen(text);

	if (canvas__text_fit(pen->canvas, text, len, width) == len) {
		pen__write(pen, style, text, len);
	} else if (width > 0) {
		pen__write(pen, style, text, canvas__text_fit(pen->canvas, text, len, width - 1));
		pen__text(pen, style, "…");
	}
	pen__pad(pen, style, end);
}

void pen__repeat(struct pen *pen, enum style style, const char *text, int count)
{
	for (int i = 0; i < count; i++)
		pen__text(pen, style, text);
}

void pen__pad(struct pen *pen, enum style style, int position)
{
	pen__repeat(pen, style, " ", position - pen->position);
}

void pen__fill(struct pen *pen, enum style style)
{
	pen__pad(pen, style, pen->shift + pen->width);
}
