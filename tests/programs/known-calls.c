// SPDX-License-Identifier: GPL-2.0
/*
 * Makes system calls between two getppid() calls, and then prints what perf trace must show for them.
 * Run it in an empty directory, whose path has no links.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ENOENT_TEXT "-1 ENOENT (No such file or directory)"

static char expected[1 << 16], here[4096];

#define expect(format, ...) sprintf(expected + strlen(expected), format "\n", ##__VA_ARGS__)

/* A path in a page that is mapped, but has never been touched. */
static const char *untouched_path(void)
{
	int fd = open("untouched", O_RDWR | O_CREAT, 0600);
	const char *path =
		write(fd, "not/resident", 13) < 0 ? NULL : mmap(NULL, 13, PROT_READ, MAP_PRIVATE, fd, 0);

	close(fd);
	return path;
}

static void paths(const char *untouched)
{
	char link[64];

	syscall(SYS_mkdirat, AT_FDCWD, "dir", 0750);
	expect("mkdirat(dfd: CWD, pathname: \"dir\", mode: 0750) = 0");
	syscall(SYS_renameat2, AT_FDCWD, "dir", AT_FDCWD, "a \"dir\"\n", 1);
	expect("renameat2(olddfd: CWD, oldname: \"dir\", newdfd: CWD, newname: \"a \\\"dir\\\"\\n\", flags: NOREPLACE) = 0");
	syscall(SYS_symlinkat, "target", AT_FDCWD, "link");
	expect("symlinkat(oldname: \"target\", newdfd: CWD, newname: \"link\") = 0");
	syscall(SYS_readlinkat, AT_FDCWD, "link", link, sizeof(link));
	expect("readlinkat(dfd: CWD, pathname: \"link\", buf: \"target\", bufsiz: 64) = 6");
	syscall(SYS_unlinkat, AT_FDCWD, untouched, AT_REMOVEDIR);
	expect("unlinkat(dfd: CWD, pathname: \"not/resident\", flag: REMOVEDIR) = " ENOENT_TEXT);
	syscall(SYS_chdir, 0xdead000);
	expect("chdir(filename: 0xdead000) = -1 EFAULT (Bad address)");
}

static void file_contents(void)
{
	char head[4], tail[64];
	struct iovec halves[] = { { head, sizeof(head) }, { tail, sizeof(tail) } };
	struct stat st;

	syscall(SYS_openat, AT_FDCWD, "./file", O_RDWR | O_CREAT | O_NOFOLLOW, 0640);
	expect("openat(dfd: CWD, filename: \"./file\", flags: RDWR|CREAT|NOFOLLOW, mode: 0640) = 3");
	syscall(SYS_dup3, 3, 77, O_CLOEXEC);
	expect("dup3(oldfd: 3<%s/file>, newfd: 77, flags: CLOEXEC) = 77", here);
	syscall(SYS_close, 3);
	expect("close(fd: 3<%s/file>) = 0", here);
	syscall(SYS_fsync, 3);
	expect("fsync(fd: 3) = -1 EBADF (Bad file descriptor)");
	syscall(SYS_write, 77, "\0a\0001\t\377", 6);
	expect("write(fd: 77<%s/file>, buf: \"\\0a\\0001\\t\\377\", count: 6) = 6", here);
	syscall(SYS_write, 77, "The quick brown fox jumps over the dog", 38);
	expect("write(fd: 77<%s/file>, buf: \"The quick brown fox jumps over t\"..., count: 38) = 38", here);
	syscall(SYS_lseek, 77, -7L, SEEK_END);
	expect("lseek(fd: 77<%s/file>, offset: -7, whence: END) = 37", here);
	syscall(SYS_readv, 77, halves, 2);
	expect("readv(fd: 77<%s/file>, vec: [{ .iov_base: \"the \", .iov_len: 4 }, { .iov_base: \"dog\", .iov_len: 64 }], vlen: 2) = 7",
	       here);
	syscall(SYS_fstat, 77, &st);
	expect("fstat(fd: 77<%s/file>, statbuf: { .st_mode: IFREG|0640, .st_size: 44, ... }) = 0", here);
	syscall(SYS_fcntl, 77, F_SETLK, &(struct flock){ F_WRLCK, SEEK_SET, 2, 10 });
	expect("fcntl(fd: 77<%s/file>, cmd: SETLK, arg: { .l_type: WRLCK, .l_whence: SET, .l_start: 2, .l_len: 10 }) = 0",
	       here);
	syscall(SYS_fcntl, 77, F_GETFD, 1234);
	expect("fcntl(fd: 77<%s/file>, cmd: GETFD) = CLOEXEC", here);
	syscall(SYS_fcntl, 77, F_GETFL);
	expect("fcntl(fd: 77<%s/file>, cmd: GETFL) = RDWR|LARGEFILE|NOFOLLOW", here);
}

static void pipes(void)
{
	struct epoll_event event = { EPOLLIN, { .u64 = 0x1234 } };
	struct pollfd wanted = { 3, POLLIN };
	int fds[2], count;

	syscall(SYS_pipe2, fds, O_NONBLOCK);
	expect("pipe2(fildes: [3, 4], flags: NONBLOCK) = 0");
	syscall(SYS_writev, 4, &(struct iovec){ (char *)"abc", 3 }, 1);
	expect("writev(fd: 4<pipe:[write]>, vec: [{ .iov_base: \"abc\", .iov_len: 3 }], vlen: 1) = 3");
	syscall(SYS_ioctl, 3, FIONREAD, &count);
	expect("ioctl(fd: 3<pipe:[read]>, cmd: FIONREAD, arg: [3]) = 0");
	syscall(SYS_ppoll, &wanted, 1, &(struct timespec){ 1, 500 }, NULL, 0);
	expect("ppoll(ufds: [{ .fd: 3<pipe:[read]>, .events: IN, .revents: IN }], nfds: 1, tsp: { .tv_sec: 1, .tv_nsec: 500 }) = 1");
	syscall(SYS_epoll_create1, 0);
	expect("epoll_create1() = 5");
	syscall(SYS_epoll_ctl, 5, EPOLL_CTL_ADD, 3, &event);
	expect("epoll_ctl(epfd: 5<anon_inode:[eventpoll]>, op: ADD, fd: 3<pipe:[read]>, event: { .events: IN, .data: 0x1234 }) = 0");
	syscall(SYS_epoll_pwait, 5, &event, 1, -1, NULL, 0);
	expect("epoll_pwait(epfd: 5<anon_inode:[eventpoll]>, events: [{ .events: IN, .data: 0x1234 }], maxevents: 1, timeout: -1) = 1");
}

static void internet_sockets(void)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	socklen_t size = sizeof(address);

	syscall(SYS_socket, AF_INET, SOCK_STREAM | SOCK_CLOEXEC, IPPROTO_TCP);
	expect("socket(family: INET, type: STREAM|CLOEXEC, protocol: TCP) = 6");
	syscall(SYS_setsockopt, 6, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, 4);
	expect("setsockopt(fd: 6<socket:[TCP]>, level: TCP, optname: NODELAY, optval: [1], optlen: 4) = 0");
	syscall(SYS_bind, 6, &address, size);
	expect("bind(fd: 6<socket:[TCP]>, umyaddr: { .family: INET, .port: 0, .addr: 127.0.0.1 }, addrlen: 16) = 0");
	syscall(SYS_getsockname, 6, &address, &size);
	expect("getsockname(fd: 6<socket:[TCP at 127.0.0.1:0]>, usockaddr: { .family: INET, .port: %d, .addr: 127.0.0.1 }, usockaddr_len: [16]) = 0",
	       ntohs(address.sin_port));
	syscall(SYS_close, 6);
	expect("close(fd: 6<socket:[TCP at 127.0.0.1:%d]>) = 0", ntohs(address.sin_port));
	syscall(SYS_dup, 5);
	expect("dup(fildes: 5<anon_inode:[eventpoll]>) = 6");
}

static void local_sockets(void)
{
	struct sockaddr_un address = { AF_UNIX, "sock" };
	char reply[2];
	struct msghdr sent = { &address, sizeof(address), &(struct iovec){ (char *)"ping", 4 }, 1 };
	struct msghdr received = { .msg_iov = &(struct iovec){ reply, sizeof(reply) }, .msg_iovlen = 1 };

	syscall(SYS_socket, AF_UNIX, SOCK_DGRAM, 0);
	expect("socket(family: LOCAL, type: DGRAM, protocol: 0) = 7");
	syscall(SYS_bind, 7, &address, sizeof(address));
	expect("bind(fd: 7<socket:[LOCAL]>, umyaddr: { .family: LOCAL, .path: \"sock\" }, addrlen: 110) = 0");
	syscall(SYS_sendmsg, 7, &sent, MSG_NOSIGNAL);
	expect("sendmsg(fd: 7<socket:[LOCAL at sock]>, msg: { .msg_name: { .family: LOCAL, .path: \"sock\" }, .msg_iov: [{ .iov_base: \"ping\", .iov_len: 4 }] }, flags: NOSIGNAL) = 4");
	syscall(SYS_recvmsg, 7, &received, 0);
	expect("recvmsg(fd: 7<socket:[LOCAL at sock]>, msg: { .msg_iov: [{ .iov_base: \"pi\", .iov_len: 2 }], .msg_flags: TRUNC }) = 2");
}

static void task_structures(pid_t pid, uid_t uid)
{
	unsigned long long signals = 1 << (SIGUSR1 - 1);
	struct itimerval timer = { { 7, 8 } };
	struct rusage usage;
	siginfo_t info;

	syscall(SYS_rt_sigtimedwait, &signals, &info, NULL, 8);
	expect("rt_sigtimedwait(uthese: [USR1], uinfo: { .si_signo: USR1, .si_code: USER, .si_pid: %d, .si_uid: %u, ... }, sigsetsize: 8) = 10",
	       pid, uid);
	syscall(SYS_setitimer, ITIMER_PROF, &timer, NULL);
	expect("setitimer(which: PROF, value: { .it_interval: { .tv_sec: 7, .tv_usec: 8 }, .it_value: { .tv_sec: 0, .tv_usec: 0 } }) = 0");
	syscall(SYS_getrusage, RUSAGE_SELF, &usage);
	expect("getrusage(who: SELF, ru: { .ru_utime: { .tv_sec: %ld, .tv_usec: %ld }, .ru_stime: { .tv_sec: %ld, .tv_usec: %ld }, .ru_maxrss: %ld, ... }) = 0",
	       usage.ru_utime.tv_sec, usage.ru_utime.tv_usec, usage.ru_stime.tv_sec, usage.ru_stime.tv_usec,
	       usage.ru_maxrss);
	syscall(SYS_sched_setaffinity, INT_MAX, 2, "\x05\x02\xff");
	expect("sched_setaffinity(pid: %d, len: 2, user_mask_ptr: [0 2 9]) = -1 ESRCH (No such process)",
	       INT_MAX);
}

/* The child has already ended, so that no line of its own comes between. */
static void reaping(pid_t child, uid_t uid)
{
	siginfo_t info;

	syscall(SYS_waitid, P_PID, child, &info, WEXITED, NULL);
	expect("waitid(which: PID, upid: %d, infop: { .si_signo: CHLD, .si_code: EXITED, .si_pid: %d, .si_uid: %u, .si_status: 7, ... }, options: EXITED) = 0",
	       child, child, uid);
}

static void others(pid_t pid)
{
	static int word;
	unsigned long long signals = 1 << (SIGUSR1 - 1) | 1 << (SIGPIPE - 1);

	syscall(SYS_rt_sigprocmask, SIG_BLOCK, &signals, NULL, 8);
	expect("rt_sigprocmask(how: BLOCK, nset: [USR1 PIPE], sigsetsize: 8) = 0");
	syscall(SYS_kill, pid, SIGUSR1);
	expect("kill(pid: %d, sig: USR1) = 0", pid);
	syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &(struct timespec){ 0, 1000 }, 5, 6);
	expect("futex(uaddr: %p, op: WAIT|PRIVATE_FLAG, val: 0, utime: { .tv_sec: 0, .tv_nsec: 1000 }) = -1 ETIMEDOUT (Connection timed out)",
	       (void *)&word);
	syscall(SYS_prctl, PR_SET_NAME, "renamed", 0L, 0L, 0L);
	expect("prctl(option: SET_NAME, arg2: \"renamed\") = 0");
	syscall(999, 1L, 2L, 3L, 4L, 5L, 0L);
	expect("syscall_999(arg0: 0x1, arg1: 0x2, arg2: 0x3, arg3: 0x4, arg4: 0x5, arg5: 0) = -1 ENOSYS (Function not implemented)");
}

int main(void)
{
	const char *untouched;
	pid_t pid = getpid(), child = fork();
	uid_t uid = getuid();

	if (!child)
		_exit(7);
	waitid(P_PID, child, &(siginfo_t){}, WEXITED | WNOWAIT);
	for (int fd = 3; fd < 100; fd++)
		close(fd);
	untouched = untouched_path();
	umask(0);
	if (!getcwd(here, sizeof(here)))
		return 1;

	getppid();
	paths(untouched);
	file_contents();
	pipes();
	internet_sockets();
	local_sockets();
	others(pid);
	task_structures(pid, uid);
	reaping(child, uid);
	getppid();
	return fputs(expected, stdout) < 0;
}
