/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Contention for locks.
 *
 * The kernel marks the start and the end of each wait for one of its locks with a tracepoint. events.c pairs
 * those of a recording, and live.c has a BPF program pair and add them up. Both fill a table, which table.c
 * filters, sorts and prints. user.c finds the waits for a program's own locks among its futex calls.
 */
#pragma once

#include "util/spans/handlers.h"
#include "util/spans/live.h"
#include "util/spans/lock/sums.h"
#include "util/spans/spans.h"

enum lock_grouping { BY_CALLER, BY_THREAD, BY_ADDRESS, BY_CGROUP, BY_NAME };

struct lock_config {
	bool is_report; /* it has the layout of perf lock report, and not that of contention */
	enum lock_grouping grouping;
	const char *sort_key;
	string_vec fields;
	u32 max_rows; /* 0 for all */
	const char *separator;
	bool omits_header, shows_stacks;
	u32 max_stack, stack_skip;
	string_vec types, locks, functions, cgroups; /* only these; each may be empty */
	bool blames_owner;
	u32 nr_map_entries;
};

void lock_config__exit(struct lock_config *config);

/* Checks the names of the fields and the types. */
struct error *lock_config__check(const struct lock_config *config) __must_check;

/* What the rows are sorted by, from the greatest down. */
enum span_measure lock_config__sort_measure(const struct lock_config *config);

/* Some waits that are alike. */
struct lock_waits {
	u64 address, cgroup;
	u32 flags, stack;
	s32 tid;
	const char *comm;
	struct span_sum sum;
};

struct lock_row {
	struct lock_waits waits; /* has the first one's fields, and the sum of all */
	char *name;
	u64 rank;
};

/* Set the first two, and leave the rest zero. */
struct lock_table {
	const struct lock_config *config;
	struct session *session;
	struct intmap rows;
	u64 nr_unpaired;
};

void lock_table__add(struct lock_table *table, const struct lock_waits *waits);
void lock_table__print(struct lock_table *table, struct outbuf *out);

/* For perf lock info: the rows' names, in the order of their threads or addresses. */
void lock_table__print_names(struct lock_table *table, struct outbuf *out);
void lock_table__exit(struct lock_table *table);

/* events.c: adds each wait of the tables' session to all of them. */
struct error *lock_tables__read(struct lock_table *tables, size_t nr) __must_check;

/* live.c: opens and follows the run, and makes its session the table's. */
struct error *lock_table__watch(struct lock_table *table, struct live_run *run,
				const struct session_config *session, struct log *log) __must_check;

/* user.c: the same for a program's own locks, which it then prints. */
struct error *user_locks__watch(const struct lock_config *config, struct live_run *run,
				const struct session_config *session, struct log *log, struct outbuf *out)
	__must_check;
