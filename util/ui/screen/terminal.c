// SPDX-License-Identifier: GPL-2.0
#include "util/ui/screen/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <termios.h>
#include <unistd.h>

#include "lib/file.h"

static const int caught_signals[] = {
	SIGWINCH, SIGTSTP, SIGINT,  SIGHUP,  SIGQUIT, SIGTERM,	 SIGPIPE,
	SIGALRM,  SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF,
};

static struct {
	atomic_bool is_taken, is_resized, is_interrupted, is_suspended;
	int wakeup_fd; /* any thread may get the signal */
	int unread;    /* a byte, or 0 */
	struct termios modes;
	char reset_sequence[256];
	struct sigaction actions[NSIG];
} terminal;

static void set_modes(void)
{
	struct termios modes = terminal.modes;

	modes.c_lflag &= ~(ECHO | ICANON | IEXTEN);
	modes.c_iflag &= ~(ICRNL | INLCR | IXON);
	if (terminal.reset_sequence[0])
		modes.c_oflag &= ~OPOST;
	modes.c_cc[VMIN] = 1;
	modes.c_cc[VTIME] = 0;
	tcsetattr(STDIN_FILENO, TCSADRAIN, &modes);
	terminal.is_taken = true;
}

static void restore_modes(void)
{
	terminal.is_taken = false;
	tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
}

void terminal__emergency_cleanup(void)
{
	if (!terminal.is_taken)
		return;
	file__write_all(STDOUT_FILENO, terminal.reset_sequence, strlen(terminal.reset_sequence));
	restore_modes();
}

/*
 * If a second interrupt comes before the first was read, the program has stopped reading keys, and is ended.
 */
static bool note_signal(int number)
{
	if (number == SIGWINCH)
		terminal.is_resized = true;
	else if (number == SIGTSTP)
		terminal.is_suspended = true;
	else
		return number == SIGINT && !atomic_exchange(&terminal.is_interrupted, true);
	return true;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
	const struct sigaction *previous = &terminal.actions[number];
	int saved_errno = errno;

	if (note_signal(number)) {
		eventfd_write(terminal.wakeup_fd, 1);
	} else if (previous->sa_flags & SA_SIGINFO) {
		terminal__emergency_cleanup();
		previous->sa_sigaction(number, info, context);
	} else {
		terminal__emergency_cleanup();
		sigaction(number, previous, NULL);
		raise(number);
	}
	errno = saved_errno;
}

static void catch_signals(void)
{
	struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART };

	array__for_each(number, caught_signals) {
		sigaction(*number, NULL, &terminal.actions[*number]);
		if (terminal.actions[*number].sa_handler != SIG_IGN)
			sigaction(*number, &action, NULL);
	}
}

bool terminal__is_ours(void)
{
	return isatty(STDOUT_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

void terminal__take(const char *reset_sequence)
{
	snprintf(terminal.reset_sequence, sizeof(terminal.reset_sequence), "%s", reset_sequence);
	terminal.wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	tcgetattr(STDIN_FILENO, &terminal.modes);
	catch_signals();
	set_modes();
}

void terminal__release(void)
{
	restore_modes();
	array__for_each(number, caught_signals)
		sigaction(*number, &terminal.actions[*number], NULL);
	close(terminal.wakeup_fd);
}

void terminal__suspend(void)
{
	struct sigaction ours;

	restore_modes();
	sigaction(SIGTSTP, &terminal.actions[SIGTSTP], &ours);
	raise(SIGTSTP);
	sigaction(SIGTSTP, &ours, NULL);
	set_modes();
}

static int take_signal(void)
{
	eventfd_t count;

	eventfd_read(terminal.wakeup_fd, &count);
	if (atomic_exchange(&terminal.is_interrupted, false))
		return TERMINAL_INTERRUPTED;
	if (atomic_exchange(&terminal.is_suspended, false))
		return TERMINAL_SUSPENDED;
	return atomic_exchange(&terminal.is_resized, false) ? TERMINAL_RESIZED : TERMINAL_TIMEOUT;
}

int terminal__read_byte(int timeout_msec)
{
	struct pollfd fds[] = { { .fd = STDIN_FILENO, .events = POLLIN },
				{ .fd = terminal.wakeup_fd, .events = POLLIN } };
	u8 byte = terminal.unread;
	ssize_t got;

	terminal.unread = 0;
	if (byte)
		return byte;
	if (poll(fds, ARRAY_SIZE(fds), timeout_msec) <= 0 || !fds[0].revents)
		return TERMINAL_TIMEOUT;

	got = read(STDIN_FILENO, &byte, 1);
	if (got < 0 && (errno == EINTR || errno == EAGAIN))
		return TERMINAL_TIMEOUT;
	return got == 1 ? byte : TERMINAL_GONE;
}

void terminal__unread(int byte)
{
	terminal.unread = max(byte, 0);
}

int terminal__read(int timeout_msec)
{
	int event = take_signal();

	if (event == TERMINAL_TIMEOUT)
		event = terminal__read_byte(timeout_msec);
	return event == TERMINAL_TIMEOUT ? take_signal() : event;
}
