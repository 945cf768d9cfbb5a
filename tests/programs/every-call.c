// SPDX-License-Identifier: GPL-2.0
/*
 * Makes every system call of x86-64 that perf trace has a row for, with arguments that differ from each
 * other. It gives up root first, so the calls that would change the machine fail. Run it in an empty
 * directory that anyone may write to. It ends by exit(2); with an argument, it only calls exit_group(2).
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <linux/capability.h>
#include <linux/futex.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/ipc.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define NOBODY 65534
#define CWD AT_FDCWD

/* Each argument fills its whole register, and the unused ones are zero. */
#define SIX(number, a, b, c, d, e, f, ...) \
	syscall(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define BY_NUMBER(...) SIX(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define BY_NAME(name, ...) BY_NUMBER(SYS_##name, __VA_ARGS__)
#define CALL(...) BY_NAME(__VA_ARGS__, 0)

/* The headers of Linux 4.18 lack these. */
#define NEWER(name, ...) BY_NUMBER(__VA_ARGS__)

static char out[4096], zeros[4096], page[3 * 4096] __attribute__((aligned(4096)));
static char first[] = "first", second[] = "and a second, which is longer than is shown";
static struct iovec written[] = { { first, 5 }, { second, sizeof(second) - 1 } };
static struct iovec room[] = { { out, 3 }, { out + 8, 100 } };
static const struct timespec moment = { 0, 1500 };
static const unsigned long some_signals = 1 << (SIGUSR1 - 1) | 1 << (SIGHUP - 1);
static int file, self;

static void paths(void)
{
	static const struct timeval times[] = { { 1000, 2 }, { 3000, 4 } };
	static const struct timespec exact[] = { { 5000, 6 }, { 0, UTIME_OMIT } };
	static const unsigned long how[] = { O_RDONLY | O_NOFOLLOW, 0, 0x8 };
	int directory;

	CALL(umask, 027);
	CALL(mkdir, "a", 0750);
	directory = CALL(open, "a", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	CALL(mkdirat, directory, "b", 0700);
	CALL(close, CALL(creat, "a/made", 0640));
	file = CALL(openat, CWD, "file", O_RDWR | O_CREAT | O_EXCL, 0644);
	CALL(close, NEWER(openat2, 437, directory, "made", how, sizeof(how)));
	CALL(mknod, "fifo", S_IFIFO | 0600, 0);
	CALL(mknodat, directory, "fifo", S_IFIFO | 0640, 0);
	CALL(link, "file", "hard");
	CALL(linkat, CWD, "file", directory, "hard", AT_SYMLINK_FOLLOW);
	CALL(symlink, "file", "soft");
	CALL(symlinkat, "../file", directory, "soft");
	CALL(readlink, "soft", out, 64);
	CALL(readlinkat, directory, "soft", out, 65);
	CALL(rename, "hard", "tab\tand \"quote\"");
	CALL(renameat, directory, "hard", CWD, "moved");
	CALL(renameat2, CWD, "moved", directory, "made", RENAME_NOREPLACE);
	CALL(access, "file", R_OK | W_OK);
	CALL(faccessat, directory, "missing", F_OK);
	NEWER(faccessat2, 439, directory, "made", X_OK, AT_EACCESS);
	CALL(chmod, "file", 02640);
	CALL(fchmod, file, 0660);
	CALL(fchmodat, directory, "made", 0400);
	NEWER(fchmodat2, 452, directory, "made", 0600, 0);
	CALL(chown, "file", 1, 2);
	CALL(fchown, file, -1, 3);
	CALL(lchown, "soft", 4, -1);
	CALL(fchownat, directory, "soft", 5, 6, AT_SYMLINK_NOFOLLOW);
	CALL(utime, "file", zeros);
	CALL(utimes, "file", times);
	CALL(futimesat, directory, "made", times);
	CALL(utimensat, directory, "made", exact, AT_SYMLINK_NOFOLLOW);
	CALL(truncate, "file", 123);
	CALL(stat, "/dev/zero", out);
	CALL(lstat, "soft", out);
	CALL(fstat, file, out);
	CALL(newfstatat, directory, "fifo", out, AT_NO_AUTOMOUNT);
	CALL(statx, CWD, "/dev/null", AT_SYMLINK_NOFOLLOW, STATX_MODE | STATX_SIZE, out);
	CALL(statfs, "/proc", out);
	CALL(fstatfs, file, out);
	CALL(ustat, 0, out);
	CALL(getdents, directory, out, 64);
	CALL(getdents64, directory, out, 1024);
	CALL(name_to_handle_at, directory, "made", zeros + 2048, out, AT_SYMLINK_FOLLOW);
	CALL(open_by_handle_at, directory, zeros, O_RDONLY | O_NONBLOCK);
	CALL(fchdir, directory);
	CALL(chdir, "..");
	CALL(getcwd, out, 4000);
	CALL(unlink, "moved");
	CALL(unlinkat, directory, "b", AT_REMOVEDIR);
	CALL(rmdir, "a");
	NEWER(file_getattr, 468, directory, "made", out, 24, 0);
	NEWER(file_setattr, 469, directory, "missing", zeros, 24, 0);
}

static void attributes(void)
{
	CALL(setxattr, "file", "user.one", "value", 5, 1);
	CALL(lsetxattr, "file", "user.two", "other", 4, 2);
	CALL(fsetxattr, file, "user.three", "third", 3, 0);
	CALL(getxattr, "file", "user.one", out, 60);
	CALL(lgetxattr, "file", "user.one", out, 61);
	CALL(fgetxattr, file, "user.three", out, 62);
	CALL(listxattr, "file", out, 63);
	CALL(llistxattr, "file", out, 64);
	CALL(flistxattr, file, out, 65);
	CALL(removexattr, "file", "user.one");
	CALL(lremovexattr, "file", "user.two");
	CALL(fremovexattr, file, "user.three");
	NEWER(setxattrat, 463, CWD, "file", 0, "user.four", zeros, 16);
	NEWER(getxattrat, 464, CWD, "file", 0, "user.four", zeros, 16);
	NEWER(listxattrat, 465, CWD, "file", 0, out, 66);
	NEWER(removexattrat, 466, CWD, "file", 0, "user.four");
}

static void contents(void)
{
	static struct flock lock = { F_WRLCK, SEEK_CUR, 2, 10 };
	static long offset = 4;
	static int ends[2], others[2];

	CALL(write, file, "\0a\0001\t\377", 6);
	CALL(pwrite64, file, second, 40, 7);
	CALL(writev, file, written, 2);
	CALL(pwritev, file, written, 2, 60);
	CALL(pwritev2, file, written, 1, 70, 0, 0x2);
	CALL(lseek, file, -100, SEEK_END);
	CALL(read, file, out, 9);
	CALL(pread64, file, out, 50, 1);
	CALL(readv, file, room, 2);
	CALL(preadv, file, room, 2, 8);
	CALL(preadv2, file, room, 1, 9, 0, 0x1);
	CALL(ftruncate, file, 4000);
	CALL(fallocate, file, 1, 10, 20);
	CALL(fadvise64, file, 30, 40, POSIX_FADV_WILLNEED);
	CALL(readahead, file, 50, 60);
	CALL(sync_file_range, file, 70, 80, SYNC_FILE_RANGE_WRITE);
	NEWER(cachestat, 451, file, zeros, out, 0);
	CALL(flock, file, LOCK_EX | LOCK_NB);
	CALL(fcntl, file, F_SETLK, &lock);
	CALL(fcntl, file, F_SETFL, O_APPEND | O_NONBLOCK);
	CALL(fcntl, file, F_SETFL, 0);
	CALL(fcntl, file, F_DUPFD_CLOEXEC, 50);
	CALL(dup, file);
	CALL(dup2, file, 51);
	CALL(dup3, file, 52, O_CLOEXEC);
	NEWER(close_range, 436, 50, 52, 0);
	CALL(pipe, ends);
	CALL(pipe2, others, O_NONBLOCK | O_CLOEXEC);
	CALL(vmsplice, ends[1], written, 2, SPLICE_F_NONBLOCK);
	CALL(tee, ends[0], others[1], 11, SPLICE_F_NONBLOCK);
	CALL(splice, ends[0], 0, file, &offset, 12, SPLICE_F_MOVE);
	CALL(sendfile, others[1], file, &offset, 13);
	CALL(copy_file_range, file, &offset, -1, 0, 14, 0);
	CALL(ioctl, ends[0], FIONREAD, out);
	CALL(fsync, ends[0]);
	CALL(fdatasync, ends[1]);
	CALL(syncfs, ends[0]);
	CALL(memfd_create, "memory", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	NEWER(memfd_secret, 447, O_CLOEXEC);
}

static void terminal(void)
{
	int master = CALL(open, "/dev/ptmx", O_RDWR | O_NOCTTY);
	static struct termios settings;

	CALL(ioctl, master, TCGETS, &settings);
	settings.c_lflag &= ~(ICANON | ECHO);
	settings.c_cc[VMIN] = 3;
	settings.c_cc[VTIME] = 7;
	CALL(ioctl, master, TCSETSW, &settings);
	CALL(ioctl, master, TIOCSWINSZ, (&(struct winsize){ 24, 80 }));
}

static void waiting(void)
{
	static struct epoll_event event = { EPOLLIN | EPOLLET, { .u64 = 0x1234 } };
	static unsigned long io_uring_params[15] = { (unsigned long)16 << 32, 0x8 };
	static aio_context_t context;
	int counter = CALL(eventfd2, 5, O_NONBLOCK), set = CALL(epoll_create1, O_CLOEXEC), watcher, ring;
	struct pollfd polled[] = { { counter, POLLIN | POLLPRI }, { file, POLLOUT } };
	unsigned long selected[32] = { 1UL << counter };

	CALL(eventfd, 6);
	CALL(epoll_create, 7);
	CALL(epoll_ctl, set, EPOLL_CTL_ADD, counter, &event);
	CALL(epoll_wait, set, out, 8, 0);
	CALL(epoll_pwait, set, out, 9, 0, &some_signals, 8);
	NEWER(epoll_pwait2, 441, set, out, 10, &moment, &some_signals, 8);
	CALL(poll, polled, 2, 0);
	CALL(ppoll, polled, 1, (&(struct timespec){ 0 }), &some_signals, 8);
	CALL(select, counter + 1, selected, 0, 0, (&(struct timeval){ 1, 2 }));
	CALL(pselect6, counter + 1, 0, selected, 0, (&(struct timespec){ 3, 4 }), 0);
	CALL(close, CALL(inotify_init));
	watcher = CALL(inotify_init1, O_NONBLOCK);
	CALL(inotify_rm_watch, watcher, CALL(inotify_add_watch, watcher, "file", IN_MODIFY | IN_ONESHOT));
	CALL(fanotify_init, 0x1, O_RDWR);
	CALL(fanotify_mark, -1, 0x1, 0x2, CWD, "file");
	CALL(io_setup, 11, &context);
	CALL(io_submit, context, 0, zeros);
	CALL(io_cancel, context, zeros, out);
	CALL(io_getevents, context, 0, 12, out, &moment);
	CALL(io_pgetevents, context, 0, 13, out, &moment, 0);
	CALL(io_destroy, 0x1000);
	ring = NEWER(io_uring_setup, 425, 4, io_uring_params);
	NEWER(io_uring_enter, 426, ring, 0, 0, 1, 0, 8);
	NEWER(io_uring_register, 427, ring, 1, 0, 0);
}

static void sockets(void)
{
	static struct sockaddr_un local = { AF_UNIX, "socket" };
	static struct sockaddr_in internet = { AF_INET }, peer;
	static union {
		struct cmsghdr header;
		char bytes[128];
	} control = { { CMSG_LEN(2 * sizeof(int)), SOL_SOCKET, SCM_RIGHTS } }, received;
	struct mmsghdr sent[] = { { { 0, 0, written, 1, &control, CMSG_SPACE(2 * sizeof(int)) } },
				  { { 0, 0, written + 1, 1 } } };
	struct mmsghdr taken[] = { { { 0, 0, room, 2, &received, sizeof(received) } },
				   { { 0, 0, room, 1 } } };
	int listener = CALL(socket, AF_INET, SOCK_STREAM | SOCK_CLOEXEC, IPPROTO_TCP), pair[2],
	    size = sizeof(peer);

	internet.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	CALL(setsockopt, listener, SOL_SOCKET, SO_LINGER, (&(struct linger){ 1, 15 }), 8);
	CALL(setsockopt, listener, SOL_SOCKET, SO_RCVTIMEO, (&(struct timeval){ 16, 17 }), 16);
	CALL(setsockopt, listener, SOL_TCP, TCP_NODELAY, &(int){ 1 }, 4);
	CALL(getsockopt, listener, SOL_SOCKET, SO_LINGER, out, &(int){ 8 });
	CALL(bind, listener, &internet, size);
	CALL(listen, listener, 5);
	CALL(getsockname, listener, &internet, &size);
	for (int i = 0; i < 2; i++)
		CALL(connect, CALL(socket, AF_INET, SOCK_STREAM, 0), &internet, size);
	CALL(getpeername, CALL(accept, listener, &peer, &size), &peer, &size);
	CALL(shutdown, CALL(accept4, listener, &peer, &size, SOCK_NONBLOCK), SHUT_WR);

	CALL(socketpair, AF_UNIX, SOCK_DGRAM, 0, pair);
	CALL(bind, pair[0], &local, sizeof(local));
	CALL(sendto, pair[1], "ping", 4, MSG_NOSIGNAL, &local, sizeof(local));
	CALL(sendto, pair[0], "pong", 4, 0, 0, 0);
	CALL(recvfrom, pair[1], out, 18, MSG_DONTWAIT, out + 64, &(int){ 110 });
	CALL(recvfrom, pair[0], out, 19, 0, 0, 0);
	CALL(setsockopt, pair[0], SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, 4);
	memcpy(CMSG_DATA(&control.header), (int[]){ file, listener }, 2 * sizeof(int));
	CALL(sendmsg, pair[1], sent, MSG_DONTWAIT);
	CALL(recvmsg, pair[0], taken, MSG_CMSG_CLOEXEC);
	CALL(sendmmsg, pair[1], sent, 2, MSG_DONTWAIT);
	CALL(recvmmsg, pair[0], taken, 2, MSG_DONTWAIT, 0);
}

static void memory(void)
{
	long mapped = CALL(mmap, 0, 8192, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 4096);

	CALL(brk, 0);
	mapped = CALL(mremap, mapped, 8192, 4096, MREMAP_MAYMOVE);
	CALL(munmap, mapped, 4096);
	CALL(mprotect, page, 4096, PROT_READ | PROT_WRITE);
	CALL(pkey_mprotect, page, 8192, PROT_READ | PROT_WRITE, -1);
	CALL(pkey_alloc, 1, 2);
	CALL(pkey_free, 9);
	CALL(madvise, page, 4096, MADV_WILLNEED);
	CALL(msync, page, 4096, MS_ASYNC);
	CALL(mincore, page, 4096, out);
	CALL(mlock, page, 100);
	CALL(mlock2, page, 200, 1);
	CALL(munlock, page, 300);
	CALL(mlockall, MCL_ONFAULT);
	CALL(munlockall);
	CALL(remap_file_pages, page, 4096, 0, 3, 0);
	CALL(mbind, page, 4096, 0, 0, 0, 0);
	CALL(set_mempolicy, 0, 0, 0);
	CALL(get_mempolicy, out, 0, 0, 0, 0);
	NEWER(set_mempolicy_home_node, 450, page, 4096, 1, 2);
	CALL(migrate_pages, 0, 0, 0, 0);
	CALL(move_pages, 0, 0, 0, 0, 0, 2);
	CALL(membarrier, 0, 0, 0);
	CALL(userfaultfd, O_CLOEXEC);
	NEWER(mseal, 462, page + 1, 4096, 0);
	NEWER(map_shadow_stack, 453, 0, 1, 0x40);
	CALL(process_vm_readv, self, room, 2, written, 2, 0);
	CALL(process_vm_writev, self, written, 1, room, 2, 0);
}

static void ipc(void)
{
	static const struct {
		long type;
		char text[4];
	} message = { 7, "msg" };
	static const short raise[] = { 0, 1, IPC_NOWAIT };
	static int word = 21;
	long id = CALL(msgget, IPC_PRIVATE, 0600);

	CALL(msgsnd, id, &message, 4, IPC_NOWAIT);
	CALL(msgrcv, id, out, 20, 7, IPC_NOWAIT);
	CALL(msgctl, id, IPC_RMID, 0);
	id = CALL(semget, IPC_PRIVATE, 2, 0600);
	CALL(semop, id, raise, 1);
	CALL(semtimedop, id, raise, 1, &moment);
	CALL(semctl, id, 0, IPC_RMID, 0);
	id = CALL(shmget, IPC_PRIVATE, 4096, 0600);
	CALL(shmdt, CALL(shmat, id, 0, 010000));
	CALL(shmctl, id, IPC_RMID, 0);
	CALL(mq_open, "perf-no-such-queue", O_RDWR, 0, 0);
	CALL(mq_timedsend, file, "queued", 6, 3, &moment);
	CALL(mq_timedreceive, file, out, 22, 0, &moment);
	CALL(mq_notify, file, 0);
	CALL(mq_getsetattr, file, 0, out);
	CALL(mq_unlink, "perf-no-such-queue");
	CALL(futex, &word, FUTEX_WAIT_PRIVATE, 21, &moment);
	CALL(futex, &word, FUTEX_WAKE, 23);
	NEWER(futex_waitv, 449, 0, 0, 0, &moment, CLOCK_MONOTONIC);
	NEWER(futex_wake, 454, &word, 0xff, 1, 2);
	NEWER(futex_wait, 455, &word, 24, 0xff, 2, 0, 0);
	NEWER(futex_requeue, 456, 0, 0, 1, 2);
	CALL(get_robust_list, 0, out, out + 8);
	CALL(add_key, "no-such-type", "description", 0, 0, -2);
	CALL(request_key, "no-such-type", "description", 0, -2);
	CALL(keyctl, 0, -1, 0);
}

static void clocks(void)
{
	static const struct itimerspec far = { { 100, 1 }, { 200, 2 } };
	static const struct itimerval distant = { { 300, 3 }, { 400, 4 } };
	static int timer;
	int fd = CALL(timerfd_create, CLOCK_BOOTTIME, O_CLOEXEC);

	CALL(time, 0);
	CALL(times, out);
	CALL(gettimeofday, out, 0);
	CALL(clock_gettime, CLOCK_MONOTONIC_RAW, out);
	CALL(clock_getres, CLOCK_MONOTONIC, out);
	CALL(settimeofday, (&(struct timeval){ 1, -2 }), 0);
	CALL(clock_settime, CLOCK_MONOTONIC, &moment);
	CALL(adjtimex, 0);
	CALL(clock_adjtime, CLOCK_MONOTONIC, zeros);
	CALL(nanosleep, &moment, out);
	CALL(clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &moment, 0);
	CALL(alarm, 0);
	CALL(setitimer, ITIMER_VIRTUAL, &distant, out);
	CALL(getitimer, ITIMER_PROF, out);
	CALL(timer_create, CLOCK_MONOTONIC, 0, &timer);
	CALL(timer_gettime, timer, out);
	CALL(timer_settime, timer, 0, &far, out);
	CALL(timer_getoverrun, timer);
	CALL(timer_delete, timer);
	CALL(timerfd_gettime, fd, out);
	CALL(timerfd_settime, fd, 0, &far, out);
}

static void take_signal(int number)
{
	(void)number;
}

/* A child sends it once we sleep. */
static void interrupt_next_sleep(void)
{
	char path[64], text[256] = "";

	if (CALL(fork))
		return;
	sprintf(path, "/proc/%d/stat", self);
	while (!strstr(text, ") S ")) {
		int fd = open(path, O_RDONLY);

		if (read(fd, text, sizeof(text) - 1) <= 0)
			_exit(1);
		close(fd);
		usleep(500);
	}
	_exit(kill(self, SIGUSR2));
}

static void signals(void)
{
	static const unsigned long blocked = 1 << (SIGUSR1 - 1) | 1 << (SIGCHLD - 1);
	static const stack_t stack = { page, 0, sizeof(page) };
	static siginfo_t queued = { .si_signo = SIGUSR1, .si_code = SI_QUEUE };
	struct sigaction action = { .sa_handler = take_signal, .sa_flags = SA_NODEFER };
	int pidfd = NEWER(pidfd_open, 434, self, 0);

	queued.si_pid = self;
	queued.si_int = 42;
	sigaddset(&action.sa_mask, SIGTERM);
	sigaction(SIGUSR2, &action, NULL);
	sigaction(SIGILL, &action, &action);
	CALL(sigaltstack, &stack, out);
	CALL(rt_sigprocmask, SIG_BLOCK, &blocked, out, 8);
	CALL(rt_sigqueueinfo, self, SIGUSR1, &queued);
	CALL(rt_sigpending, out, 8);
	CALL(rt_sigtimedwait, &some_signals, out, &moment, 8);
	CALL(rt_tgsigqueueinfo, self, self, SIGUSR1, &queued);
	CALL(kill, self, SIGUSR2);
	CALL(tkill, self, SIGUSR2);
	CALL(tgkill, self, self, SIGUSR2);
	NEWER(pidfd_send_signal, 424, pidfd, SIGUSR2, 0, 0);
	NEWER(pidfd_getfd, 438, pidfd, file, 0);
	NEWER(process_madvise, 440, pidfd, written, 0, 20, 0);
	NEWER(process_mrelease, 448, pidfd, 0);
	CALL(signalfd, -1, &some_signals, 8);
	CALL(signalfd4, -1, &some_signals, 8, O_NONBLOCK);
	interrupt_next_sleep();
	CALL(pause);
	interrupt_next_sleep();
	CALL(rt_sigsuspend, &blocked, 8);
	interrupt_next_sleep();
	CALL(nanosleep, (&(struct timespec){ 1000 }), out);
	CALL(restart_syscall);
	NEWER(uretprobe, 335);
	NEWER(uprobe, 336);
}

static void processes(void)
{
	static const unsigned long clone_args[8] = { CLONE_FS, [4] = SIGCHLD };
	static const unsigned long limit[] = { 0, 0 };
	long child = CALL(clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);

	if (!child)
		_exit(3);
	CALL(wait4, child, out, __WALL, out + 8);
	child = NEWER(clone3, 435, clone_args, sizeof(clone_args));
	if (!child)
		raise(SIGTERM);
	CALL(waitid, P_PID, child, out, WEXITED, 0);
	if (!vfork())
		_exit(0);
	CALL(execve, "missing", ((const char *[]){ "missing", "argument", 0 }),
	     ((const char *[]){ "A=b", "C=d e", 0 }));
	CALL(execveat, CWD, "missing", ((const char *[]){ "other", 0 }), zeros, AT_SYMLINK_NOFOLLOW);
	CALL(getppid);
	CALL(gettid);
	CALL(getpgrp);
	CALL(getpgid, self);
	CALL(getsid, 0x7ffffff0);
	CALL(setpgid, 0x7ffffff1, 1);
	CALL(setsid);
	CALL(kcmp, self, self, 0, file, file);
	CALL(unshare, CLONE_FS | CLONE_SYSVSEM);
	CALL(setns, file, CLONE_NEWNET);
	CALL(personality, 0xffffffff);
	CALL(prctl, PR_SET_PDEATHSIG, SIGKILL);
	CALL(prctl, PR_GET_NAME, out);
	CALL(arch_prctl, 0x1003, out);
	CALL(seccomp, 2, 0, zeros);
	CALL(ptrace, 7, 0x7ffffff2, 0, 0);
	CALL(getrlimit, RLIMIT_STACK, out);
	CALL(setrlimit, RLIMIT_CORE, limit);
	CALL(prlimit64, 0, RLIMIT_CORE, limit, out);
	CALL(getrusage, RUSAGE_CHILDREN, out);
	CALL(rseq, zeros + 1, 32, 0, 0x1234);
	NEWER(rseq_slice_yield, 471);
	CALL(modify_ldt, 0, out, 25);
	CALL(get_thread_area, 0);
	CALL(set_thread_area, 0);
}

static void scheduling(void)
{
	static cpu_set_t cpus;

	CALL(sched_yield);
	CALL(getcpu, out, out + 4, 0);
	CALL(sched_getaffinity, 0, sizeof(cpus), &cpus);
	CALL(sched_setaffinity, 0, sizeof(cpus), &cpus);
	CALL(sched_setscheduler, 0, SCHED_BATCH, zeros);
	CALL(sched_getscheduler, 0);
	CALL(sched_setparam, 0, &(int){ 26 });
	CALL(sched_getparam, 0, out);
	CALL(sched_getattr, 0, out, 48, 0);
	CALL(sched_setattr, 0, out, 1);
	CALL(sched_get_priority_max, SCHED_FIFO);
	CALL(sched_get_priority_min, SCHED_RR);
	CALL(sched_rr_get_interval, 0, out);
	CALL(getpriority, PRIO_PROCESS, self);
	CALL(setpriority, PRIO_PROCESS, 0x7ffffff3, 19);
	CALL(ioprio_get, 1, self);
	CALL(ioprio_set, 1, self, 0x4005);
}

static void credentials(void)
{
	static struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	static const struct __user_cap_data_struct wanted[2] = { { 1 << CAP_KILL, 1 << CAP_NET_RAW | 1 },
								 { 0, 0, 1 } };

	CALL(capget, &header, out);
	CALL(capset, &header, wanted);
	CALL(getuid);
	CALL(geteuid);
	CALL(getgid);
	CALL(getegid);
	CALL(getresuid, out, out + 4, out + 8);
	CALL(getresgid, out, out + 4, out + 8);
	CALL(getgroups, 64, out);
	CALL(setuid, 1);
	CALL(setgid, 2);
	CALL(setreuid, 3, -1);
	CALL(setregid, -1, 4);
	CALL(setfsuid, 5);
	CALL(setfsgid, 6);
	NEWER(landlock_create_ruleset, 444, 0, 0, 1);
	NEWER(landlock_add_rule, 445, file, 1, zeros, 0);
	NEWER(landlock_restrict_self, 446, file, 0);
	NEWER(lsm_get_self_attr, 459, 0, out, 0, 0);
	NEWER(lsm_set_self_attr, 460, 0, zeros, 0, 0);
	NEWER(lsm_list_modules, 461, out, 0, 0);
}

/* Beside lacking the right, each of these has an argument that is refused, where it takes any. */
static void machine(void)
{
	CALL(uname, out);
	CALL(sysinfo, out);
	CALL(getrandom, out, 12, 1);
	CALL(sysfs, 3);
	CALL(syslog, 99, out, 27);
	CALL(sethostname, "host", -1);
	CALL(setdomainname, "domain", -1);
	CALL(mount, "device", "missing", "type", MS_RDONLY | MS_NOSUID, 0);
	CALL(umount2, "missing", MNT_DETACH);
	CALL(pivot_root, "missing", "missing too");
	CALL(chroot, "missing");
	NEWER(open_tree, 428, CWD, "missing", 1);
	NEWER(open_tree_attr, 467, CWD, "missing", 1, 0, 0);
	NEWER(move_mount, 429, CWD, "missing", file, "missing too", 1);
	NEWER(fsopen, 430, "", 1);
	NEWER(fsconfig, 431, file, 0, "key", 0, 0);
	NEWER(fsmount, 432, file, 1, 1);
	NEWER(fspick, 433, CWD, "missing", 1);
	NEWER(mount_setattr, 442, CWD, "missing", AT_SYMLINK_NOFOLLOW, zeros, 32);
	NEWER(statmount, 457, 0, out, 28, 0);
	NEWER(listmount, 458, 0, out, 29, 0);
	NEWER(listns, 470, 0, out, 30, 0);
	CALL(swapon, "missing", 0x10000);
	CALL(swapoff, "missing");
	CALL(acct, "missing");
	CALL(quotactl, 0x80000700, "missing", 31, out);
	NEWER(quotactl_fd, 443, -1, 0x80000700, 32, out);
	CALL(reboot, 1, 2, 3, 0);
	CALL(kexec_load, 0, 0, 0, 0x8000);
	CALL(kexec_file_load, -1, -1, 4, "line", 0x8000);
	CALL(init_module, zeros, 0, "options");
	CALL(finit_module, -1, "options", 1);
	CALL(delete_module, "", O_NONBLOCK);
	CALL(ioperm, 0x20000, 33, 1);
	CALL(iopl, 34);
	CALL(vhangup);
	CALL(bpf, 13, zeros, 4);
	CALL(perf_event_open, 0, 0, -1, -1, 8);
	CALL(uselib, "missing");
	CALL(lookup_dcookie, 35, out, 36);
	CALL(_sysctl, 0);
	CALL(create_module, "module", 37);
	CALL(query_module, "module", 1, out, 38, out + 64);
	CALL(get_kernel_syms, 0);
	CALL(nfsservctl, 39, 0, 0);
}

/* sync(2) would write out the whole machine, so a filter turns it down. */
static void refused_sync(void)
{
	static const unsigned long filter[] = { 0x20, 0x01000015 | (long)SYS_sync << 32,
						0x06 | 0x50001L << 32, 0x06 | 0x7fff0000L << 32 };

	CALL(prctl, PR_SET_NO_NEW_PRIVS, 1);
	if (!CALL(seccomp, 1, 0, ((long[]){ 4, (long)filter })))
		CALL(sync);
}

int main(int argc, char **argv __attribute__((unused)))
{
	if (argc > 1)
		return 0;
	self = CALL(getpid);
	CALL(setgroups, 2, ((int[]){ NOBODY, NOBODY - 1 }));
	CALL(setresgid, NOBODY, NOBODY, NOBODY);
	CALL(setresuid, NOBODY, NOBODY, NOBODY);
	CALL(capset, ((int[]){ _LINUX_CAPABILITY_VERSION_3, 0 }), zeros);
	if (!geteuid())
		return 1;
	CALL(prctl, PR_SET_DUMPABLE, 1);
	paths();
	attributes();
	contents();
	terminal();
	waiting();
	sockets();
	memory();
	ipc();
	clocks();
	signals();
	processes();
	scheduling();
	credentials();
	machine();
	refused_sync();
	return CALL(exit, 0);
}
