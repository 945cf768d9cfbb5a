// SPDX-License-Identifier: GPL-2.0
/* For a minute, each thread calls getppid(), starts the next one, and ends. */
#include <pthread.h>
#include <unistd.h>

static void *pass_on(void *unused)
{
	pthread_t next;

	getppid();
	usleep(100);
	pthread_create(&next, NULL, pass_on, NULL);
	pthread_detach(next);
	return unused;
}

int main(void)
{
	pass_on(NULL);
	return sleep(60);
}
