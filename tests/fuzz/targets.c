// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>

#include "lib/file.h"
#include "lib/text.h"
#include "tests/fake-formats.h"
#include "tests/fuzz/fuzz.h"
#include "tests/test.h"
#include "util/bpf/raw-btf.h"
#include "util/event/metrics/metrics.h"
#include "util/event/parse.h"
#include "util/hist/profile.h"
#include "util/probe/btf.h"
#include "util/probe/temporary.h"
#include "util/sched/schedstat.h"
#include "util/scripting/catalog.h"
#include "util/scripting/scripting.h"
#include "util/session/time-ranges.h"
#include "util/spans/kernel/ftrace.h"
#include "util/symbol/dwarf/globals.h"
#include "util/symbol/jit-dump.h"
#include "util/symbol/listing.h"
#include "util/trace/decode/decode.h"
#include "util/trace/ptrace/injection.h"
#include "util/trace/socket-names.h"
#include "util/ui/c2c/view.h"
#include "util/ui/daemon.h"
#include "util/ui/dump/dump.h"
#include "util/ui/script/script.h"
#include "util/ui/stat/replay.h"
#include "util/ui/stdio/report.h"
#include "util/unwind/rules.h"

#define MAX_OFFSETS 256

static struct error *view_script(struct session *session, struct outbuf *out)
{
	struct script_config config = { .show_tasks = true, .show_mmaps = true, .show_switches = true };

	TRY(option__fields(&config.fields, "+bpf-output", false));
	header__print(session->reader, true, out);
	starter_script__write(session->evlist, out);
	return script__run(&config, NULL, session, out);
}

static struct error *view_report(struct session *session, struct outbuf *out)
{
	struct hist_config config = HIST_CONFIG_DEFAULTS;
	struct profile profile __cleanup(profile__exit) = {};

	TRY(profile__init(&profile, &config, session->evlist, &session->frames, session->machine));
	TRY(session__run(session, &profile.tool));
	profile__print(&profile, &(struct report_config){}, 0, out);
	return NULL;
}

static struct error *view_cache_lines(struct session *session, struct outbuf *out)
{
	struct c2c c2c __cleanup(c2c__exit) = {};

	TRY(c2c__init(&c2c, &(struct c2c_config){}, session));
	TRY(session__run(session, &c2c.tool));
	c2c__finish(&c2c);
	c2c__print(&c2c, &(struct c2c_style){}, out);
	return NULL;
}

static struct error *view_tasks(struct session *session, struct outbuf *out)
{
	return session__print_tasks(session, true, out);
}

static struct error *view_counts(struct session *session, struct outbuf *out)
{
	struct stat_view_config config = { .output_fd = out->fd, .has_summary = true, .merges_cores = true };
	bool has_counts;

	return stat__replay(&config, session->reader, &has_counts);
}

static struct error *view_schedstat(struct session *session, struct outbuf *out)
{
	struct schedstat stats __cleanup(schedstat__exit) = {};

	TRY(schedstat__read(&stats, session->reader));
	schedstat__print(&stats, &stats, false, out);
	return NULL;
}

static void drop_message(struct log *log __maybe_unused, enum log_level level __maybe_unused,
			 const char *message __maybe_unused, const char *hint __maybe_unused)
{
}

static void fuzz_recording(const char *path)
{
	static struct error *(*const views[])(struct session *, struct outbuf *) = {
		view_script, view_report,    view_cache_lines, view_tasks,
		view_counts, view_schedstat, session__dump,    session__print_stats,
	};
	struct session_config config = { .input = path,
					 .symbols.symfs = "/proc/self/ns",
					 .symbols.kallsyms = "/proc/self/comm" };
	struct log log = { .emit = drop_message };
	int nowhere __close = open("/dev/null", O_WRONLY | O_CLOEXEC);
	struct outbuf out __outbuf = {};

	outbuf__init_fd(&out, nowhere);
	array__for_each(view, views) {
		struct session *session __cleanup(session__putp) = NULL;

		if (error__discard(session__open(&config, &log, &session)))
			return;
		error__delete((*view)(session, &out));
		error__delete(session__conclude(session));
	}
}

static void fuzz_globals(struct object *object, u64 size)
{
	struct globals *globals __cleanup(globals__deletep) = object__new_globals(object);
	struct outbuf text __outbuf = {};
	struct type_field field;
	struct global variable;

	for (u64 address = 0; globals && address < size; address += sizeof(u32)) {
		if (!globals__find_at(globals, address, &variable))
			continue;
		type__print(type__find_part(variable.type, address - variable.address, &text).type, &text);
		type__find_field(globals__complete(globals, variable.type), "next", &field);
	}
}

/* Symbols, DWARF and unwind tables, at offsets all over the file. */
static void fuzz_elf(const char *path)
{
	struct mmap_record mmap = {
		.cpumode = PERF_RECORD_MISC_USER, .len = UINT32_MAX, .prot = PROT_EXEC, .path = path
	};
	struct machine *machine __cleanup(machine__putp) = NULL;
	struct maps *maps __cleanup(maps__putp) = maps__new();
	struct frames frames __cleanup(frames__exit);
	struct rules rules __cleanup(rules__exit) = {};
	struct map *map __cleanup(map__putp) = NULL;
	static const struct symbol_config config;
	struct stat st;

	frames__init(&frames);
	CHECK_OK(machine__new(&config, NULL, &machine));
	CHECK_EQ(stat(path, &st), 0);
	map = map__new(&mmap, objects__findnew(machine->objects, &mmap));
	maps__insert(maps, map);

	for (off_t offset = 0; offset < st.st_size; offset += 1 + st.st_size / MAX_OFFSETS) {
		u32 frame = frames__intern(&frames, maps, offset, PERF_RECORD_MISC_USER, FRAME_EXACT);
		u32 location = frames__frame(&frames, frame)->location;

		frames__source(&frames, location, DETAIL_LINES);
		rules__find(&rules, &arch_x86_64, &frames, location);
	}
	fuzz_globals(map->object, st.st_size);
}

static void fuzz_kallsyms(const char *path)
{
	struct kallsyms kallsyms __cleanup(kallsyms__exit) = {};

	error__delete(kallsyms__read(&kallsyms, path));
}

static void fuzz_schedstat(const char *path)
{
	struct schedstat stats __cleanup(schedstat__exit) = {};
	struct outbuf text __outbuf = {}, out __outbuf = {};

	CHECK_OK(file__read(path, &text));
	if (!error__discard(schedstat__parse(&stats, outbuf__str(&text))))
		schedstat__print(&stats, NULL, false, &out);
}

static void fuzz_jit_map(const char *path)
{
	struct symbol_table table __cleanup(symbol_table__exit) = {};
	struct outbuf text __outbuf = {};

	CHECK_OK(file__read(path, &text));
	jit_map__parse(&text, &table);
}

static void fuzz_jit_dump(const char *path)
{
	struct jit_dump *dump __cleanup(jit_dump__deletep) = xnew(struct jit_dump);
	struct jit_line line;

	CHECK_OK(file__read(path, &dump->bytes));
	jit_dump__parse(dump);
	vec__for_each(function, &dump->functions)
		jit_function__find_line(function, function->size / 2, &line);
}

static void fuzz_daemon_answer(const char *path)
{
	struct daemon_answer answer __cleanup(daemon_answer__exit) = {};
	struct outbuf bytes __outbuf = {}, out __outbuf = {};

	CHECK_OK(file__read(path, &bytes));
	if (!error__discard(daemon_answer__parse(&answer, cursor__over(outbuf__str(&bytes), bytes.len))))
		daemon_answer__print(&answer, "base", true, NULL, &out);
}

/* What people type after an option, and in the comments of a named script. */
static void fuzz_arguments(const char *path)
{
	struct hist_config config = HIST_CONFIG_DEFAULTS;
	struct evlist evlist __cleanup(evlist__exit) = {};
	struct cpu_map cpus __cleanup(cpu_map__exit) = {};
	time_ranges ranges __cleanup(vec__exit) = {};
	char *text __free = file__read_text("%s", path);
	struct field_choice fields = {};
	struct probe_definition probe __cleanup(probe_definition__exit) = {};
	struct probe_point lines __cleanup(probe_point__exit) = {};
	char *trace __free = xstrdup(text), *script __free = NULL;

	error__delete(evlist__parse(&evlist, text));
	error__delete(cpu_map__parse(&cpus, text));
	error__delete(probe_definition__parse(&probe, text));
	error__delete(probe_point__parse_range(&lines, text));
	error__delete(name_filter__check(text));
	graph_line__parse(trace, &(const char *){ NULL }, &(u64){ 0 });
	error__delete(time_ranges__parse(&ranges, text, &(struct time_range){ 1, NSEC_PER_SEC }));
	error__delete(option__fields(&fields, text, false));
	error__delete(option__call_graph(&config.call_graph, text, false));
	error__delete(script_file__find(text, &script));
	free(named_script__comment(path, "args:"));
}

/* The C library's regcomp() can take any time and memory. */
static bool may_have_regex(const char *text)
{
	for (const char *slash = text; (slash = strchr(slash, '/')); slash++) {
		if (slash == text || !isalnum((u8)slash[-1]))
			return true;
	}
	return false;
}

/* The values of perf trace's -e and --inject, and the tables of sockets in /proc/net. */
static void fuzz_trace_texts(const char *path)
{
	static const u16 families[] = { FAMILY_LOCAL, FAMILY_INET, FAMILY_INET6 };
	struct socket_names names __cleanup(socket_names__exit) = {};
	struct injections injections __cleanup(injections__exit) = {};
	struct selection selection __cleanup(selection__exit) = {};
	struct evlist evlist __cleanup(evlist__exit) = {};
	char *text __free = file__read_text("%s", path);

	array__for_each(family, families) {
		char *table __free = xstrdup(text);

		socket_names__parse(&names, table, *family, PROTOCOL_TCP);
	}
	error__delete(selection__parse_signals(&selection, text));
	if (may_have_regex(text))
		return;
	error__delete(selection__parse(&selection, text, &evlist));
	if (!error__discard(injections__parse(&injections, text, 0)))
		injection__strikes(injections.all.at, UINT64_MAX);
}

/* The text of a format whose id is 1, a NUL, and an event's data. */
static void fuzz_print_format(const char *path)
{
	struct outbuf input __outbuf = {}, blob __outbuf = {}, script __outbuf = {};
	string_vec formats __cleanup(string_vec__exit) = {};
	struct tracepoints *tracepoints __cleanup(tracepoints__deletep) = NULL;
	struct evsel *evsel __cleanup(evsel__deletep) = NULL;
	struct evlist evlist __cleanup(evlist__exit) = {};
	size_t start;

	CHECK_OK(file__read(path, &input));
	vec__push(&formats, xstrdup(outbuf__str(&input)));
	start = strlen(formats.at[0]) + 1;
	fake_formats__put(&blob, &formats, "");
	if (start >= input.len || input.len > UINT16_MAX ||
	    error__discard(tracing_data__parse(cursor__over(blob.data, blob.len), &tracepoints)))
		return;
	evsel = fake_formats__new_event(tracepoints, 1);
	if (!evsel)
		return;
	fake_formats__compare(evsel, input.data + start, input.len - start);
	evlist__add(&evlist, take(evsel));
	starter_script__write(&evlist, &script);
}

static void fuzz_btf(const char *path)
{
#ifdef HAVE_LIBBPF
	struct raw_btf raw __cleanup(raw_btf__exit) = {};
	string_vec names __cleanup(string_vec__exit) = {};
	struct outbuf excerpt __outbuf = {};

	vec__push(&names, xstrdup("s"));
	if (raw_btf__open(&raw, path) && !raw_btf__find_tracepoint(&raw, "s"))
		raw_btf__write_excerpt(&raw, &names, &excerpt);
#endif
	kernel_btf__delete(kernel_btf__read(path, NULL));
}

/* Everything that perf probe reads of an object: its markers, lines, variables and types. */
static void fuzz_probes(const char *path)
{
	static const char *const texts[] = { "* $vars", "main:2 $vars", "%*" };
	struct probe_target *target __probe_target = NULL;
	const struct probe_config config = {};
	probe_vec probes __probe_vec = {};

	array__for_each(text, texts)
		error__delete(probe_config__translate(&config, path, *text, NULL, &target, &probes));
}

static struct error *resolve_to_zero(struct name_resolver *resolver __maybe_unused,
				     const char *function __maybe_unused, const char *name __maybe_unused,
				     u32 *term)
{
	*term = 0;
	return NULL;
}

/* JSON, and the formulas in it. */
static void fuzz_event_file(const char *path)
{
	struct metric_expr expression __cleanup(metric_expr__exit) = {};
	struct vendor_files files __cleanup(vendor_files__exit) = {};
	char *text __free = file__read_text("%s", path);
	u32 term = metric_expr__event(&expression, "event");

	error__delete(vendor_files__parse(&files, text));
	vec__for_each(metric, &files.metrics)
		error__delete(metric_expr__parse(&expression, metric->formula,
						 &(struct name_resolver){ resolve_to_zero }, &term));
}

const struct fuzz_target fuzz_targets[] = {
	{ "recording", fuzz_recording },
	{ "elf", fuzz_elf },
	{ "kallsyms", fuzz_kallsyms },
	{ "schedstat", fuzz_schedstat },
	{ "runtimes", fuzz_runtimes },
	{ "jit-map", fuzz_jit_map },
	{ "jit-dump", fuzz_jit_dump },
	{ "print-format", fuzz_print_format },
	{ "arguments", fuzz_arguments },
	{ "trace-texts", fuzz_trace_texts },
	{ "event-file", fuzz_event_file },
	{ "daemon-answer", fuzz_daemon_answer },
	{ "btf", fuzz_btf },
	{ "probes", fuzz_probes },
	{},
};

const struct fuzz_target *fuzz_target__find(const char *name)
{
	const struct fuzz_target *target = fuzz_targets;

	while (target->name && !text__equals(target->name, name))
		target++;
	CHECK(target->name);
	return target;
}

void fuzz_target__feed(const struct fuzz_target *target, const void *data, size_t size)
{
	int fd __close = memfd_create("input", MFD_CLOEXEC);
	char *path __free = xasprintf("/proc/self/fd/%d", fd);

	CHECK_EQ(file__write_all(fd, data, size), 0);
	target->run(path);
}
