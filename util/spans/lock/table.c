// SPDX-License-Identifier: GPL-2.0
/* The table of the kernel's contended locks. */
#include "lib/pattern.h"
#include "lib/text.h"
#include "util/spans/lock/locks.h"
#include "util/spans/stacks.h"

#define COUNT_WIDTH 10
#define TIME_WIDTH 12

static const struct lock_field {
	const char *name, *header;
	enum span_measure measure;
} lock_fields[] = {
	{ "acquired", "acquired", SPAN_COUNT },	  { "contended", "contended", SPAN_COUNT },
	{ "avg_wait", "avg wait", SPAN_AVERAGE }, { "wait_total", "total wait", SPAN_TOTAL },
	{ "wait_max", "max wait", SPAN_MAX },	  { "wait_min", "min wait", SPAN_MIN },
};

static const struct lock_type {
	u32 flags;
	const char *name, *family;
} lock_types[] = {
	{ 0, "semaphore", "semaphore" },
	{ LOCK_SPINS, "spinlock", "spinlock" },
	{ LOCK_SPINS | LOCK_READS, "rwlock:R", "rwlock" },
	{ LOCK_SPINS | LOCK_WRITES, "rwlock:W", "rwlock" },
	{ LOCK_READS, "rwsem:R", "rwsem" },
	{ LOCK_WRITES, "rwsem:W", "rwsem" },
	{ LOCK_REAL_TIME, "rt-mutex", "rtmutex" },
	{ LOCK_REAL_TIME | LOCK_READS, "rwlock-rt:R", "rwlock-rt" },
	{ LOCK_REAL_TIME | LOCK_WRITES, "rwlock-rt:W", "rwlock-rt" },
	{ LOCK_PER_CPU | LOCK_READS, "pcpu-sem:R", "pcpu-sem" },
	{ LOCK_PER_CPU | LOCK_WRITES, "pcpu-sem:W", "pcpu-sem" },
	{ LOCK_MUTEX, "mutex", "mutex" },
	{ LOCK_MUTEX | LOCK_SPINS, "mutex", "mutex" },
};

/* What lies between the tracepoint and the code that wanted the lock. */
static const char *const locking_functions[] = {
	"*contention_begin*",
	"bpf_*",
	"__bpf_*",
	"*queued_*_slowpath",
	"*raw_spin_lock*",
	"_raw_*_lock*",
	"*mutex_lock*",
	"*rwsem_down_*",
	"*down_read*",
	"*down_write*",
	"down",
	"down_[ikt]*",
	"__down*",
	"___down*",
	"*percpu_rwsem_*",
	"*rt_spin_lock*",
	"*rtlock_*",
	"*rt_mutex_*",
	"*rwbase_*",
	"rt_read_lock",
	"rt_write_lock",
	NULL,
};

static const struct lock_type *lock_type__of(u32 flags)
{
	static const struct lock_type unknown = { 0, "unknown", "unknown" };

	array__for_each(type, lock_types) {
		if (type->flags == flags)
			return type;
	}
	return &unknown;
}

static bool lock_type__is_called(const struct lock_type *type, const char *name)
{
	return text__equals(type->name, name) || text__equals(type->family, name);
}

static const struct lock_field *lock_field__find(const char *name)
{
	array__for_each(field, lock_fields) {
		if (text__equals(field->name, name))
			return field;
	}
	return NULL;
}

static struct error *check_field(const char *name)
{
	return lock_field__find(name) ?
		       NULL :
		       error__hint(
			       error__usage("unknown field '%s'", name),
			       "There are acquired, contended, avg_wait, wait_total, wait_max and wait_min.");
}

struct error *lock_config__check(const struct lock_config *config)
{
	TRY(check_field(config->sort_key));
	vec__for_each(name, &config->fields)
		TRY(check_field(*name));
	vec__for_each(name, &config->types) {
		bool is_known = false;

		array__for_each(type, lock_types)
			is_known |= lock_type__is_called(type, *name);
		if (!is_known)
			return error__hint(
				error__usage("unknown type of lock '%s'", *name),
				"There are semaphore, spinlock, rwlock, rwsem, rtmutex, rwlock-rt, pcpu-sem and mutex.");
	}
	return NULL;
}

enum span_measure lock_config__sort_measure(const struct lock_config *config)
{
	return lock_field__find(config->sort_key)->measure;
}

void lock_config__exit(struct lock_config *config)
{
	string_vec__exit(&config->fields);
	string_vec__exit(&config->types);
	string_vec__exit(&config->locks);
	string_vec__exit(&config->functions);
	string_vec__exit(&config->cgroups);
}

/* "" unless it is a variable of the kernel. */
static const char *lock_table__symbol(const struct lock_table *table, u64 address)
{
	struct session *session = table->session;
	u32 frame = frames__intern(&session->frames, session->machine->kernel_maps, address,
				   PERF_RECORD_MISC_KERNEL, FRAME_EXACT);

	return frames__function(&session->frames, frame);
}

static const char *lock_table__cgroup(const struct lock_table *table, u64 id)
{
	return intmap__find(&table->session->machine->cgroups, id) ?: "Unknown";
}

static bool lock_table__stack_has(const struct lock_table *table, u32 stack, const char *part)
{
	stack__for_each_frame(frame, &table->session->frames, stack) {
		if (strstr(frames__function(&table->session->frames, frame), part))
			return true;
	}
	return false;
}

static bool lock_table__wants(const struct lock_table *table, const struct lock_waits *waits)
{
	const struct lock_config *config = table->config;
	bool has_type = !config->types.nr, has_lock = !config->locks.nr, has_function = !config->functions.nr,
	     has_cgroup = !config->cgroups.nr;

	vec__for_each(name, &config->types)
		has_type |= lock_type__is_called(lock_type__of(waits->flags), *name);
	vec__for_each(name, &config->locks)
		has_lock |= strtoull(*name, NULL, 16) == waits->address ||
			    text__equals(*name, lock_table__symbol(table, waits->address));
	vec__for_each(name, &config->functions)
		has_function |= lock_table__stack_has(table, waits->stack, *name);
	vec__for_each(name, &config->cgroups)
		has_cgroup |=
			text__equals(*name + (**name == '/'), lock_table__cgroup(table, waits->cgroup) + 1);
	return has_type && has_lock && has_function && has_cgroup;
}

/* The stack from the first function on that is not a part of locking, or all of it if there is none. */
static u32 lock_table__callers(const struct lock_table *table, u32 stack)
{
	struct frames *frames = &table->session->frames;
	u32 rest = stack;

	for (u32 depth = 0; rest != EMPTY_STACK; depth++, rest = frames__callers(frames, rest)) {
		const char *function = frames__function(frames, frames__innermost(frames, rest));

		if (depth >= table->config->stack_skip && *function &&
		    !globs__match(locking_functions, function))
			return rest;
	}
	return stack;
}

static u64 lock_table__key(const struct lock_table *table, const struct lock_waits *waits)
{
	switch (table->config->grouping) {
	case BY_CALLER:
		return (u64)waits->stack << 32 | (waits->flags & LOCK_MUTEX ?: waits->flags);
	case BY_THREAD:
		return (u32)waits->tid;
	case BY_CGROUP:
		return waits->cgroup;
	case BY_NAME:
		return hash__bytes(lock_table__symbol(table, waits->address),
				   strlen(lock_table__symbol(table, waits->address)));
	default:
		return waits->address;
	}
}

void lock_table__add(struct lock_table *table, const struct lock_waits *waits)
{
	struct lock_row *row;

	if (!lock_table__wants(table, waits))
		return;
	row = intmap__findnew(&table->rows, lock_table__key(table, waits), sizeof(*row));
	if (row->waits.sum.count)
		span_sum__merge(&row->waits.sum, &waits->sum);
	else
		row->waits = *waits;
	row->waits.comm = waits->comm;
}

static char *lock_table__name(const struct lock_table *table, const struct lock_waits *waits)
{
	struct frames *frames = &table->session->frames;
	u32 callers;

	switch (table->config->grouping) {
	case BY_CALLER:
		callers = lock_table__callers(table, waits->stack);
		return callers == EMPTY_STACK ?
			       xstrdup("Unknown") :
			       frames__describe(frames, frames__innermost(frames, callers), "+0x");
	case BY_THREAD:
		return xstrdup(waits->comm);
	case BY_CGROUP:
		return xstrdup(lock_table__cgroup(table, waits->cgroup));
	default:
		return xstrdup(lock_table__symbol(table, waits->address));
	}
}

typedef VEC(struct lock_row *) lock_row_vec;

static int compare_rows(const void *first, const void *second)
{
	const struct lock_row *a = *(struct lock_row *const *)first, *b = *(struct lock_row *const *)second;

	return COMPARE(b->rank, a->rank)			       ?:
		       COMPARE(b->waits.sum.total, a->waits.sum.total) ?:
		       COMPARE(a->waits.address, b->waits.address);
}

static void lock_table__sort(struct lock_table *table, bool by_key, lock_row_vec *rows)
{
	intmap__for_each(entry, &table->rows) {
		struct lock_row *row = entry->value;

		row->rank =
			by_key ? ~entry->key :
				 span_sum__measure(&row->waits.sum, lock_config__sort_measure(table->config));
		replace_string(&row->name, lock_table__name(table, &row->waits));
		vec__push(rows, row);
	}
	vec__sort(rows, compare_rows);
}

/* Without a row, the headers. */
static void lock_config__put_fields(const struct lock_config *config, const struct lock_row *row,
				    struct outbuf *out)
{
	vec__for_each(name, &config->fields) {
		const struct lock_field *field = lock_field__find(*name);
		int width = config->separator ? 0 : field->measure == SPAN_COUNT ? COUNT_WIDTH : TIME_WIDTH;
		u64 value = row ? span_sum__measure(&row->waits.sum, field->measure) : 0;

		if (!row)
			outbuf__padded(out, field->header, width);
		else if (width == TIME_WIDTH)
			outbuf__duration_in_hundredths(out, value, width);
		else
			outbuf__unsigned(out, value, width);
		outbuf__printf(out, "%s ", config->separator ?: "");
	}
}

static void lock_config__put_pair(const struct lock_config *config, const char *first, const char *second,
				  struct outbuf *out)
{
	if (config->grouping == BY_CGROUP)
		outbuf__printf(out, "%s%s", config->separator ? "" : "  ", second);
	else if (config->separator)
		outbuf__printf(out, "%s%s %s", first, config->separator, second);
	else
		outbuf__printf(out, "  %*s   %s", config->grouping == BY_ADDRESS ? 16 : 10, first, second);
}

static void lock_config__put_header(const struct lock_config *config, struct outbuf *out)
{
	static const char *const pairs[][2] = { [BY_CALLER] = { "type", "caller" },
						[BY_THREAD] = { "pid", "comm" },
						[BY_ADDRESS] = { "address", "symbol" },
						[BY_CGROUP] = { "", "cgroup" } };

	if (config->is_report)
		outbuf__printf(out, "%20s ", "Name");
	outbuf__puts(out, config->separator ? "# output: " : "");
	lock_config__put_fields(config, NULL, out);
	if (!config->is_report)
		lock_config__put_pair(config, pairs[config->grouping][0],
				      config->blames_owner ? "owner" : pairs[config->grouping][1], out);
	if (config->separator && config->grouping == BY_ADDRESS)
		outbuf__printf(out, "%s type", config->separator);
	outbuf__puts(out, config->separator ? "\n" : "\n\n");
}

static void lock_table__put_stack(const struct lock_table *table, u32 stack, struct outbuf *out)
{
	struct frames *frames = &table->session->frames;
	const char *separator = table->config->separator;
	u32 depth = 0;

	stack__for_each_frame(frame, frames, lock_table__callers(table, stack)) {
		char *place __free = frames__describe(frames, frame, "+0x");

		if (depth++ == table->config->max_stack)
			break;
		outbuf__printf(out, "%s%s%#" PRIx64 "%s%s",
			       !separator ? "\n\t\t\t" :
			       depth > 1  ? ":" :
					    separator,
			       separator ? " " : "", frames__frame(frames, frame)->address,
			       separator ? " " : "  ", place);
	}
}

static void lock_table__put_row(const struct lock_table *table, const struct lock_row *row,
				struct outbuf *out)
{
	const struct lock_config *config = table->config;
	const struct lock_type *type = lock_type__of(row->waits.flags);
	char *first __free = config->grouping == BY_THREAD ? xasprintf("%d", row->waits.tid) :
			     config->grouping == BY_CALLER ? xstrdup(type->name) :
							     xasprintf("%016" PRIx64, row->waits.address);

	if (config->is_report)
		outbuf__printf(out, "%20s ", *row->name || config->grouping == BY_NAME ? row->name : first);
	lock_config__put_fields(config, row, out);
	if (!config->is_report)
		lock_config__put_pair(config, first, row->name, out);
	if (!config->is_report && config->grouping == BY_ADDRESS && config->separator)
		outbuf__printf(out, "%s %s", config->separator, type->family);
	else if (!config->is_report && config->grouping == BY_ADDRESS)
		outbuf__printf(out, " (%s)", type->family);
	if (config->shows_stacks && config->grouping == BY_CALLER)
		lock_table__put_stack(table, row->waits.stack, out);
	outbuf__putc(out, '\n');
}

void lock_table__print(struct lock_table *table, struct outbuf *out)
{
	lock_row_vec rows __cleanup(vec__exit) = {};

	lock_table__sort(table, false, &rows);
	if (!table->config->omits_header)
		lock_config__put_header(table->config, out);
	for (size_t i = 0; i < min(rows.nr, table->config->max_rows ?: SIZE_MAX); i++)
		lock_table__put_row(table, rows.at[i], out);
}

void lock_table__print_names(struct lock_table *table, struct outbuf *out)
{
	bool is_of_threads = table->config->grouping == BY_THREAD;
	lock_row_vec rows __cleanup(vec__exit) = {};

	lock_table__sort(table, true, &rows);
	outbuf__puts(out, is_of_threads ? " Thread ID: comm\n" : "Address of instance: name of class\n");
	vec__for_each(row, &rows) {
		if (is_of_threads)
			outbuf__printf(out, "%10d: %s\n", (*row)->waits.tid, (*row)->name);
		else
			outbuf__printf(out, " %#" PRIx64 ": %s\n", (*row)->waits.address, (*row)->name);
	}
}

static void lock_row__exit(void *row)
{
	free(((struct lock_row *)row)->name);
}

void lock_table__exit(struct lock_table *table)
{
	intmap__delete_items(&table->rows, lock_row__exit);
}
