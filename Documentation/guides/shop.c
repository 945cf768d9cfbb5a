/* The example of the guides on slow requests and on locks: a shop whose orders are now and then slow. */
#include <pthread.h>
#include <unistd.h>

#define NR_ORDERS 1000

struct order {
	int number;
	const char *item;
};

static struct {
	pthread_mutex_t lock;
	long nr_sold;
} stock = { PTHREAD_MUTEX_INITIALIZER };

static void save_ledger(void)
{
	usleep(3000);
}

static void take_order(const struct order *order)
{
	pthread_mutex_lock(&stock.lock);
	stock.nr_sold++;
	if (order->number % 100 == 0)
		save_ledger();
	pthread_mutex_unlock(&stock.lock);
}

static void *watch_stock(void *unused)
{
	for (;; usleep(500)) {
		pthread_mutex_lock(&stock.lock);
		pthread_mutex_unlock(&stock.lock);
	}
	return unused;
}

int main(void)
{
	pthread_t watcher;

	pthread_create(&watcher, NULL, watch_stock, NULL);
	for (int i = 1; i <= NR_ORDERS; i++) {
		take_order(&(struct order){ i, "tea" });
		usleep(50);
	}
	return 0;
}
