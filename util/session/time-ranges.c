// SPDX-License-Identifier: GPL-2.0
#include "util/session/time-ranges.h"

#include "lib/text.h"

static struct error *time_range__parse_seconds(struct time_range *range, const char *text)
{
	char *start __free = xstrdup(text);
	char *stop = start;

	strsep(&stop, ",");
	*range = (struct time_range){ 0, UINT64_MAX };
	if ((*start && !text__to_nsec(start, &range->first)) ||
	    (stop && *stop && !text__to_nsec(stop, &range->last)))
		return error__hint(error__new("'%s' is not a range of times", text),
				   "Give START,STOP in seconds, as in 1234.5,1236; either may be left out.");
	return range->first <= range->last ? NULL : error__new("'%s' stops before it starts", text);
}

static bool text__to_share(char *text, double *share)
{
	if (!text__ends_with(text, "%"))
		return false;
	text[strlen(text) - 1] = '\0';
	if (!text__to_double(text, share))
		return false;
	*share /= 100;
	return true;
}

/* "A%" is the first slice of that size, "A%/N" the Nth, and "A%-B%" what lies between. */
static bool text__to_shares(const char *text, double *from, double *to)
{
	char *first __free = xstrdup(text);
	char *second = first;
	u64 nth = 1;

	strsep(&second, "/-");
	if (!text__to_share(first, from))
		return false;
	if (second && !strchr(text, '/'))
		return text__to_share(second, to);
	if (second && (!text__to_u64(second, &nth) || !nth))
		return false;
	*to = *from * nth;
	*from *= nth - 1;
	return true;
}

static struct error *time_range__parse_shares(struct time_range *range, const char *text,
					      const struct time_range *whole)
{
	const double rounding = 1e-9;
	double from, to, length;

	if (!text__to_shares(text, &from, &to) || from < 0 || from >= to || to > 1 + rounding)
		return error__hint(error__new("'%s' is not a part of the recording", text),
				   "10%%/2 is its second tenth, and 0%%-30%% its first three.");
	if (!whole)
		return error__hint(error__new("the recording does not tell when it starts and ends"),
				   "Give the times in seconds.");

	/* Neighbouring slices do not share their border. A wait may have begun before the first sample. */
	length = whole->last - whole->first;
	range->first = from ? whole->first + (u64)(from * length + 0.5) : 0;
	range->last = to > 1 - rounding ? whole->last : whole->first + (u64)(to * length + 0.5) - 1;
	return NULL;
}

static int compare_ranges(const void *first, const void *second)
{
	return COMPARE(((const struct time_range *)first)->first, ((const struct time_range *)second)->first);
}

static void time_ranges__join_overlaps(time_ranges *ranges)
{
	size_t nr_kept = 0;

	vec__sort(ranges, compare_ranges);
	vec__for_each(range, ranges) {
		if (nr_kept && range->first - !!range->first <= ranges->at[nr_kept - 1].last)
			ranges->at[nr_kept - 1].last = max(ranges->at[nr_kept - 1].last, range->last);
		else
			ranges->at[nr_kept++] = *range;
	}
	ranges->nr = nr_kept;
}

struct error *time_ranges__parse(time_ranges *ranges, const char *text, const struct time_range *whole)
{
	string_vec parts __cleanup(string_vec__exit) = {};
	bool in_percent = strchr(text, '%');

	text__split(text, in_percent ? ", " : " ", &parts);
	vec__for_each(part, &parts) {
		struct time_range *range = vec__add(ranges);

		TRY(in_percent ? time_range__parse_shares(range, *part, whole) :
				 time_range__parse_seconds(range, *part));
	}
	time_ranges__join_overlaps(ranges);
	return parts.nr ? NULL : error__new("no range is given");
}
