// SPDX-License-Identifier: GPL-2.0
/* perf kmem: who allocates the kernel's memory. */
#include "builtin-record.h"
#include "util/spans/kernel/kmem.h"

/* -s and -l are for the allocator and the table that were named last. */
struct kmem_choice {
	struct kmem_config config;
	enum kmem_allocator allocator;
	enum kmem_table table;
};

struct kmem_args {
	struct session_config session;
	struct kmem_choice choice;
	int verbose;
};

#define CHOOSER(name, latest, shown, value)                                                  \
	static struct error *name(void *field, const char *arg __maybe_unused, bool negated) \
	{                                                                                    \
		((struct kmem_choice *)field)->latest = value;                               \
		((struct kmem_choice *)field)->config.shown[value] = !negated;               \
		return NULL;                                                                 \
	}

CHOOSER(option__slab, allocator, allocators, KMEM_SLAB)
CHOOSER(option__page, allocator, allocators, KMEM_PAGE)
CHOOSER(option__caller, table, tables, KMEM_BY_CALLER)
CHOOSER(option__alloc, table, tables, KMEM_BY_ALLOCATION)

static struct error *option__sort(void *field, const char *arg, bool negated __maybe_unused)
{
	struct kmem_choice *choice = field;

	choice->config.sort_keys[choice->allocator][choice->table] = arg;
	return kmem_sort_keys__check(arg);
}

static struct error *option__lines(void *field, const char *arg, bool negated)
{
	struct kmem_choice *choice = field;

	return option__u32(&choice->config.max_rows[choice->table], arg, negated);
}

#define OPTION_STRUCT struct kmem_args
static const struct option options[] = {
	OPT_STRING('i', "input", session.input, "file", "read this recording (default: perf.data)"),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_CALLBACK_FLAG(0, "slab", choice, "the slab allocator (the default)", option__slab),
	OPT_CALLBACK_FLAG(0, "page", choice, "the page allocator", option__page),
	OPT_CALLBACK_FLAG(0, "caller", choice, "show a row for each caller", option__caller),
	OPT_CALLBACK_FLAG(0, "alloc", choice, "show a row for each address", option__alloc),
	OPT_CALLBACK('s', "sort", choice, "keys", "sort the table that was named last", option__sort),
	OPT_CALLBACK('l', "line", choice, "n", "show only n rows of it", option__lines),
	OPT_BOOL(0, "live", choice.config.is_live, "count only the pages that were not freed"),
	OPT_BOOL(0, "raw-ip", choice.config.shows_addresses, "show callers by their addresses"),
	OPT_STRING(0, "time", session.time, "start,stop", "only the events in this time"),
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_END(),
};

static const struct command_syntax syntax = { "perf kmem", "[<options>] {record|stat} [<args>]", options,
					      OPERANDS_COMMAND };
static const struct command_syntax syntax_of_stat = { "perf kmem stat", "[<options>]", options };

/* The page allocator does not say who called it, so that takes the kernel's stacks. */
static struct error *kmem__record(struct invocation *run, const struct kmem_config *config)
{
	const char *preset[] = { "-a", "-m1024", "-c1", NULL, NULL, NULL, NULL, NULL }, **next = preset + 3;

	if (config->allocators[KMEM_SLAB] || !config->allocators[KMEM_PAGE])
		*next++ = "-ekmem:kmalloc*,kmem:kfree,kmem:kmem_cache_alloc*,kmem:kmem_cache_free";
	if (config->allocators[KMEM_PAGE]) {
		*next++ = "-ekmem:mm_page_alloc,kmem:mm_page_free";
		*next++ = "--kernel-callchains";
		*next = "-g";
	}
	return record__run_tracepoints(run, "perf kmem record", preset);
}

struct error *cmd_kmem(struct invocation *run)
{
	struct kmem_args args = { .session.symbols.cache = run->cache, .choice.table = KMEM_BY_ALLOCATION };
	struct session *session __cleanup(session__putp) = NULL;
	struct kmem_config *config = &args.choice.config;
	struct kmem kmem __cleanup(kmem__exit) = {};
	int is_stat;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	TRY(invocation__take_subcommand(run, &syntax, (const char *const[]){ "record", "stat", NULL },
					&is_stat));
	if (!is_stat)
		return kmem__record(run, config);
	TRY(options__parse(&syntax_of_stat, &run->args, &args, run->out));
	config->allocators[KMEM_SLAB] |= !config->allocators[KMEM_PAGE];
	log__set_verbosity(run->log, false, args.verbose);
	invocation__page(run);
	TRY(session__open(&args.session, run->log, &session));
	TRY(kmem__read(&kmem, config, session));
	kmem__print(&kmem, run->out);
	return session__conclude(session);
}
