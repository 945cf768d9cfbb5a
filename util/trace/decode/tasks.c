// SPDX-License-Identifier: GPL-2.0
/* The structures of the calls on tasks and clocks. */
#include "util/trace/decode/decode.h"

#define CPU_SET_SIZE 128
#define UTS_FIELD_SIZE 65
#define TIME_NOW ((1 << 30) - 1)
#define TIME_OMIT ((1 << 30) - 2)

/* ---- Times ---- */

static void print_time(s64 seconds, const char *label, s64 fraction, struct outbuf *out)
{
	struct fields fields = { out };

	outbuf__signed(fields__add(&fields, "tv_sec"), seconds, 0);
	outbuf__signed(fields__add(&fields, label), fraction, 0);
	fields__end(&fields);
}

static void print_two_longs(const struct argument *arg, struct cursor *in, const char *label,
			    struct outbuf *out)
{
	s64 seconds = argument__read_long(arg, in);

	print_time(seconds, label, argument__read_long(arg, in), out);
}

void print_timespec(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);

	print_two_longs(arg, &in, "tv_nsec", out);
}

void print_timeval_item(const struct argument *arg, struct cursor *in, struct outbuf *out)
{
	print_two_longs(arg, in, "tv_usec", out);
}

static void print_timeval(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);

	print_timeval_item(arg, &in, out);
}

/* Of a 32-bit process, whose nanoseconds have padding above them. */
static void print_timespec64(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	s64 seconds = (s64)cursor__u64(&in);

	print_time(seconds, "tv_nsec", (s32)cursor__u32(&in), out);
}

static void print_timer(const struct argument *arg, const char *fraction, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	print_two_longs(arg, &in, fraction, fields__add(&fields, "it_interval"));
	print_two_longs(arg, &in, fraction, fields__add(&fields, "it_value"));
	fields__end(&fields);
}

static void print_itimerspec(const struct argument *arg, struct outbuf *out)
{
	print_timer(arg, "tv_nsec", out);
}

static void print_itimerval(const struct argument *arg, struct outbuf *out)
{
	print_timer(arg, "tv_usec", out);
}

static void print_timeval_pair(const struct argument *arg, struct outbuf *out)
{
	print_array(arg, 2, print_timeval_item, out);
}

static void print_file_time(const struct argument *arg, struct cursor *in, struct outbuf *out)
{
	s64 seconds = argument__read_long(arg, in), nsec = argument__read_long(arg, in);

	if (nsec == TIME_NOW || nsec == TIME_OMIT)
		print_constant(arg->call, "UTIME_", nsec == TIME_NOW ? "NOW" : "OMIT", out);
	else
		print_time(seconds, "tv_nsec", nsec, out);
}

static void print_file_times(const struct argument *arg, struct outbuf *out)
{
	print_array(arg, 2, print_file_time, out);
}

const struct arg_type arg_timespec = { print_timespec, READS(0), .words = 2 };
const struct arg_type arg_timespec_out = { print_timespec, FILLS(0), .words = 2 };
const struct arg_type arg_time_left = { print_timespec, .copy = { COPY_ONE, COPY_IF_INTERRUPTED },
					.words = 2 };
const struct arg_type arg_timespec64 = { print_timespec64, READS(2 * sizeof(u64)) };
const struct arg_type arg_timespec64_out = { print_timespec64, FILLS(2 * sizeof(u64)) };
const struct arg_type arg_timeval = { print_timeval, READS(0), .words = 2 };
const struct arg_type arg_timeval_out = { print_timeval, FILLS(0), .words = 2 };
const struct arg_type arg_itimerspec = { print_itimerspec, READS(0), .words = 4 };
const struct arg_type arg_itimerspec_out = { print_itimerspec, FILLS(0), .words = 4 };
const struct arg_type arg_itimerval = { print_itimerval, READS(0), .words = 4 };
const struct arg_type arg_itimerval_out = { print_itimerval, FILLS(0), .words = 4 };
const struct arg_type arg_timeval_pair = { print_timeval_pair, READS(0), .words = 4 };
const struct arg_type arg_file_times = { print_file_times, READS(0), .words = 4 };

/* ---- Processes ---- */

static void print_clone_args(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	print_names(arg->call, arg_clone_bits.names, cursor__u64(&in), fields__add(&fields, "flags"));
	cursor__skip(&in, 3 * sizeof(u64));
	print_names(arg->call, arg_signal.names, cursor__u64(&in), fields__add(&fields, "exit_signal"));
	print_address(cursor__u64(&in), fields__add(&fields, "stack"));
	outbuf__unsigned(fields__add(&fields, "stack_size"), cursor__u64(&in), 0);
	outbuf__puts(out, ", ... }");
}

static void print_rlimit(const struct argument *arg, struct outbuf *out)
{
	static const char *const labels[] = { "rlim_cur", "rlim_max" };
	struct cursor in = argument__memory(arg);
	bool is_narrow = cursor__left(&in) < 2 * sizeof(u64);
	struct fields fields = { out };

	array__for_each(label, labels) {
		u64 limit = is_narrow ? cursor__u32(&in) : cursor__u64(&in);

		if (limit == (is_narrow ? UINT32_MAX : UINT64_MAX))
			print_constant(arg->call, "RLIM_", "INFINITY", fields__add(&fields, *label));
		else
			outbuf__unsigned(fields__add(&fields, *label), limit, 0);
	}
	fields__end(&fields);
}

static void print_rusage(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	print_timeval_item(arg, &in, fields__add(&fields, "ru_utime"));
	print_timeval_item(arg, &in, fields__add(&fields, "ru_stime"));
	outbuf__unsigned(fields__add(&fields, "ru_maxrss"), argument__read_word(arg, &in), 0);
	outbuf__puts(out, ", ... }");
}

/* wait4 fills it in only if it returns a child. */
static void print_child_rusage(const struct argument *arg, struct outbuf *out)
{
	if (arg->call->result)
		print_rusage(arg, out);
	else
		print_address(arg->value, out);
}

/* Its size comes before it, unless the call returns how much of it was filled. */
static void print_cpu_set(const struct argument *arg, struct outbuf *out)
{
	u32 size = arg->type == &arg_cpu_set_out ? (u64)arg->call->result : argument__neighbour(arg, -1);

	print_members(argument__memory(arg), 8 * min(size, CPU_SET_SIZE), out);
	outbuf__puts(out, size > CPU_SET_SIZE ? "..." : "");
}

static void print_utsname(const struct argument *arg, struct outbuf *out)
{
	static const char *const labels[] = { "sysname", "nodename", "release" };
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	array__for_each(label, labels)
		print_text(cursor__slice(&in, UTS_FIELD_SIZE), fields__add(&fields, *label));
	outbuf__puts(out, ", ... }");
}

const struct arg_type arg_clone_args = { print_clone_args, READS(7 * sizeof(u64)) };
const struct arg_type arg_rlimit_in = { print_rlimit, READS(0), .words = 2 };
const struct arg_type arg_rlimit_out = { print_rlimit, FILLS(0), .words = 2 };
const struct arg_type arg_rlimit64_in = { print_rlimit, READS(2 * sizeof(u64)) };
const struct arg_type arg_rlimit64_out = { print_rlimit, FILLS(2 * sizeof(u64)) };
const struct arg_type arg_rusage = { print_rusage, FILLS(0), .words = 5 };
const struct arg_type arg_child_rusage = { print_child_rusage, FILLS(0), .words = 5 };
const struct arg_type arg_cpu_set = { print_cpu_set, READS(CPU_SET_SIZE) };
const struct arg_type arg_cpu_set_out = { print_cpu_set, FILLS(CPU_SET_SIZE) };
const struct arg_type arg_sched_param = { print_int_in_memory, READS(sizeof(u32)) };
const struct arg_type arg_utsname = { print_utsname, FILLS(3 * UTS_FIELD_SIZE) };
