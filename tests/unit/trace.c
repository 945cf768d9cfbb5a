// SPDX-License-Identifier: GPL-2.0
/* The tables and decoders of perf trace, on calls that are made up. */
#include "tests/fuzz/fuzz.h"
#include "tests/test.h"
#include "util/trace/decode/decode.h"
#include "util/trace/descriptors.h"
#include "util/trace/effects.h"
#include "util/trace/selection.h"
#include "util/trace/socket-names.h"
#include "util/trace/syscall-rows.h"

struct made_call {
	struct syscalls syscalls;
	struct call_style style;
	struct call call;
	struct outbuf pieces, text;
};

static void made_call__exit(struct made_call *made)
{
	syscalls__exit(&made->syscalls);
	outbuf__exit(&made->pieces);
	outbuf__exit(&made->text);
}

static void made_call__begin(struct made_call *made, const struct arch *arch, s64 number)
{
	const struct syscall_table *table = &made->syscalls.tables[false];

	if (!table->abi || table->abi->arch != arch) {
		syscalls__exit(&made->syscalls);
		syscalls__init(&made->syscalls, arch);
	}
	made->pieces.len = 0;
	made->style.string_limit = DEFAULT_STRING_LIMIT;
	call__init(&made->call, table, number, &made->style);
	made->call.has_result = true;
}

static void made_call__copy(struct made_call *made, u8 arg, u8 kind, const void *data, u16 size)
{
	outbuf__write(&made->pieces, &(struct piece_header){ arg, kind, size }, sizeof(struct piece_header));
	outbuf__write(&made->pieces, data, size);
	made->call.at_exit = cursor__over(made->pieces.data, made->pieces.len);
}

static const char *made_call__text(struct made_call *made)
{
	made->text.len = 0;
	call__print_name(&made->call, &made->text);
	outbuf__putc(&made->text, '(');
	call__print_args(&made->call, &made->text);
	outbuf__puts(&made->text, ") = ");
	call__print_result(&made->call, &made->text);
	return outbuf__str(&made->text);
}

static void check_sorted(const struct syscall_rows *rows)
{
	for (size_t i = 1; i < rows->nr; i++)
		CHECK(strcmp(rows->at[i - 1].name, rows->at[i].name) < 0);
}

TEST(trace_rows, "trace: every call that a 64-bit kernel implements has a row")
{
	static const char never_implemented[] =
		" afs_syscall epoll_ctl_old epoll_wait_old getpmsg putpmsg security tuxcall vserver ";
	const struct syscall_abi *abis[] = { &syscall_abi_x86_64, &syscall_abi_arm64 };

	check_sorted(&common_syscall_rows);
	check_sorted(&i386_syscall_rows);
	array__for_each(abi, abis) {
		for (u32 number = 0; number < (*abi)->nr_names; number++) {
			const char *name = (*abi)->names[number];

			if (name && !*syscall_row__find(name, (*abi)->arch)->name)
				CHECK_STR(strstr(never_implemented, name) ? name : "a call with a row", name);
		}
		CHECK((*abi)->nr_names < MAX_SYSCALL_NUMBER);
	}
}

TEST(trace_architectures, "trace: numbers, flags and layouts follow the recording's architecture")
{
	struct made_call made __cleanup(made_call__exit) = {};
	u32 stat[14] = { [4] = 040755, [6] = 0100600, [11] = 11, [12] = 12 };

	made_call__begin(&made, &arch_arm64, 56);
	made.call.args[2] = 0x4000;
	CHECK_STR(made_call__text(&made), "openat(dfd: 0, flags: RDONLY|DIRECTORY) = 0");
	made_call__begin(&made, &arch_x86_64, 257);
	made.call.args[2] = 0x4000;
	CHECK_STR(made_call__text(&made), "openat(dfd: 0, flags: RDONLY|DIRECT) = 0");

	made_call__begin(&made, &arch_arm64, 80);
	made.call.args[1] = 0x1000;
	made_call__copy(&made, 1, PIECE_MAIN, stat, sizeof(stat));
	CHECK_STR(made_call__text(&made),
		  "fstat(fd: 0, statbuf: { .st_mode: IFDIR|0755, .st_size: 12, ... }) = 0");
	made_call__begin(&made, &arch_x86_64, 5);
	made.call.args[1] = 0x1000;
	made_call__copy(&made, 1, PIECE_MAIN, stat, sizeof(stat));
	CHECK_STR(made_call__text(&made),
		  "fstat(fd: 0, statbuf: { .st_mode: IFREG|0600, .st_size: 12, ... }) = 0");

	made_call__begin(&made, &arch_arm64, 220);
	made.call.args[0] = 0x100 | 17;
	made.call.args[3] = 0x70;
	CHECK_STR(made_call__text(&made), "clone(clone_flags: VM|CHLD, tls: 0x70) = 0");
	made_call__begin(&made, &arch_i386, 180);
	made.call.args[4] = 1;
	made.call.result = -512;
	CHECK_STR(
		made_call__text(&made),
		"pread64(fd: 0, count: 0, pos: 4294967296) = ? ERESTARTSYS (Interrupted, may be restarted)");
}

TEST(trace_ignored_args, "trace: what a call does not look at is left out")
{
	struct made_call made __cleanup(made_call__exit) = {};

	made_call__begin(&made, &arch_x86_64, 321);
	memcpy(made.call.args, (u64[]){ 5, 0x1000, 64, 0xbad, 0xbad }, 5 * sizeof(u64));
	CHECK_STR(made_call__text(&made), "bpf(cmd: PROG_LOAD, uattr: 0x1000, size: 64) = 0");
	made_call__begin(&made, &arch_x86_64, 157);
	memcpy(made.call.args, (u64[]){ 23, 7, 0xbad, 0xbad, 0xbad }, 5 * sizeof(u64));
	CHECK_STR(made_call__text(&made), "prctl(option: CAPBSET_READ, arg2: 7) = 0");
	made_call__begin(&made, &arch_x86_64, 25);
	memcpy(made.call.args, (u64[]){ 0x1000, 1, 2, 1, 0x2000 }, 5 * sizeof(u64));
	CHECK_STR(made_call__text(&made), "mremap(addr: 0x1000, old_len: 1, new_len: 2, flags: MAYMOVE) = 0");
	made.call.args[3] = 3;
	CHECK_STR(made_call__text(&made),
		  "mremap(addr: 0x1000, old_len: 1, new_len: 2, flags: MAYMOVE|FIXED, new_addr: 0x2000) = 0");
}

TEST(trace_styles, "trace: zeros, prefixes and the names of arguments can be shown or not")
{
	struct made_call made __cleanup(made_call__exit) = {};

	made_call__begin(&made, &arch_x86_64, 61);
	made.call.args[2] = 0x40000001;
	CHECK_STR(made_call__text(&made), "wait4(upid: 0, options: NOHANG|ALL) = 0");
	made.style.shows_zeros = made.style.shows_prefixes = true;
	CHECK_STR(made_call__text(&made),
		  "wait4(upid: 0, stat_addr: NULL, options: WNOHANG|__WALL, ru: NULL) = 0");
	made.style = (struct call_style){ .names = TRISTATE_OFF };
	CHECK_STR(made_call__text(&made), "wait4(0, NULL, NOHANG|ALL, NULL) = 0");
}

static u64 random_word(void)
{
	return test__random(2) ? test__random(64) : test__random(UINT64_MAX) >> test__random(64);
}

static void made_call__scramble(struct made_call *made)
{
	u8 bytes[200];

	array__for_each(arg, made->call.args)
		*arg = random_word();
	made->style.names = test__random(4) ? TRISTATE_ON : TRISTATE_OFF;
	made->style.shows_prefixes = !test__random(4);
	made->style.shows_zeros = !test__random(4);
	made->call.result = (s64)random_word() - 8;
	for (u8 arg = 0; arg < SYSCALL_MAX_ARGS; arg++) {
		for (u64 nr = test__random(4); nr--;) {
			array__for_each(byte, bytes)
				*byte = random_word();
			made_call__copy(made, arg, test__random(2) * test__random(6), bytes,
					test__random(sizeof(bytes)));
		}
	}
	made->call.at_exit.end -= min(test__random(3), cursor__left(&made->call.at_exit));
	if (test__random(2))
		swap(made->call.at_entry, made->call.at_exit);
}

TEST(trace_random_calls, "trace: any arguments and copies make one line of printable text")
{
	struct descriptors *descriptors __cleanup(descriptors__putp) = descriptors__new();
	struct made_call made __cleanup(made_call__exit) = {};

	for (const struct syscall_abi *const *abi = syscall_abis; *abi; abi++) {
		for (u32 i = 0; i < 10 * ((*abi)->nr_names + 2); i++) {
			made_call__begin(&made, (*abi)->arch, (s64)(i / 10) - 1);
			made_call__scramble(&made);
			made.call.descriptors = descriptors;
			call__begin_effect(&made.call, descriptors);
			for (const char *next = made_call__text(&made); *next; next++)
				CHECK(*next >= ' ' && *next <= '~');
			call__apply_effect(&made.call, &descriptors);
			free(made.call.closed);
		}
	}
}

TEST(trace_exec_closes, "trace: an exec closes the descriptors that are marked, and keeps the directory")
{
	struct descriptors *descriptors __cleanup(descriptors__putp) = descriptors__new();

	descriptors__set(descriptors, CWD_FD, "/here", false);
	for (s32 fd = 0; fd < 6; fd++)
		descriptors__set(descriptors, fd, "/file", fd == 1);
	descriptors__close_range(descriptors, 4, UINT32_MAX, CLOSE_ON_EXEC);
	descriptors__close_range(descriptors, 2, 2, CLOSE_NOW);
	CHECK(descriptors__name(descriptors, 5));
	descriptors__close_range(descriptors, 0, UINT32_MAX, CLOSE_MARKED);
	for (s32 fd = 0; fd < 6; fd++)
		CHECK_EQ(descriptors__name(descriptors, fd) != NULL, fd == 0 || fd == 3);
	CHECK_STR(descriptors__name(descriptors, CWD_FD), "/here");
}

static void check_selected(const char *expression, const char *expected)
{
	struct selection selection __cleanup(selection__exit) = {};
	struct syscalls syscalls __cleanup(syscalls__exit) = {};
	struct evlist events __cleanup(evlist__exit) = {};
	struct outbuf shown __outbuf = {};

	CHECK_OK(selection__parse(&selection, expression, &events));
	syscalls__init(&syscalls, &arch_x86_64);
	selection__apply(&selection, &syscalls);
	vec__for_each(call, &syscalls.tables[false].calls) {
		if (call->is_shown)
			outbuf__printf(&shown, "%s ", call->name);
	}
	CHECK_STR(outbuf__str(&shown), expected);
}

TEST(trace_classes, "trace: globs, classes and negation select calls")
{
	check_selected("trace=%%stat", "stat fstat lstat newfstatat statx ");
	check_selected("%%statfs, open?t,*at2",
		       "ustat statfs fstatfs openat renameat2 openat2 faccessat2 fchmodat2 ");
	check_selected("%process,!*kill*,*sig*,clone*",
		       "fork vfork execve exit wait4 exit_group waitid execveat ");
	check_selected("page-faults/period=10,nr=2/", "");
}

static const char tcp6_table[] =
	"heading\n"
	" 0: 00000000000000000000000000000000:0050 00000000000000000000000000000000:0000 0A 0:0 0:0 0 0 0 7\n"
	" 1: 00000000000000000000000001000000:0050 00000000000000000000000001000000:9CB0 01 0:0 0:0 0 0 0 8\n";
static const char local_table[] = "heading\n0: 2 0 0 0001 01     9 /run/a b\n0: 2 0 0 0001 03 10\n";

TEST(trace_socket_tables, "trace: the tables of /proc/net name sockets")
{
	struct socket_names names __cleanup(socket_names__exit) = {};
	char *tcp6 __free = xstrdup(tcp6_table), *local __free = xstrdup(local_table);

	socket_names__parse(&names, tcp6, FAMILY_INET6, PROTOCOL_TCP);
	socket_names__parse(&names, local, FAMILY_LOCAL, 0);
	CHECK_STR(intmap__find(&names.by_inode, 7), "socket:[TCP at [::]:80]");
	CHECK_STR(intmap__find(&names.by_inode, 8), "socket:[TCP from [::1]:40112 at [::1]:80]");
	CHECK_STR(intmap__find(&names.by_inode, 9), "socket:[LOCAL at /run/a b]");
	CHECK(!intmap__find(&names.by_inode, 10));
}

TEST(trace_damaged_texts, "trace: damaged options and tables of sockets are read without a crash")
{
	static const char *const texts[] = { "read:error=EIO:signal=TERM:when=2..10+2", "cs/nr=2/,!%net",
					     "!SEGV,34", tcp6_table, local_table };
	static const char marks[] = ":=,.+!/0 \n";

	array__for_each(text, texts) {
		for (int i = 0; i < 8; i++) {
			char *damaged __free = xstrdup(*text);
			size_t len = strlen(damaged);

			fuzz_target__feed(fuzz_target__find("trace-texts"), damaged, test__random(len));
			damaged[test__random(len)] = marks[test__random(strlen(marks))];
			fuzz_target__feed(fuzz_target__find("trace-texts"), damaged, len);
		}
	}
}
