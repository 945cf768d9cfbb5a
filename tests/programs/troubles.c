// SPDX-License-Identifier: GPL-2.0
/* troubles SCENE: crashes, hangs, is refused, serves and so on, for the tests of perf trace. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static int *volatile nowhere = (int *)0x10;

static void stop_and_kill(int signal)
{
	pid_t child = fork();

	if (!child) {
		setpgid(0, 0); /* so that it is no orphan, which the terminal's signals would not stop */
		raise(signal);
		for (;;)
			pause();
	}
	waitpid(child, NULL, WUNTRACED);
	kill(child, SIGCONT);
	kill(child, SIGTERM);
	waitpid(child, NULL, 0);
}

static void crash(void)
{
	if (!fork())
		_exit(7);
	wait(NULL);
	stop_and_kill(SIGSTOP);
	stop_and_kill(SIGTSTP);
	*nowhere = 1;
}

static void *wait_for_good(void *unused)
{
	sleep(1000);
	return unused;
}

static void wait_for_input(void)
{
	char text[16];

	if (read(0, text, sizeof(text)) < 0)
		_exit(1);
}

static void hang(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, wait_for_good, NULL);
	wait_for_input();
}

/* A stop makes the first wait fail, and the second is then another call of the same name. */
static void poll_twice(void)
{
	struct epoll_event event;
	int fd = epoll_create1(0);

	close(creat("polling", 0600));
	epoll_pwait(fd, &event, 1, 60000, NULL);
	epoll_pwait(fd, &event, 1, 1, NULL);
}

/* Its ports go to the file "ports": the listener's, and those of an early and a late client. */
static void serve(void)
{
	struct sockaddr_in addresses[3] = { { AF_INET, 0, { htonl(INADDR_LOOPBACK) } } };
	int listener = socket(AF_INET, SOCK_STREAM, 0), clients[2], served[2];
	socklen_t size = sizeof(*addresses);

	if (bind(listener, addresses, size) || listen(listener, 2) || getsockname(listener, addresses, &size))
		_exit(1);
	for (int i = 0; i < 2; i++) {
		if (i)
			wait_for_input();
		clients[i] = socket(AF_INET, SOCK_STREAM, 0);
		if (connect(clients[i], addresses, size) || getsockname(clients[i], addresses + 1 + i, &size))
			_exit(1);
		served[i] = accept(listener, NULL, NULL);
	}
	for (int i = 0; i < 2; i++) {
		shutdown(clients[i], SHUT_WR);
		shutdown(served[i], SHUT_WR);
	}
	shutdown(listener, SHUT_RD);
	dprintf(creat("ports", 0600), "%d %d %d\n", ntohs(addresses[0].sin_port),
		ntohs(addresses[1].sin_port), ntohs(addresses[2].sin_port));
}

static void write_much(void)
{
	static char text[100000];
	struct iovec halves[] = { { text, 50000 }, { text + 50000, 50000 } };
	int fd = open("much", O_RDWR | O_CREAT | O_TRUNC, 0600);

	for (size_t i = 0; i < sizeof(text); i++)
		text[i] = (char)('a' + i * i % 23);
	if (writev(fd, halves, 2) < 0 || pread(fd, text, sizeof(text), 0) < 0)
		_exit(1);
}

static void be_refused(void)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_chdir, 0, 1),
		BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | 1),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
	};

	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
	      &(struct sock_fprog){ sizeof(steps) / sizeof(*steps), steps });
	syscall(SYS_chdir, "denied");
}

static void offer_too_little_room(void)
{
	struct sockaddr_in address = { .sin_addr = { 0x09090909 } };

	getsockname(socket(AF_INET, SOCK_DGRAM, 0), (struct sockaddr *)&address, &(socklen_t){ 4 });
}

static void *hang_alone(void *unused)
{
	wait_for_input();
	return unused;
}

static void leave_to_thread(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, hang_alone, NULL);
	pthread_exit(NULL);
}

int main(int argc, char **argv)
{
	static const struct scene {
		const char *name;
		void (*play)(void);
	} scenes[] = {
		{ "crash", crash },
		{ "hang", hang },
		{ "poll", poll_twice },
		{ "serve", serve },
		{ "write", write_much },
		{ "refused", be_refused },
		{ "cramped", offer_too_little_room },
		{ "leave", leave_to_thread },
	};

	for (size_t i = 0; i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (!strcmp(argv[argc - 1], scenes[i].name))
			scenes[i].play();
	}
	return 0;
}
