// SPDX-License-Identifier: GPL-2.0
#include "util/hist/stack-pattern.h"

#include "lib/pattern.h"

struct error *stack_pattern__init(struct stack_pattern *pattern, const char *expression, const char *option,
				  bool picks_outermost)
{
	TRY(error__prefix(pattern__compile(&pattern->regex, expression, REG_NOSUB), "bad %s pattern",
			  option));
	pattern->is_set = true;
	pattern->picks_outermost = picks_outermost;
	return NULL;
}

void stack_pattern__init_text(struct stack_pattern *pattern, const char *text)
{
	*pattern = (struct stack_pattern){ .is_set = true, .picks_outermost = true, .text = xstrdup(text) };
}

void stack_pattern__exit(struct stack_pattern *pattern)
{
	if (pattern->is_set && !pattern->text)
		regfree(&pattern->regex);
	vec__exit(&pattern->matches);
	vec__exit(&pattern->picked);
	free(pattern->text);
	*pattern = (struct stack_pattern){};
}

static bool frame_contains(struct hist_frames *table, u32 frame, const char *text)
{
	struct frame_expansion expansion = hist_frames__expand(table, frame);

	for (u32 id = expansion.first; id < expansion.first + expansion.nr; id++) {
		if (strstr(hist_frames__at(table, id)->name ?: "", text))
			return true;
	}
	return false;
}

static bool stack_pattern__matches(struct stack_pattern *pattern, struct hist_frames *table, u32 frame)
{
	const struct hist_frame *own = hist_frames__own(table, frame);
	enum tristate *matches = vec__slot(&pattern->matches, own->function);

	if (pattern->text)
		return frame_contains(table, frame, pattern->text);
	if (*matches == TRISTATE_UNSET)
		*matches = own->name && !regexec(&pattern->regex, own->name, 0, NULL, 0) ? TRISTATE_ON :
											   TRISTATE_OFF;
	return *matches == TRISTATE_ON;
}

/* A caller's stack has a lower id, so going through them in order needs no recursion. */
u32 stack_pattern__pick(struct stack_pattern *pattern, struct hist_frames *table, u32 stack)
{
	const struct frames *frames = table->setup.frames;

	if (!pattern->picked.nr)
		vec__push(&pattern->picked, EMPTY_STACK);

	while (pattern->picked.nr <= stack) {
		u32 picked = pattern->picked.at[frames__callers(frames, pattern->picked.nr)];

		if ((picked == EMPTY_STACK || !pattern->picks_outermost) &&
		    stack_pattern__matches(pattern, table, frames__innermost(frames, pattern->picked.nr)))
			picked = pattern->picked.nr;
		vec__push(&pattern->picked, picked);
	}
	return pattern->picked.at[stack];
}
