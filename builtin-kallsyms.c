// SPDX-License-Identifier: GPL-2.0
/* perf kallsyms: look up symbols of the running kernel and its modules. */
#include "builtin.h"
#include "lib/escape.h"
#include "lib/text.h"
#include "util/symbol/listing.h"
#include "util/symbol/running.h"

struct kallsyms_args {
	const char *path;
	int verbose;
};

#define OPTION_STRUCT struct kallsyms_args
static const struct option options[] = {
	OPT_STRING(0, "kallsyms", path, "file", "read this list (default: " RUNNING_KALLSYMS ")"),
	OPT_COUNT('v', "verbose", verbose, "tell how many symbols there are"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf kallsyms",
	.usage = "[<options>] <symbol>[,<symbol>...]...",
	.options = options,
	.operands = OPERANDS_MIXED,
};

/* `module` is NULL for the kernel itself. Returns whether the table has the symbol. */
static bool print_symbol(const struct symbol_table *table, const char *module, const char *name,
			 struct outbuf *out)
{
	const struct symbol_entry *entry = symbol_table__find_by_name(table, name);
	char *range __free = NULL;

	if (!entry)
		return false;
	range = xasprintf("%#" PRIx64 "-%#" PRIx64, entry->start, entry->start + entry->size);
	outbuf__escaped(out, name);
	outbuf__printf(out, ": %s %s %s (%s)\n", module ?: "[kernel]", module ?: "[kernel.kallsyms]", range,
		       range);
	return true;
}

static void look_up(const struct kallsyms *kallsyms, const char *name, struct outbuf *out)
{
	bool is_found = print_symbol(&kallsyms->core, NULL, name, out);

	for (u32 id = 0; id < kallsyms->modules.nr; id++)
		is_found |= print_symbol(&kallsyms->modules.at[id], kallsyms->module_names.strings.at[id],
					 name, out);
	if (!is_found) {
		outbuf__escaped(out, name);
		outbuf__puts(out, ": not found\n");
	}
}

struct error *cmd_kallsyms(struct invocation *run)
{
	struct kallsyms_args args = { .path = RUNNING_KALLSYMS };
	struct kallsyms kallsyms __cleanup(kallsyms__exit) = {};
	string_vec names __cleanup(string_vec__exit) = {};

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	log__set_verbosity(run->log, false, args.verbose);
	while (run->args.argc)
		text__split(args__shift(&run->args), ",", &names);
	if (!names.nr)
		return error__hint(error__usage("'perf kallsyms' needs a symbol's name"), "Usage: %s %s",
				   syntax.name, syntax.usage);

	TRY(kallsyms__read(&kallsyms, args.path));
	if (kallsyms.is_hidden)
		return error__hint(
			error__new("the kernel hides the addresses in %s", args.path),
			"Run as root, or set kernel.kptr_restrict to 0 and kernel.perf_event_paranoid to 1 or less.");
	log__debug(run->log, "%s has %zu symbols of the kernel, and %zu modules", args.path,
		   kallsyms.core.entries.nr, kallsyms.modules.nr);
	vec__for_each(name, &names)
		look_up(&kallsyms, *name, run->out);
	return NULL;
}
