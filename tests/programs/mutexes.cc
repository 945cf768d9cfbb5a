// SPDX-License-Identifier: GPL-2.0
/* Contends for locks of each kind, and prints how long its own clock says that it has waited for each. */
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <pthread.h>
#include <thread>

#define APART __attribute__((noinline))

using namespace std::chrono;

static const int rounds = 5;

pthread_mutex_t plain_lock = PTHREAD_MUTEX_INITIALIZER, quiet_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_rwlock_t shared_lock = PTHREAD_RWLOCK_INITIALIZER;
std::mutex condition_lock, *heap_lock;
std::condition_variable condition;
struct {
	char padding[10000];
	struct {
		int count;
		std::mutex lock;
	} shards[4];
} table;

static std::atomic<bool> is_held;

static void hold()
{
	is_held = true;
	std::this_thread::sleep_for(milliseconds(40));
}

APART void hold_plain()
{
	pthread_mutex_lock(&plain_lock);
	hold();
	pthread_mutex_unlock(&plain_lock);
}

APART void want_plain()
{
	pthread_mutex_lock(&plain_lock);
	pthread_mutex_unlock(&plain_lock);
}

APART void hold_shared()
{
	pthread_rwlock_wrlock(&shared_lock);
	hold();
	pthread_rwlock_unlock(&shared_lock);
}

APART void want_shared()
{
	pthread_rwlock_rdlock(&shared_lock);
	pthread_rwlock_unlock(&shared_lock);
}

static std::mutex *chosen;

APART void hold_chosen()
{
	std::lock_guard<std::mutex> guard(*chosen);

	hold();
}

APART void want_chosen()
{
	std::lock_guard<std::mutex> guard(*chosen);
}

template <void (*holder)(), void (*waiter)()> static void contend(const char *name)
{
	duration<double, std::milli> waited{};

	for (int i = 0; i < rounds; i++) {
		std::thread other([] {
			holder();
			asm volatile(""); /* keeps this frame, though the holder leaves its own by a jump */
		});

		while (!is_held.exchange(false))
			std::this_thread::sleep_for(microseconds(100));
		auto start = steady_clock::now();
		waiter();
		waited += steady_clock::now() - start;
		other.join();
		pthread_mutex_lock(&quiet_lock);
		pthread_mutex_unlock(&quiet_lock);
	}
	printf("%s %.3f\n", name, waited.count());
}

int main()
{
	std::unique_lock<std::mutex> guard(condition_lock);

	condition.wait_for(guard, milliseconds(30));
	contend<hold_plain, want_plain>("plain_lock");
	contend<hold_shared, want_shared>("shared_lock");
	chosen = &table.shards[2].lock;
	contend<hold_chosen, want_chosen>("table.shards[2].lock");
	chosen = new std::mutex;
	contend<hold_chosen, want_chosen>("[anon]");
}
