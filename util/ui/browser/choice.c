// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/choice.h"

#include "util/ui/screen/screen.h"

#define OPTION_STRUCT struct screen_choice
const struct option screen_choice_options[] = {
	OPT_BOOL(0, "stdio", stdio, "print text"),
	OPT_BOOL(0, "tui", tui, "open the browser (default, on a terminal)"),
	OPT_END(),
};

struct error *screen_choice__decide(const struct screen_choice *choice, bool prefers_text, bool *browses)
{
	prefers_text |= choice->is_default == TRISTATE_OFF;
	return screen__choose(choice->stdio || (prefers_text && !choice->tui), choice->tui, browses);
}
