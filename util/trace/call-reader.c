// SPDX-License-Identifier: GPL-2.0
#include "util/trace/call-reader.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/uio.h>

#include "lib/file.h"
#include "util/event/task-status.h"
#include "util/trace/notes.h"
#include "util/trace/socket-names.h"

#define COPIER_FUNCTION static
#include "util/trace/copier.h"

/* No page is smaller, so a block can be read whole or not at all. */
#define BLOCK_SIZE 4096
#define NR_BLOCKS 8

/* What leaves room in a record for the largest report. */
#define MAX_DUMP_SIZE (32 * KB)

struct call_reader {
	const struct trace_source *source;
	struct thread_id thread;

	/* The report: */
	struct call_report report;
	const void *raw;
	size_t raw_size;
	u32 side; /* 0 or PIECE_OF_EXIT */
	struct task_note note;

	/* The copier reads word by word, so each block that it touches is kept until the next report. */
	u64 block_addresses[NR_BLOCKS];
	u8 blocks[NR_BLOCKS][BLOCK_SIZE];

	struct chunk_report chunk;
	u8 stack[MAX_DUMP_SIZE];
};

struct call_reader *call_reader__new(const struct trace_source *source)
{
	struct call_reader *reader = xnew(struct call_reader);

	reader->source = source;
	return reader;
}

void call_reader__delete(struct call_reader *reader)
{
	free(reader);
}

/* ---- Memory ---- */

/* Returns how much there was before a hole. */
static size_t task__read(pid_t tid, void *to, size_t size, u64 address)
{
	struct iovec ours = { to, size }, theirs = { (void *)(uintptr_t)address, size };

	return max(process_vm_readv(tid, &ours, 1, &theirs, 1, 0), 0);
}

char *task__read_path(pid_t tid, u64 address)
{
	char path[PATH_MAX];
	size_t size = task__read(tid, path, sizeof(path), address);

	return memchr(path, 0, size) ? xstrdup(path) : NULL;
}

/* The bytes from an address to the end of its block; none if it cannot be read. */
static struct cursor call_reader__bytes_at(struct call_reader *reader, u64 address)
{
	u64 start = ALIGN_DOWN(address, BLOCK_SIZE), slot = start / BLOCK_SIZE % NR_BLOCKS;

	if (reader->block_addresses[slot] != start)
		reader->block_addresses[slot] =
			task__read(reader->thread.tid, reader->blocks[slot], BLOCK_SIZE, start) ? start : 0;
	return cursor__over(reader->blocks[slot] + (address - start),
			    reader->block_addresses[slot] ? start + BLOCK_SIZE - address : 0);
}

/* Returns the size of what was copied, or -EFAULT. */
static long call_reader__copy(struct call_reader *reader, u8 *to, u32 size, u64 address, bool is_string)
{
	for (u32 done = 0; done < size;) {
		struct cursor bytes = call_reader__bytes_at(reader, address + done);
		size_t len = min(cursor__left(&bytes), size - done);
		const u8 *nul = is_string ? memchr(bytes.next, 0, len) : NULL;

		if (!len)
			return -EFAULT;
		len = nul ? (size_t)(nul + 1 - bytes.next) : len;
		memcpy(to + done, bytes.next, len);
		done += len;
		if (nul)
			return done;
	}
	return size;
}

static __always_inline long read_user(struct call_report *report, void *to, __u32 size, __u64 address)
{
	return min(
		call_reader__copy(container_of(report, struct call_reader, report), to, size, address, false),
		0);
}

static __always_inline long read_user_string(struct call_report *report, void *to, __u32 size, __u64 address)
{
	return call_reader__copy(container_of(report, struct call_reader, report), to, size, address, true);
}

/* ---- Reports ---- */

static struct call_plan call_reader__copy_args(struct call_reader *reader, const struct remote_call *call,
					       u8 occasion, u64 room)
{
	const struct syscall_table *table = &reader->source->syscalls.tables[call->caller & CALLER_COMPAT];
	struct call_plan plan = syscall__plan(syscall_table__at(table, call->number), table->abi,
					      &reader->source->config->copies);

	reader->thread = call->thread;
	memset(reader->block_addresses, 0, sizeof(reader->block_addresses));
	begin_copies(&reader->report, (const __u64 *)call->args, call->caller & CALLER_COMPAT);
	copy_arguments(&reader->report, &plan, occasion, room, 0);
	return plan;
}

static void call_reader__end_report(struct call_reader *reader, const struct remote_call *call,
				    struct report_head *head, u32 side)
{
	struct call_report *report = &reader->report;

	*head = (struct report_head){ .pid = call->thread.tid, .number = call->number };
	report->header = (struct copies_header){ COPIES_MAGIC, call->caller, report->size };
	reader->raw = &head->type;
	reader->raw_size = report->copies + report->size - (const u8 *)reader->raw;
	reader->side = side;
}

struct cursor call_reader__copy_entry(struct call_reader *reader, const struct remote_call *call)
{
	call_reader__copy_args(reader, call, COPY_AT_ENTRY, UINT64_MAX);
	memcpy(reader->report.enter.args, call->args, sizeof(call->args));
	call_reader__end_report(reader, call, &reader->report.enter.head, 0);
	return cursor__over(reader->report.copies, reader->report.size);
}

void call_reader__copy_exit(struct call_reader *reader, const struct remote_call *call, s64 result)
{
	bool has_happened = !(call->caller & CALLER_INJECTED);
	struct call_plan plan =
		call_reader__copy_args(reader, call, has_happened ? exit_occasion(result) : 0, result);
	s32 socket = socket_to_describe(&plan, call->args[0], result);
	struct socket_ends ends;

	if (socket >= 0 && socket_ends__read(&ends, call->thread.pid, socket))
		add_socket_ends(&reader->report, &ends);
	reader->report.exit.result = result;
	call_reader__end_report(reader, call, &reader->report.exit.head, PIECE_OF_EXIT);
}

void call_reader__copy_note(struct call_reader *reader, const struct task_note *note)
{
	reader->thread = (struct thread_id){ (pid_t)note->pid, (pid_t)note->tid };
	reader->report.nr_tails = 0;
	reader->note = *note;
	reader->raw = &reader->note;
	reader->raw_size = sizeof(*note);
}

void call_reader__allow_stacks(struct evsel *evsel, const struct call_graph *call_graph)
{
	if (call_graph->mode <= CALL_GRAPH_NONE || !arch__of_host())
		return;
	evsel->attr.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	evsel->attr.sample_regs_user = arch__of_host()->unwind_regs;
	evsel->attr.sample_stack_user = min(call_graph->stack_size ?: MAX_DUMP_SIZE, MAX_DUMP_SIZE);
}

void call_reader__put(struct call_reader *reader, struct evsel *evsel, u64 time,
		      const struct registers *registers, struct outbuf *out)
{
	struct sample sample = { .cpumode = PERF_RECORD_MISC_USER,
				 .pid = reader->thread.pid,
				 .tid = reader->thread.tid,
				 .cpu = -1,
				 .time = time };
	struct chunk_note *chunk = &reader->chunk.note;
	u64 values[MAX_REGISTERS];

	for (int i = 0; i < MAX_CHUNKS && fill_chunk(&reader->report, &reader->chunk, reader->side); i++)
		evsel__put_raw_sample(reader->source->notes, &sample, chunk, sizeof(*chunk) + chunk->size,
				      out);
	if (registers && evsel__has_user_stack(evsel)) {
		sample.ip = registers->pc;
		sample.user_regs = registers__sample(registers, evsel->attr.sample_regs_user, values);
		sample.user_stack.data = reader->stack;
		sample.user_stack.size = task__read(reader->thread.tid, reader->stack,
						    evsel->attr.sample_stack_user, registers->sp);
	}
	evsel__put_raw_sample(evsel, &sample, reader->raw, reader->raw_size, out);
}

/* ---- What /proc tells ---- */

static bool runs_narrow_program(pid_t tid)
{
	char *path __free = xasprintf("/proc/%d/exe", tid);
	int fd __close = open(path, O_RDONLY | O_CLOEXEC);
	u8 class = 0;

	return sizeof(long) == sizeof(u64) && file__read_at(fd, &class, 1, EI_CLASS) == 1 &&
	       class == ELFCLASS32;
}

/* The file has the number, the arguments and the two registers; or "running", or -1 outside a call. */
bool remote_call__find_blocked(struct remote_call *call, struct thread_id thread, struct registers *registers)
{
	char *text __free = file__read_text("/proc/%d/task/%d/syscall", thread.pid, thread.tid), *next = text;

	if (!text || *text < '0' || *text > '9')
		return false;
	*call = (struct remote_call){ thread, .number = strtoll(next, &next, 10) };
	*registers = (struct registers){ .is_narrow = runs_narrow_program(thread.tid) };
	call->caller = (registers->is_narrow ? CALLER_COMPAT : 0) |
		       (task__is_in_nested_namespace(thread.tid) ? CALLER_NESTED : 0);
	array__for_each(arg, call->args)
		*arg = strtoull(next, &next, 16);
	registers->sp = strtoull(next, &next, 16);
	registers->pc = strtoull(next, &next, 16);
	return registers->pc; /* the kernel's own workers, such as io_uring's, have none */
}
