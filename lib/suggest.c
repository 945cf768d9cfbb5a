// SPDX-License-Identifier: GPL-2.0
#include "lib/suggest.h"

#include <ctype.h>
#include <string.h>

#define LONGEST_NAME 64

static bool same_letter(char a, char b)
{
	return tolower((u8)a) == tolower((u8)b);
}

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b. */
static size_t edit_distance(const char *a, size_t a_len, const char *b, size_t b_len)
{
	u8 cost[LONGEST_NAME + 1][LONGEST_NAME + 1];

	for (size_t i = 0; i <= a_len; i++) {
		for (size_t j = 0; j <= b_len; j++) {
			int best;

			if (!i || !j) {
				cost[i][j] = i + j;
				continue;
			}
			best = min(cost[i - 1][j], cost[i][j - 1]) + 1;
			best = min(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				best = min(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_len][b_len];
}

void suggestion__consider(struct suggestion *suggestion, const char *candidate)
{
	size_t typed_len = strlen(suggestion->typed), len = strlen(candidate);
	size_t tolerated = 1 + typed_len / 5, distance;

	if (typed_len > LONGEST_NAME || len > LONGEST_NAME)
		return;

	distance = edit_distance(suggestion->typed, typed_len, candidate, len);
	if (typed_len >= 3 && !strncasecmp(candidate, suggestion->typed, typed_len))
		distance = min(distance, tolerated);

	if (distance <= tolerated && distance < typed_len &&
	    (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}

struct error *suggestion__hint(const struct suggestion *suggestion, const char *prefix, struct error *err)
{
	return suggestion->best ? error__hint(err, "Did you mean '%s%s'?", prefix, suggestion->best) : err;
}
