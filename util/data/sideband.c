// SPDX-License-Identifier: GPL-2.0
#include "util/data/sideband.h"

#include <sys/mman.h>

#include "lib/text.h"

#define BUILD_ID_PADDING 3

static void record__end_with_id(struct outbuf *out, size_t start, const struct sample *id)
{
	sample__put_id(id, out);
	record__end(out, start);
}

static void mmap_record__parse_identity(struct mmap_record *mmap, struct cursor *in, u16 misc)
{
	if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		u8 size = cursor__u8(in), bytes[BUILD_ID_MAX_SIZE];

		cursor__skip(in, BUILD_ID_PADDING);
		cursor__copy(in, bytes, sizeof(bytes));
		mmap->build_id = build_id__from(bytes, size);
	} else {
		mmap->inode.major = cursor__u32(in);
		mmap->inode.minor = cursor__u32(in);
		mmap->inode.inode = cursor__u64(in);
		mmap->inode.generation = cursor__u64(in);
	}
}

struct error *mmap_record__parse(struct mmap_record *mmap, const struct record *rec)
{
	struct cursor in = record__body(rec);

	*mmap = (struct mmap_record){ .cpumode = record__cpumode(rec) };
	mmap->pid = (s32)cursor__u32(&in);
	mmap->tid = (s32)cursor__u32(&in);
	mmap->start = cursor__u64(&in);
	mmap->len = cursor__u64(&in);
	mmap->pgoff = cursor__u64(&in);
	if (rec->type == PERF_RECORD_MMAP2) {
		mmap_record__parse_identity(mmap, &in, rec->misc);
		mmap->prot = cursor__u32(&in);
		mmap->flags = cursor__u32(&in);
	} else {
		mmap->prot = rec->misc & PERF_RECORD_MISC_MMAP_DATA ? 0 : PROT_EXEC;
	}
	mmap->path = cursor__cstr(&in);
	return record__check(rec, &in);
}

void mmap_record__put(const struct mmap_record *mmap, const struct sample *id, struct outbuf *out)
{
	bool is_data = mmap->cpumode == PERF_RECORD_MISC_USER && !(mmap->prot & PROT_EXEC);
	u16 misc = mmap->cpumode | (mmap->build_id.size ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0) |
		   (is_data ? PERF_RECORD_MISC_MMAP_DATA : 0);
	size_t start = record__begin(out, PERF_RECORD_MMAP2, misc);

	outbuf__put_u32(out, mmap->pid);
	outbuf__put_u32(out, mmap->tid);
	outbuf__put_u64(out, mmap->start);
	outbuf__put_u64(out, mmap->len);
	outbuf__put_u64(out, mmap->pgoff);
	if (mmap->build_id.size) {
		outbuf__putc(out, (char)mmap->build_id.size);
		outbuf__repeat(out, 0, BUILD_ID_PADDING);
		outbuf__write(out, mmap->build_id.bytes, BUILD_ID_MAX_SIZE);
	} else {
		outbuf__write(out, &mmap->inode, sizeof(mmap->inode));
	}
	outbuf__put_u32(out, mmap->prot);
	outbuf__put_u32(out, mmap->flags);
	record__put_string(out, mmap->path, sizeof(u64));
	record__end_with_id(out, start, id);
}

struct error *comm_record__parse(struct comm_record *comm, const struct record *rec)
{
	struct cursor in = record__body(rec);

	comm->pid = (s32)cursor__u32(&in);
	comm->tid = (s32)cursor__u32(&in);
	comm->comm = cursor__cstr(&in);
	comm->exec = rec->misc & PERF_RECORD_MISC_COMM_EXEC;
	return record__check(rec, &in);
}

void comm_record__put(const struct comm_record *comm, const struct sample *id, struct outbuf *out)
{
	size_t start = record__begin(out, PERF_RECORD_COMM, comm->exec ? PERF_RECORD_MISC_COMM_EXEC : 0);

	outbuf__put_u32(out, comm->pid);
	outbuf__put_u32(out, comm->tid);
	record__put_string(out, comm->comm, sizeof(u64));
	record__end_with_id(out, start, id);
}

struct error *task_record__parse(struct task_record *task, const struct record *rec)
{
	struct cursor in = record__body(rec);

	task->pid = (s32)cursor__u32(&in);
	task->ppid = (s32)cursor__u32(&in);
	task->tid = (s32)cursor__u32(&in);
	task->ptid = (s32)cursor__u32(&in);
	task->time = cursor__u64(&in);
	task->already_running = rec->misc & PERF_RECORD_MISC_FORK_EXEC;
	return record__check(rec, &in);
}

void task_record__put(const struct task_record *task, u32 type, const struct sample *id, struct outbuf *out)
{
	size_t start = record__begin(out, type, task->already_running ? PERF_RECORD_MISC_FORK_EXEC : 0);

	outbuf__put_u32(out, task->pid);
	outbuf__put_u32(out, task->ppid);
	outbuf__put_u32(out, task->tid);
	outbuf__put_u32(out, task->ptid);
	outbuf__put_u64(out, task->time);
	record__end_with_id(out, start, id);
}

struct error *lost_record__parse(struct lost_record *lost, const struct record *rec)
{
	struct cursor in = record__body(rec);

	lost->id = rec->type == PERF_RECORD_LOST ? cursor__u64(&in) : 0;
	lost->nr = cursor__u64(&in);
	return record__check(rec, &in);
}

void lost_record__put(const struct lost_record *lost, u32 type, const struct sample *id, struct outbuf *out)
{
	size_t start = record__begin(out, type, 0);

	if (type == PERF_RECORD_LOST)
		outbuf__put_u64(out, lost->id);
	outbuf__put_u64(out, lost->nr);
	record__end_with_id(out, start, id);
}

struct error *switch_record__parse(struct switch_record *change, const struct record *rec)
{
	struct cursor in = record__body(rec);
	bool names_other = rec->type == PERF_RECORD_SWITCH_CPU_WIDE;

	change->out = rec->misc & PERF_RECORD_MISC_SWITCH_OUT;
	change->preempted = rec->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
	change->other_pid = names_other ? (s32)cursor__u32(&in) : -1;
	change->other_tid = names_other ? (s32)cursor__u32(&in) : -1;
	return record__check(rec, &in);
}

struct error *ksymbol_record__parse(struct ksymbol_record *ksymbol, const struct record *rec)
{
	struct cursor in = record__body(rec);

	ksymbol->start = cursor__u64(&in);
	ksymbol->len = cursor__u32(&in);
	ksymbol->kind = cursor__u16(&in);
	ksymbol->flags = cursor__u16(&in);
	ksymbol->name = cursor__cstr(&in);
	return record__check(rec, &in);
}

void ksymbol_record__put(const struct ksymbol_record *ksymbol, const struct sample *id, struct outbuf *out)
{
	size_t start = record__begin(out, PERF_RECORD_KSYMBOL, 0);

	outbuf__put_u64(out, ksymbol->start);
	outbuf__put_u32(out, ksymbol->len);
	outbuf__put_u16(out, ksymbol->kind);
	outbuf__put_u16(out, ksymbol->flags);
	record__put_string(out, ksymbol->name, sizeof(u64));
	record__end_with_id(out, start, id);
}

struct error *cgroup_record__parse(struct cgroup_record *cgroup, const struct record *rec)
{
	struct cursor in = record__body(rec);

	cgroup->id = cursor__u64(&in);
	cgroup->path = cursor__cstr(&in);
	return record__check(rec, &in);
}

struct error *deferred_record__parse(struct deferred_record *deferred, const struct record *rec)
{
	struct cursor in = record__body(rec);
	u64 nr;

	deferred->cookie = cursor__u64(&in);
	nr = cursor__u64(&in);
	deferred->callchain = (struct sample_words){ cursor__array(&in, nr, sizeof(u64)), nr };
	return record__check(rec, &in);
}

struct error *side_band__explain_loss(u64 nr)
{
	if (!nr)
		return NULL;
	return error__hint(
		error__new("lost %" PRIu64
			   " record%s of tasks and mappings, so names may be missing or wrong from then on",
			   nr, text__plural(nr)),
		"Processes that outlived the loss were read again from /proc. Larger rings (-m) avoid it; a lower rate does not.");
}
