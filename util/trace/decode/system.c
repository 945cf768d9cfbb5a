// SPDX-License-Identifier: GPL-2.0
/* Capabilities, groups, the machine's load and memory, and io_uring's parameters. */
#include "util/trace/decode/decode.h"

#define CAPABILITIES_VERSION_1 0x19980330 /* its sets have 32 bits */
#define NR_CAPABILITY_SETS 3
#define LOAD_SCALE 65536.0

/* clang-format off */
static const struct name capabilities[] = { PREFIX(CAP_),
	FLAG(CHOWN, BIT(0)), FLAG(DAC_OVERRIDE, BIT(1)), FLAG(DAC_READ_SEARCH, BIT(2)),
	FLAG(FOWNER, BIT(3)), FLAG(FSETID, BIT(4)), FLAG(KILL, BIT(5)), FLAG(SETGID, BIT(6)),
	FLAG(SETUID, BIT(7)), FLAG(SETPCAP, BIT(8)), FLAG(LINUX_IMMUTABLE, BIT(9)),
	FLAG(NET_BIND_SERVICE, BIT(10)), FLAG(NET_BROADCAST, BIT(11)), FLAG(NET_ADMIN, BIT(12)),
	FLAG(NET_RAW, BIT(13)), FLAG(IPC_LOCK, BIT(14)), FLAG(IPC_OWNER, BIT(15)),
	FLAG(SYS_MODULE, BIT(16)), FLAG(SYS_RAWIO, BIT(17)), FLAG(SYS_CHROOT, BIT(18)),
	FLAG(SYS_PTRACE, BIT(19)), FLAG(SYS_PACCT, BIT(20)), FLAG(SYS_ADMIN, BIT(21)),
	FLAG(SYS_BOOT, BIT(22)), FLAG(SYS_NICE, BIT(23)), FLAG(SYS_RESOURCE, BIT(24)),
	FLAG(SYS_TIME, BIT(25)), FLAG(SYS_TTY_CONFIG, BIT(26)), FLAG(MKNOD, BIT(27)), FLAG(LEASE, BIT(28)),
	FLAG(AUDIT_WRITE, BIT(29)), FLAG(AUDIT_CONTROL, BIT(30)), FLAG(SETFCAP, BIT(31)),
	FLAG(MAC_OVERRIDE, BIT(32)), FLAG(MAC_ADMIN, BIT(33)), FLAG(SYSLOG, BIT(34)),
	FLAG(WAKE_ALARM, BIT(35)), FLAG(BLOCK_SUSPEND, BIT(36)), FLAG(AUDIT_READ, BIT(37)),
	FLAG(PERFMON, BIT(38)), FLAG(BPF, BIT(39)), FLAG(CHECKPOINT_RESTORE, BIT(40)), {},
};
/* clang-format on */

static void print_capability_header(const struct argument *arg, struct outbuf *out)
{
	const struct name *versions =
		NAMES(PREFIX(_LINUX_CAPABILITY_), VALUE(VERSION_1, CAPABILITIES_VERSION_1),
		      VALUE(VERSION_2, 0x20071026), VALUE(VERSION_3, 0x20080522));
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	print_names(arg->call, versions, cursor__u32(&in), fields__add(&fields, "version"));
	outbuf__signed(fields__add(&fields, "pid"), (s32)cursor__u32(&in), 0);
	fields__end(&fields);
}

/* The lower halves of the three sets come first, and then the upper ones. */
static void print_capabilities(const struct argument *arg, struct outbuf *out)
{
	static const char *const labels[NR_CAPABILITY_SETS] = { "effective", "permitted", "inheritable" };
	struct cursor header = call__memory(arg->call, 0), upper = argument__memory(arg);
	struct cursor lower = cursor__slice(&upper, NR_CAPABILITY_SETS * sizeof(u32));
	struct fields fields = { out };

	if (cursor__u32(&header) == CAPABILITIES_VERSION_1)
		cursor__fail(&upper);
	array__for_each(label, labels)
		print_names(arg->call, capabilities, cursor__u32(&lower) | (u64)cursor__u32(&upper) << 32,
			    fields__add(&fields, *label));
	fields__end(&fields);
}

/* The count comes before the list. getgroups() with no room only tells how many there are. */
static void print_groups(const struct argument *arg, struct outbuf *out)
{
	u64 count = (u32)argument__neighbour(arg, -1);

	print_array(arg, arg->is_late ? min(count, (u64)arg->call->result) : count, print_int_item, out);
}

static void print_sysinfo(const struct argument *arg, struct outbuf *out)
{
	static const char *const sizes[] = { "totalram",  "freeram",   "sharedram",
					     "bufferram", "totalswap", "freeswap" };
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	outbuf__signed(fields__add(&fields, "uptime"), argument__read_long(arg, &in), 0);
	fields__add(&fields, "loads");
	for (int i = 0; i < 3; i++)
		outbuf__printf(out, "%s%.2f", i ? ", " : "[",
			       (double)argument__read_word(arg, &in) / LOAD_SCALE);
	outbuf__putc(out, ']');
	array__for_each(label, sizes)
		outbuf__unsigned(fields__add(&fields, *label), argument__read_word(arg, &in), 0);
	outbuf__unsigned(fields__add(&fields, "procs"), (u16)argument__read_word(arg, &in), 0);
	cursor__skip(&in, 2 * (size_t)call__word_size(arg->call)); /* high memory */
	outbuf__unsigned(fields__add(&fields, "mem_unit"), cursor__u32(&in), 0);
	outbuf__puts(out, ", ... }");
}

static void print_io_uring_params(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	outbuf__unsigned(fields__add(&fields, "sq_entries"), cursor__u32(&in), 0);
	outbuf__unsigned(fields__add(&fields, "cq_entries"), cursor__u32(&in), 0);
	print_names(arg->call, arg_io_uring_setup_flags.names, cursor__u32(&in),
		    fields__add(&fields, "flags"));
	outbuf__unsigned(fields__add(&fields, "sq_thread_cpu"), cursor__u32(&in), 0);
	outbuf__unsigned(fields__add(&fields, "sq_thread_idle"), cursor__u32(&in), 0);
	print_names(arg->call, arg_io_uring_features.names, cursor__u32(&in),
		    fields__add(&fields, "features"));
	outbuf__puts(out, ", ... }");
}

const struct arg_type arg_capability_header = { print_capability_header, READS(2 * sizeof(u32)) };
const struct arg_type arg_capabilities = { print_capabilities, READS(NR_CAPABILITY_SETS * sizeof(u64)) };
const struct arg_type arg_capabilities_out = { print_capabilities, FILLS(NR_CAPABILITY_SETS * sizeof(u64)) };
const struct arg_type arg_groups = { print_groups, READS(MAX_ITEMS_SHOWN * sizeof(u32)) };
const struct arg_type arg_groups_out = { print_groups, FILLS(MAX_ITEMS_SHOWN * sizeof(u32)) };
const struct arg_type arg_sysinfo = { print_sysinfo, FILLS(sizeof(u32)), .words = 13 };
const struct arg_type arg_io_uring_params = {
	print_io_uring_params, .copy = { COPY_ONE, COPY_AT_ENTRY | COPY_AT_EXIT, 6 * sizeof(u32) }
};
