/* SPDX-License-Identifier: GPL-2.0 */
/* Hash functions for in-memory tables. Nothing that is stored or printed may depend on them. */
#pragma once

#include <string.h>

#include "lib/compiler.h"

/* Every bit of the result depends on every bit of the value. */
static inline u64 hash__u64(u64 value)
{
	value = (value ^ (value >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
	value = (value ^ (value >> 29)) * UINT64_C(0xbf58476d1ce4e5b9);
	return value ^ (value >> 32);
}

/* Cheaper, for the index into a small cache. */
static inline size_t hash__to_bits(u64 value, unsigned int nr_bits)
{
	return value * UINT64_C(0x9e3779b97f4a7c15) >> (64 - nr_bits);
}

static inline u64 hash__pair(u64 first, u64 second)
{
	return hash__u64(first * UINT64_C(0xd6e8feb86659fd93) + second);
}

static inline u64 hash__bytes(const void *data, size_t len)
{
	const u8 *next = data;
	u64 hash = len, word;

	for (; len >= sizeof(word); next += sizeof(word), len -= sizeof(word)) {
		memcpy(&word, next, sizeof(word));
		hash = hash__pair(hash, word);
	}
	for (word = 0; len; len--)
		word = word << 8 | next[len - 1];
	return hash__pair(hash, word);
}
