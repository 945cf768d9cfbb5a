// SPDX-License-Identifier: GPL-2.0
/* The guides' example: prints the commonest word of its input. It is slow unless BUCKETS is raised. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef BUCKETS
#define BUCKETS 128
#endif

struct word {
	struct word *next;
	unsigned long count;
	unsigned int hash;
	char text[64];
};

static struct word *table[BUCKETS];

static unsigned int hash_of(const char *text)
{
	unsigned int hash = 0;

	while (*text)
		hash = hash * 31 + *text++;
	return hash;
}

static struct word *find(const char *text, unsigned int hash)
{
	struct word *word = table[hash % BUCKETS];

	while (word && (word->hash != hash || strcmp(word->text, text)))
		word = word->next;
	return word;
}

__attribute__((noinline)) struct word *count_word(const char *text)
{
	unsigned int hash = hash_of(text);
	struct word *word = find(text, hash);

	if (!word) {
		word = calloc(1, sizeof(*word));
		if (!word)
			abort();
		*word = (struct word){ .next = table[hash % BUCKETS], .hash = hash };
		strcpy(word->text, text);
		table[hash % BUCKETS] = word;
	}
	word->count++;
	return word;
}

int main(void)
{
	struct word *best = NULL;
	char text[64];

	while (scanf("%63s", text) == 1) {
		struct word *word = count_word(text);

		if (!best || word->count > best->count)
			best = word;
	}
	if (best)
		printf("%lu %s\n", best->count, best->text);
	return 0;
}
