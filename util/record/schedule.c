// SPDX-License-Identifier: GPL-2.0
#include "util/record/schedule.h"

#include "lib/text.h"

static bool schedule__add_flip(struct schedule *schedule, const char *text)
{
	u64 ms;

	if (!text || !text__to_u64(text, &ms) || (schedule->flips.nr && ms <= vec__last(&schedule->flips)))
		return false;
	vec__push(&schedule->flips, ms);
	return true;
}

struct error *option__schedule(void *field, const char *arg, bool negated __maybe_unused)
{
	string_vec spans __cleanup(string_vec__exit) = {};
	struct schedule *schedule = field;
	bool is_valid;

	schedule->flips.nr = 0;
	schedule->starts_disabled = !text__equals(arg, "0");
	if (text__equals(arg, "-1") || schedule__add_flip(schedule, arg))
		return NULL;

	text__split(arg, ",", &spans);
	is_valid = spans.nr;
	vec__for_each(span, &spans) {
		char *end = *span, *start = strsep(&end, "-");

		is_valid =
			is_valid && schedule__add_flip(schedule, start) && schedule__add_flip(schedule, end);
	}
	return is_valid ?
		       NULL :
		       error__new("'%s' is neither milliseconds nor rising spans, such as 10-20,30-40", arg);
}

static size_t schedule__nr_past(const struct schedule *schedule, u64 elapsed_ms)
{
	size_t nr = 0;

	while (nr < schedule->flips.nr && schedule->flips.at[nr] <= elapsed_ms)
		nr++;
	return nr;
}

bool schedule__is_on(const struct schedule *schedule, u64 elapsed_ms)
{
	return !schedule->starts_disabled || schedule__nr_past(schedule, elapsed_ms) % 2;
}

int schedule__ms_to_next(const struct schedule *schedule, u64 elapsed_ms, int limit_ms)
{
	size_t next = schedule__nr_past(schedule, elapsed_ms);

	return next < schedule->flips.nr ? (int)min(schedule->flips.at[next] - elapsed_ms, (u64)limit_ms) :
					   limit_ms;
}

void schedule__exit(struct schedule *schedule)
{
	vec__exit(&schedule->flips);
}
