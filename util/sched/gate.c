// SPDX-License-Identifier: GPL-2.0
#include "util/sched/gate.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/clock.h"

#define HAS_WAITER 1U

void gate__open(struct gate *gate, u32 round)
{
	atomic_store_explicit(&gate->opened_at, clock__now(), memory_order_relaxed);
	if (atomic_exchange(&gate->word, round << 1) & HAS_WAITER)
		syscall(SYS_futex, &gate->word, FUTEX_WAKE_PRIVATE, INT32_MAX, NULL, NULL, 0);
}

bool gate__pass(struct gate *gate, u32 round, u64 deadline)
{
	struct timespec until = { (time_t)(deadline / NSEC_PER_SEC), (long)(deadline % NSEC_PER_SEC) };
	bool was_shut = false;

	for (u32 word; (word = atomic_fetch_or(&gate->word, HAS_WAITER)) >> 1 < round;) {
		was_shut = true;
		if (syscall(SYS_futex, &gate->word, FUTEX_WAIT_BITSET_PRIVATE, word | HAS_WAITER,
			    deadline == NO_DEADLINE ? NULL : &until, NULL, FUTEX_BITSET_MATCH_ANY) &&
		    errno == ETIMEDOUT)
			break;
	}
	atomic_fetch_and(&gate->word, ~HAS_WAITER);
	return was_shut;
}
