/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's records about tasks and mappings, parsed and built. Parsed strings point into the
 * record. Each __put() ends its record with the sample id in `id`.
 */
#pragma once

#include "util/data/build-id.h"
#include "util/data/sample.h"

struct inode_id {
	u32 major, minor;
	u64 inode, generation;
};

/* MMAP or MMAP2. The second has either an inode or a build id. */
struct mmap_record {
	s32 pid, tid;
	u8 cpumode;
	u64 start, len, pgoff;
	struct inode_id inode;
	struct build_id build_id;
	u32 prot, flags; /* for MMAP, only PROT_EXEC is known */
	const char *path;
};

struct error *mmap_record__parse(struct mmap_record *mmap, const struct record *rec) __must_check;
void mmap_record__put(const struct mmap_record *mmap, const struct sample *id, struct outbuf *out);

struct comm_record {
	s32 pid, tid;
	bool exec;
	const char *comm;
};

struct error *comm_record__parse(struct comm_record *comm, const struct record *rec) __must_check;
void comm_record__put(const struct comm_record *comm, const struct sample *id, struct outbuf *out);

/* FORK or EXIT. */
struct task_record {
	s32 pid, ppid, tid, ptid;
	u64 time;
	bool already_running; /* a synthesized fork: the task does not inherit its parent's mappings */
};

struct error *task_record__parse(struct task_record *task, const struct record *rec) __must_check;
void task_record__put(const struct task_record *task, u32 type, const struct sample *id, struct outbuf *out);

/* LOST, when a ring was full, or LOST_SAMPLES, whose event is that of its sample id. */
struct lost_record {
	u64 id;
	u64 nr;
};

struct error *lost_record__parse(struct lost_record *lost, const struct record *rec) __must_check;
void lost_record__put(const struct lost_record *lost, u32 type, const struct sample *id, struct outbuf *out);

/* SWITCH or SWITCH_CPU_WIDE. Only the second names the other task; in the first it is -1. */
struct switch_record {
	bool out, preempted;
	s32 other_pid, other_tid;
};

struct error *switch_record__parse(struct switch_record *change, const struct record *rec) __must_check;

/* Code that the kernel made or freed while running, such as a BPF program. */
struct ksymbol_record {
	u64 start;
	u32 len;
	u16 kind, flags;
	const char *name;
};

struct error *ksymbol_record__parse(struct ksymbol_record *ksymbol, const struct record *rec) __must_check;
void ksymbol_record__put(const struct ksymbol_record *ksymbol, const struct sample *id, struct outbuf *out);

struct cgroup_record {
	u64 id;
	const char *path;
};

struct error *cgroup_record__parse(struct cgroup_record *cgroup, const struct record *rec) __must_check;

/* The user part of the callchain of the earlier samples that carry the same cookie. */
struct deferred_record {
	u64 cookie;
	struct sample_words callchain;
};

struct error *deferred_record__parse(struct deferred_record *deferred, const struct record *rec) __must_check;

/* The warning for that many lost records of tasks and mappings; NULL for none. */
struct error *side_band__explain_loss(u64 nr) __must_check;
