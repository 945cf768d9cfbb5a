// SPDX-License-Identifier: GPL-2.0
/* perf probe: make, list and remove dynamic tracepoints. */
#include "builtin.h"
#include "lib/text.h"
#include "util/event/tracefs.h"
#include "util/probe/installed.h"
#include "util/probe/show.h"
#include "util/probe/temporary.h"

#define USUAL_FUNCTIONS "!_* & !*@plt"
#define USUAL_VARIABLES "!__k???tab_* & !__crc_*"

struct probe_args {
	struct probe_config config;
	struct variable_view variables;
	const char *object, *lines, *list, *functions;
	string_vec additions, definitions, deletions, points;
	bool dry_run, quiet;
	int verbose;
};

static struct error *option__append(void *field, const char *arg, bool negated __maybe_unused)
{
	vec__push((string_vec *)field, xstrdup(arg));
	return NULL;
}

/* "" stands for the option without its filter. */
static struct error *option__name_filter(void *field, const char *arg, bool negated)
{
	*(const char **)field = negated ? NULL : arg ?: "";
	return arg ? name_filter__check(arg) : NULL;
}

#define OPTION_STRUCT struct probe_args
static const struct option options[] = {
	OPT_CALLBACK('a', "add", additions, "probe", "add a probe, as an operand does", option__append),
	OPT_CALLBACK('D', "definition", definitions, "probe", "print what the kernel would be told",
		     option__append),
	OPT_CALLBACK('d', "del", deletions, "[group:]event", "remove the probes that match", option__append),
	OPT_CALLBACK_OPTIONAL('l', "list", list, "[group:]event", "list the probes", option__name_filter),
	OPT_CALLBACK_OPTIONAL('F', "funcs", functions, "filter", "list the functions", option__name_filter),
	OPT_STRING('L', "line", lines, "range", "show the source lines that can be probed"),
	OPT_CALLBACK('V', "vars", points, "point", "show the variables at a point", option__append),
	OPT_BOOL(0, "externs", variables.with_globals, "with --vars, the file's globals too"),
	OPT_BOOL(0, "range", variables.with_ranges, "with --vars, where each has a value"),
	OPT_CALLBACK(0, "filter", variables.filter, "filter", "show only these variables or functions",
		     option__name_filter),
	OPT_STRING('x', "exec", object, "object", "probe this program or library, not the kernel"),
	OPT_STRING('m', "module", config.module, "module", "probe this module"),
	OPT_U32(0, "target-ns", config.namespace_pid, "pid", "take the path of -x as this process sees it"),
	OPT_STRING('s', "source", config.source_folder, "dir", "look for source files here too"),
	OPT_BOOL('f', "force", config.forces, "add a probe whose name is taken, or a risky return probe"),
	OPT_BOOL('n', "dry-run", dry_run, "change nothing"),
	OPT_BOOL(0, "no-inlines", config.no_inlines, "leave out the places where a function is inlined"),
	OPT_U32(0, "max-probes", config.max_sites, "n", "the most places for one probe (default: 128)"),
	OPT_BOOL('q', "quiet", quiet, "print no messages"),
	OPT_COUNT('v', "verbose", verbose, "show what the kernel is told"),
	OPT_INCLUDE(config.symbols, struct symbol_config, symbol_options),
	OPT_LACKING(0, "bootconfig"),
	OPT_LACKING(0, "cache"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf probe",
	.usage = "[<options>] [<object>] <probe>...\n"
		 "[<options>] {--del <event>|--list|--line <range>|--vars <point>|--funcs}",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static void probe_args__exit(struct probe_args *args)
{
	string_vec__exit(&args->additions);
	string_vec__exit(&args->definitions);
	string_vec__exit(&args->deletions);
	string_vec__exit(&args->points);
}

/* As upstream has it, the operands are one probe, after an absolute path if there is one. */
static struct error *probe_args__take_operands(struct probe_args *args, struct args *operands)
{
	struct outbuf probe __outbuf = {};
	int nr_views;

	if (operands->argc && *operands->argv[0] == '/' && !args->object && !args->config.module &&
	    !access(operands->argv[0], F_OK))
		*(strstr(operands->argv[0], ".ko") ? &args->config.module : &args->object) =
			args__shift(operands);
	while (operands->argc)
		outbuf__printf(&probe, "%s%s", probe.len ? " " : "", args__shift(operands));
	if (probe.len)
		vec__push(&args->additions, outbuf__detach(&probe));

	nr_views =
		!!args->list + !!args->functions + !!args->lines + !!args->points.nr + !!args->definitions.nr;
	if (args->object && args->config.module)
		return error__usage("-x and -m exclude each other");
	if (nr_views + (args->additions.nr || args->deletions.nr) != 1)
		return error__usage("give either probes to add or remove, or one of -D, -F, -L, -V and -l");
	return NULL;
}

/* What has been done goes to standard error, as upstream's does. */
static void say(const struct probe_args *args, struct outbuf *text)
{
	if (!args->quiet)
		file__write_all(STDERR_FILENO, text->data, text->len);
	text->len = 0;
}

static struct error *show_target(struct invocation *run, struct probe_args *args)
{
	struct probe_target *target __probe_target = NULL;
	const char *filter = args->variables.filter;

	TRY(probe_target__open(&args->config, args->object, run->log, &target));
	invocation__page(run);
	if (args->lines)
		return probe_target__show_lines(target, args->lines, run->out);
	if (args->functions)
		probe_target__show_functions(target,
					     *args->functions ? args->functions :
					     filter	      ?:
								USUAL_FUNCTIONS,
					     run->out);
	args->variables.filter = filter ?: USUAL_VARIABLES;
	vec__for_each(point, &args->points)
		TRY(probe_target__show_variables(target, *point, &args->variables, run->out));
	return NULL;
}

static struct error *show_definitions(struct invocation *run, struct probe_args *args)
{
	struct probe_target *target __probe_target = NULL;
	probe_vec probes __probe_vec = {};

	vec__for_each(text, &args->definitions)
		TRY(probe_config__translate(&args->config, args->object, *text, run->log, &target, &probes));
	vec__for_each(probe, &probes) {
		probe__print(probe, run->out);
		outbuf__putc(run->out, '\n');
	}
	return NULL;
}

static struct error *list_probes(struct invocation *run, struct probe_args *args, const char *root)
{
	probe_vec installed __probe_vec = {};

	TRY(installed_probes__read(root, &installed));
	vec__for_each(probe, &installed) {
		if (!*args->list || probe__matches(probe, args->list))
			probe__show(probe, &args->config, run->out);
	}
	return NULL;
}

static struct error *remove_probes(struct probe_args *args, const char *root, const char *filter)
{
	probe_vec installed __probe_vec = {};
	struct outbuf text __outbuf = {};
	bool has_matched = false;

	TRY(name_filter__check(filter));
	TRY(installed_probes__read(root, &installed));
	vec__for_each(probe, &installed) {
		if (!probe__matches(probe, filter) || !probe_vec__is_first_of_event(&installed, probe))
			continue;
		if (!args->dry_run)
			TRY(probe__remove(root, probe));
		outbuf__printf(&text, "Removed event: %s:%s\n", probe->group, probe->event);
		say(args, &text);
		has_matched = true;
	}
	return has_matched ? NULL : error__new("no probe matches '%s'", filter);
}

static struct error *add_probes(struct invocation *run, struct probe_args *args, const char *root)
{
	probe_vec installed __probe_vec = {}, added __probe_vec = {};
	struct probe_target *target __probe_target = NULL;
	struct outbuf text __outbuf = {};

	TRY(installed_probes__read(root, &installed));
	vec__for_each(definition, &args->additions) {
		probe_vec probes __probe_vec = {};

		TRY(probe_config__translate(&args->config, args->object, *definition, run->log, &target,
					    &probes));
		TRY(probes__avoid_taken_names(&probes, &installed, args->config.forces));
		TRY(probes__avoid_taken_names(&probes, &added, true));
		vec__for_each(probe, &probes) {
			text.len = 0;
			probe__print(probe, &text);
			log__debug(run->log, "writing: %s", outbuf__str(&text));
			vec__push(&added, *probe);
		}
		probes.nr = 0;
	}
	if (!args->dry_run)
		TRY(probes__install(root, &added));

	text.len = 0;
	outbuf__printf(&text, "Added new event%s:\n", text__plural(added.nr));
	vec__for_each(probe, &added)
		probe__show(probe, &args->config, &text);
	outbuf__printf(
		&text,
		"\nYou can now use it in all perf tools, such as:\n\n\tperf record -e %s:%s -aR sleep 1\n\n",
		vec__last(&added).group, vec__last(&added).event);
	say(args, &text);
	return NULL;
}

struct error *cmd_probe(struct invocation *run)
{
	struct probe_args args __cleanup(probe_args__exit) = { .config.symbols.cache = run->cache };
	const char *root;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	TRY(probe_args__take_operands(&args, &run->args));
	log__set_verbosity(run->log, args.quiet, args.verbose);
	if (args.functions || args.lines || args.points.nr)
		return show_target(run, &args);
	if (args.definitions.nr)
		return show_definitions(run, &args);

	TRY(tracefs__find(run->tracefs, &root));
	if (args.list)
		return list_probes(run, &args, root);
	vec__for_each(filter, &args.deletions)
		TRY(remove_probes(&args, root, *filter));
	return args.additions.nr ? add_probes(run, &args, root) : NULL;
}
