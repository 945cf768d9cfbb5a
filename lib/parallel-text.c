// SPDX-License-Identifier: GPL-2.0
/* In each round, the workers take items until one has filled its buffer. Then the buffers are merged. */
#include "lib/parallel-text.h"

#include <stdatomic.h>

#include "lib/prefetch.h"
#include "lib/vec.h"

#define ROUND_BYTES (512 * KB)

struct piece {
	size_t item, end;
};

struct worker {
	_Alignas(2 * CACHE_LINE_SIZE) struct outbuf bytes;
	VEC(struct piece) pieces;
	size_t nr_merged;
};

struct rounds {
	struct parallel_text *text;
	atomic_size_t next;
	atomic_bool is_full;
	struct worker workers[PARALLEL_MAX_THREADS];
};

static void rounds__work(void *context, size_t index)
{
	struct rounds *rounds = context;
	struct worker *worker = &rounds->workers[index];

	worker->bytes.len = worker->pieces.nr = worker->nr_merged = 0;
	for (size_t item; !rounds->is_full && (item = rounds->next++) < rounds->text->nr_items;) {
		rounds->text->format(rounds->text, item, index, &worker->bytes);
		vec__push(&worker->pieces, (struct piece){ item, worker->bytes.len });
		if (worker->bytes.len >= ROUND_BYTES)
			rounds->is_full = true;
	}
}

static void rounds__put(struct rounds *rounds, size_t item, struct outbuf *out)
{
	struct worker *worker = rounds->workers;
	size_t start, end;

	while (worker->nr_merged == worker->pieces.nr || worker->pieces.at[worker->nr_merged].item != item)
		worker++;
	start = worker->nr_merged ? worker->pieces.at[worker->nr_merged - 1].end : 0;
	end = worker->pieces.at[worker->nr_merged++].end;

	rounds->text->introduce(rounds->text, item);
	if (end > start)
		outbuf__write(out, worker->bytes.data + start, end - start);
}

void parallel_text__print(struct parallel_text *text, struct outbuf *out)
{
	struct rounds rounds = { .text = text };

	array__for_each(worker, rounds.workers)
		worker->bytes.has_colors = out->has_colors;

	for (size_t item = 0; item < text->nr_items && !out->write_errno;) {
		rounds.is_full = false;
		parallel__for(parallel__nr_threads(), rounds__work, &rounds);
		for (; item < min((size_t)rounds.next, text->nr_items); item++)
			rounds__put(&rounds, item, out);
	}

	array__for_each(worker, rounds.workers) {
		outbuf__exit(&worker->bytes);
		vec__exit(&worker->pieces);
	}
}
