// SPDX-License-Identifier: GPL-2.0
#include "util/ui/completion.h"

#include "arch/arch.h"
#include "lib/escape.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/call-graph.h"
#include "util/event/system.h"
#include "util/hist/call-graph.h"
#include "util/hist/diff-method.h"
#include "util/hist/measures.h"
#include "util/hist/sort-keys.h"
#include "util/sched/latency.h"
#include "util/trace/syscall.h"
#include "util/ui/script/fields.h"
#include "util/ui/version.h"

void completion__exit(struct completion *completion)
{
	outbuf__exit(&completion->request);
	outbuf__exit(&completion->offers);
}

void completion__print(struct completion *completion, struct outbuf *out)
{
	outbuf__printf(out, "%s\n", completion->request.len ? outbuf__str(&completion->request) : "nothing");
	outbuf__puts(out, outbuf__str(&completion->offers));
}

void completion__pass(struct completion *completion, const char *separators)
{
	for (const char *separator; (separator = strpbrk(completion->rest, separators));)
		completion->rest = separator + 1;
}

void completion__delegate(struct completion *completion, const char *what, int position)
{
	outbuf__printf(&completion->request, "%s %d", what, position);
}

void completion__offer(struct completion *completion, const char *name, const char *description)
{
	if (!text__starts_with(name, completion->rest) || escape__is_needed(name))
		return;
	outbuf__write(&completion->offers, completion->word, completion->rest - completion->word);
	outbuf__printf(&completion->offers, "%s\t", name);
	outbuf__escaped(&completion->offers, description);
	outbuf__putc(&completion->offers, '\n');
}

void completion__offer_words(struct completion *completion, const char *words)
{
	string_vec names __cleanup(string_vec__exit) = {};

	text__split(words, " |\n", &names);
	vec__for_each(name, &names)
		completion__offer(completion, *name, "");
}

/* Letters are offered only for a letter, and opposites only after --no-: they would double the list. */
void completion__offer_option(struct completion *completion, const struct option *row)
{
	char letter[] = { '-', row->short_name, '\0' };
	char *name __free = xasprintf("--%s", row->long_name);
	char *opposite __free = xasprintf("--no-%s", row->long_name);

	if (row->short_name && (completion->rest[1] || !*row->long_name))
		completion__offer(completion, letter, row->help);
	if (!*row->long_name)
		return;
	completion__offer(completion, name, row->help);
	if (row->arg == OPTION_ARG_NONE && text__starts_with(completion->rest, "--no-") &&
	    !text__starts_with(name, "--no-"))
		completion__offer(completion, opposite, "");
}

void completion__offer_features(struct completion *completion)
{
	completion__pass(completion, ",");
	for (const struct build_option *option = build_options; option->name; option++)
		completion__offer(completion, option->name, option->on ? "on" : "off");
}

static void offer_sort_keys(struct completion *completion)
{
	const struct column *const tables[] = { measure_columns, sort_keys };

	completion__pass(completion, "+");
	array__for_each(table, tables) {
		for (const struct column *column = *table; column->name; column++)
			completion__offer(completion, column->name, column->header ?: "");
	}
}

static void offer_tree_words(struct completion *completion)
{
	const char *word;

	for (size_t i = 0; (word = call_graph_config__word(i)); i++)
		completion__offer(completion, word, "");
}

static void offer_script_fields(struct completion *completion)
{
	completion__pass(completion, ":+-");
	array__for_each(field, field_specs)
		completion__offer(completion, field->name, "");
}

static void offer_system_calls(struct completion *completion)
{
	struct syscalls syscalls __cleanup(syscalls__exit) = {};

	syscalls__init(&syscalls, arch__of_host());
	vec__for_each(call, &syscalls.tables[0].calls) {
		if (call->name)
			completion__offer(completion, call->name, "");
	}
}

static void offer_processes(struct completion *completion)
{
	u32_vec pids __cleanup(vec__exit) = {};

	directory__list_numbers(&pids, "", "/proc");
	vec__for_each(pid, &pids) {
		char *number __free = xasprintf("%u", *pid);
		char *comm __free = file__read_text("/proc/%u/comm", *pid);

		completion__offer(completion, number, comm ?: "");
	}
}

/* Options whose values are lists with commas. The first row that fits counts. */
static const struct value_list {
	const char *command; /* NULL for any */
	const char *option;
	const char *const *names; /* ends with NULL */
	void (*offer)(struct completion *completion);
} value_lists[] = {
	{ "report", "call-graph", .offer = offer_tree_words },
	{ "top", "call-graph", call_graph_mode_names, offer_tree_words },
	{ NULL, "call-graph", call_graph_mode_names },
	{ "latency", "sort", latency_key_names },
	{ NULL, "sort", .offer = offer_sort_keys },
	{ "script", "fields", .offer = offer_script_fields },
	{ NULL, "fields", .offer = offer_sort_keys },
	{ "trace", "event", .offer = offer_system_calls },
	{ "trace", "expr", .offer = offer_system_calls },
	{ "diff", "compute", diff_kind_names },
	{ NULL, "pid", .offer = offer_processes },
	{ NULL, "tid", .offer = offer_processes },
};

/* What the shell completes, by how the usage names the value. */
static const struct {
	const char *arg_name, *request;
} delegated_values[] = {
	{ "file", "files" },
	{ "files", "files" },
	{ "paths", "files" },
	{ "program", "files" },
	{ "archive", "files" },
	{ "dir", "directories" },
	{ "directory", "directories" },
	{ "user", "users" },
};

/* A value's name may spell its choices out, as "html|svg" does. These stand for something instead. */
static bool names_choices(const char *arg_name)
{
	return strchr(arg_name, '|') && !strpbrk(arg_name, "[:") && !strstr(arg_name, "size") &&
	       !strstr(arg_name, "hz");
}

void completion__offer_value(struct completion *completion, const char *command, const struct option *row)
{
	array__for_each(list, value_lists) {
		if (!text__equals(list->option, row->long_name) ||
		    !text__equals(list->command ?: command, command))
			continue;
		completion__pass(completion, ",");
		for (const char *const *name = list->names; name && *name; name++)
			completion__offer(completion, *name, "");
		if (list->offer)
			list->offer(completion);
		return;
	}
	array__for_each(value, delegated_values) {
		if (text__equals(value->arg_name, row->arg_name))
			completion__delegate(completion, value->request,
					     (int)(completion->rest - completion->word));
	}
	if (names_choices(row->arg_name))
		completion__offer_words(completion, row->arg_name);
}
