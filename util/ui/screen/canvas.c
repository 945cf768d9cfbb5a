// SPDX-License-Identifier: GPL-2.0
#include "util/ui/screen/canvas.h"

#ifdef HAVE_SLANG

#define ENABLE_SLFUTURE_CONST 1
#include <slang.h>
#include <unistd.h>

#include "lib/color.h"
#include "lib/text.h"
#include "util/ui/screen/terminal.h"

struct look {
	const char *foreground;
	const char *background, *rich_background; /* the second needs 256 colours */
	SLtt_Char_Type attributes, plain_attributes;
};

#define FLAME(background, rich)                             \
	{                                                   \
		"black", background, rich, 0, SLTT_REV_MASK \
	}

static const struct look looks[NR_STYLES] = {
	[STYLE_BAR] = { "white", "blue", "color24", 0, SLTT_REV_MASK },
	[STYLE_HEADING] = { .attributes = SLTT_BOLD_MASK, .plain_attributes = SLTT_BOLD_MASK },
	[STYLE_SELECTED] = { "black", "brown", "color222", 0, SLTT_REV_MASK },
	[STYLE_HOT] = { "red", .plain_attributes = SLTT_BOLD_MASK },
	[STYLE_WARM] = { "green" },
	[STYLE_DIM] = { "cyan" },
	[STYLE_ACCENT] = { "magenta" },
	[STYLE_SOURCE] = { "brown" },
	[STYLE_WARNING] = { "white", "red", NULL, 0, SLTT_REV_MASK | SLTT_BOLD_MASK },
	[STYLE_FLAME_SELECTED] = { "white", "blue", "color26", SLTT_BOLD_MASK,
				   SLTT_BOLD_MASK | SLTT_ULINE_MASK },
	[STYLE_FLAME_MATCH] = { "black", "magenta", "color213", 0, SLTT_ULINE_MASK },
	[STYLE_FLAME_CONTEXT] = FLAME("lightgray", "color250"),
	[STYLE_FLAME_KERNEL] = FLAME("cyan", "color109"),
	FLAME("green", "color115"),
	FLAME("cyan", "color116"),
	FLAME("green", "color150"),
	FLAME("cyan", "color151"),
	FLAME("green", "color152"),
	[STYLE_FLAME_USER] = FLAME("brown", "color208"),
	FLAME("red", "color209"),
	FLAME("brown", "color214"),
	FLAME("red", "color215"),
	FLAME("brown", "color220"),
	FLAME("red", "color221"),
};

/* Asking the C library would mean loading a locale, which the rest of the program does without. */
static bool locale_is_utf8(void)
{
	static const char *const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };

	array__for_each(variable, variables) {
		const char *value = getenv(*variable);

		if (value && *value)
			return strcasestr(value, "utf-8") || strcasestr(value, "utf8");
	}
	return false;
}

struct error *canvas__probe(struct canvas *canvas)
{
	const char *name = getenv("TERM") ?: "";

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return error__new("standard input and output are not both a terminal");
	if (!*name || text__equals(name, "dumb") || SLtt_initialize(name) || !SLtt_tgetstr("cm"))
		return error__new("a terminal of type '%s' is unknown, or cannot move its cursor", name);

	canvas->is_utf8 = locale_is_utf8();
	canvas->has_colours = SLtt_Use_Ansi_Colors && !color__is_unwanted();
	return NULL;
}

static void define_styles(const struct canvas *canvas)
{
	bool is_rich = SLtt_tgetnum("Co") >= 256;

	SLtt_Use_Ansi_Colors = canvas->has_colours;
	for (int style = 0; style < NR_STYLES; style++) {
		const struct look *look = &looks[style];
		const char *background =
			is_rich && look->rich_background ? look->rich_background : look->background;
		struct color_pair pair = { look->foreground ?: "default", background ?: "default" };

		if (canvas->palette && canvas->palette->of[style].foreground)
			pair = canvas->palette->of[style];
		SLtt_set_color(style, NULL, pair.foreground, pair.background);
		SLtt_add_color_attribute(style, look->attributes);
		SLtt_set_mono(style, NULL, look->plain_attributes);
	}
}

static void measure(struct canvas *canvas)
{
	SLtt_get_screen_size();
	canvas->rows = SLtt_Screen_Rows;
	canvas->columns = SLtt_Screen_Cols;
}

void canvas__open(struct canvas *canvas)
{
	/* Plain text, a visible cursor, the usual keypad and the usual screen. */
	static const char *const capabilities[] = { "me", "ve", "ke", "te" };
	struct outbuf reset_sequence __outbuf = {};

	array__for_each(name, capabilities)
		outbuf__puts(&reset_sequence, SLtt_tgetstr(*name) ?: "");
	terminal__take(outbuf__str(&reset_sequence));

	SLutf8_enable(canvas->is_utf8);
	define_styles(canvas);
	measure(canvas);
	SLsmg_init_smg();
	SLtt_set_cursor_visibility(0);
}

void canvas__close(void)
{
	SLtt_set_cursor_visibility(1);
	SLsmg_reset_smg();
	terminal__release();
}

void canvas__resize(struct canvas *canvas)
{
	measure(canvas);
	SLsmg_reinit_smg();
}

void canvas__suspend(struct canvas *canvas)
{
	SLtt_set_cursor_visibility(1);
	SLsmg_suspend_smg();
	terminal__suspend();
	SLsmg_resume_smg();
	SLtt_set_cursor_visibility(0);
	canvas__resize(canvas);
}

void canvas__clear(void)
{
	SLsmg_set_color(STYLE_NORMAL);
	SLsmg_gotorc(0, 0);
	SLsmg_erase_eos();
}

void canvas__put(int row, int column, enum style style, u32 character)
{
	SLsmg_gotorc(row, column);
	SLsmg_set_color(style);
	SLsmg_write_char(character);
}

void canvas__show(void)
{
	SLsmg_gotorc(0, 0);
	SLsmg_refresh();
}

int canvas__width(u32 character)
{
	return min(SLwchar_wcwidth(character), 2);
}

#else /* The probe fails, so that none of the rest is reached. */

struct error *canvas__probe(struct canvas *canvas __maybe_unused)
{
	return error__new("this perf was built without S-Lang");
}

void canvas__open(struct canvas *canvas __maybe_unused)
{
}
void canvas__close(void)
{
}
void canvas__resize(struct canvas *canvas __maybe_unused)
{
}
void canvas__suspend(struct canvas *canvas __maybe_unused)
{
}
void canvas__clear(void)
{
}
void canvas__put(int row __maybe_unused, int column __maybe_unused, enum style style __maybe_unused,
		 u32 character __maybe_unused)
{
}
void canvas__show(void)
{
}

int canvas__width(u32 character __maybe_unused)
{
	return 1;
}

#endif
