// SPDX-License-Identifier: GPL-2.0
/* Spins in early() until SIGUSR1, and then in late(), for at most five minutes. SIGUSR2 makes it sleep. */
#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t last_signal;

static void note(int number)
{
	last_signal = number;
}

static void early(void)
{
	while (!last_signal)
		continue;
}

static void late(void)
{
	while (last_signal == SIGUSR1)
		continue;
}

int main(void)
{
	signal(SIGUSR1, note);
	signal(SIGUSR2, note);
	alarm(300);
	if (write(STDOUT_FILENO, "ready\n", 6) < 0)
		return 1;
	early();
	late();
	pause();
	return 0;
}
