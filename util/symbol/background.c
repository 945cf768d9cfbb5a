// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/background.h"

void background__init(struct background *background)
{
	unsigned int nr_threads = parallel__nr_threads();

	*background = (struct background){
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.wake = PTHREAD_COND_INITIALIZER,
		.max_threads = nr_threads > 1 ? min(nr_threads, BACKGROUND_MAX_THREADS) : 0,
	};
}

static void background__serve(void *context)
{
	struct background *background = context;

	pthread_mutex_lock(&background->lock);
	while (background->max_threads) {
		if (background->nr_taken < background->queue.nr) {
			struct background_task task = background->queue.at[background->nr_taken++];

			pthread_mutex_unlock(&background->lock);
			task.work(task.context);
			pthread_mutex_lock(&background->lock);
		} else {
			background->queue.nr = background->nr_taken = 0;
			background->nr_idle++;
			pthread_cond_wait(&background->wake, &background->lock);
			background->nr_idle--;
		}
	}
	pthread_mutex_unlock(&background->lock);
}

void background__add(struct background *background, void (*work)(void *context), void *context)
{
	if (!background->max_threads)
		return;

	pthread_mutex_lock(&background->lock);
	vec__push(&background->queue, (struct background_task){ work, context });
	if (background->queue.nr - background->nr_taken > background->nr_idle &&
	    background->nr_threads < background->max_threads)
		job__start(&background->threads[background->nr_threads++], background__serve, background);
	pthread_cond_signal(&background->wake);
	pthread_mutex_unlock(&background->lock);
}

void background__stop(struct background *background)
{
	pthread_mutex_lock(&background->lock);
	background->max_threads = 0;
	pthread_cond_broadcast(&background->wake);
	pthread_mutex_unlock(&background->lock);

	while (background->nr_threads)
		job__wait(&background->threads[--background->nr_threads]);
	vec__exit(&background->queue);
}
