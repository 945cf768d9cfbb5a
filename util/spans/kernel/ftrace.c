// SPDX-License-Identifier: GPL-2.0
#include "util/spans/kernel/ftrace.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/system.h"
#include "util/event/tracefs.h"
#include "util/record/workload.h"

#define RIGHTS_HINT "The function tracers need root."
#define POLL_MS 20
#define READ_SIZE (64 * KB)
#define READS_PER_ROUND 256

/*
 * Those with a value are files at the top. An instance has the others among its options, or else the top has.
 */
static const struct tracer_option {
	const char *name;
	const char *files, *value;
} tracer_options[] = {
	{ "call-graph", "func_stack_trace", "1" },
	{ "irq-info", "irq-info", "1" },
	{ "args", "funcgraph-args", "1" },
	{ "retval", "funcgraph-retval", "1" },
	{ "retval-hex", "funcgraph-retval funcgraph-retval-hex", "1" },
	{ "retaddr", "funcgraph-retaddr", "1" },
	{ "nosleep-time", "sleep-time", "0" },
	{ "noirqs", "funcgraph-irqs", "0" },
	{ "verbose", "funcgraph-proc funcgraph-abstime latency-format", "1" },
	{ "tail", "funcgraph-tail", "1" },
	{ "thresh=", "tracing_thresh" },
	{ "depth=", "max_graph_depth" },
};

struct ftrace {
	struct ftrace_config *config;
	struct ftrace_reader *reader;
	struct janitor janitor;
	struct signals signals;
	struct workload workload;
	struct event_scope scope;
	const char *root;
	char *folder; /* the instance, or the top */
	int pipe;
	struct outbuf pending;
};

void ftrace_config__exit(struct ftrace_config *config)
{
	target__exit(&config->target);
	string_vec__exit(&config->traced);
	string_vec__exit(&config->untraced);
	string_vec__exit(&config->roots);
	string_vec__exit(&config->pruned);
	string_vec__exit(&config->options);
}

static void ftrace__exit(struct ftrace *self)
{
	closep(&self->pipe);
	janitor__exit(&self->janitor);
	workload__exit(&self->workload);
	signals__exit(&self->signals);
	event_scope__exit(&self->scope);
	outbuf__exit(&self->pending);
	free(self->folder);
}

/* What has to be written to make a file read as it does now. An empty list reads as a remark. */
static char *setting_of(const char *path)
{
	char *text __free = file__read_text("%s", path);
	const char *expanded = text ? strstr(text, "(expanded: ") : NULL;

	if (!text || *text == '#' || text__equals(text, "no pid"))
		return xstrdup("");
	return expanded ? xasprintf("%lu", strtoul(expanded + strlen("(expanded: "), NULL, 10)) :
			  xasprintf("%s\n", text);
}

/* In the instance if that has the file, and otherwise at the top, where the change is undone afterwards. */
static struct error *ftrace__set(struct ftrace *self, const char *file, const char *value)
{
	char *path __free = xasprintf("%s/%s", self->folder, file), *old __free = NULL;
	int errnum;

	if (access(path, F_OK))
		replace_string(&path, xasprintf("%s/%s", self->root, file));
	if (access(path, F_OK))
		return error__new("this kernel's ftrace has no %s", file);
	if (!strstr(path + strlen(self->root), "/instances/")) {
		old = setting_of(path);
		TRY(janitor__plan(&self->janitor, UNDO_REPLACE, path, old));
	}
	errnum = tracefs_file__write(path, value, true);
	return errnum ? error__from_errno(errnum, "cannot set %s to '%s'", file, value) : NULL;
}

static struct error *ftrace__set_option(struct ftrace *self, const char *name, const char *value)
{
	char *file __free = xasprintf("options/%s", name);

	return ftrace__set(self, file, value);
}

/* The kernel takes a last name only when the file is closed, and then cannot refuse it. */
static struct error *ftrace__set_list(struct ftrace *self, const char *file, const string_vec *globs)
{
	struct outbuf text __outbuf = {};
	struct error *err;

	vec__for_each(glob, globs)
		outbuf__printf(&text, "%s ", *glob);
	err = globs->nr ? ftrace__set(self, file, outbuf__str(&text)) : NULL;
	if (!err || err->errnum != EINVAL)
		return err;
	error__delete(err);
	return error__hint(error__new("the kernel cannot trace some function of '%s'", text__trim(text.data)),
			   "perf ftrace -F lists those that it can.");
}

static struct error *ftrace__apply_option(struct ftrace *self, const char *text)
{
	array__for_each(option, tracer_options) {
		string_vec files __cleanup(string_vec__exit) = {};

		if (!option->value && text__starts_with(text, option->name))
			return ftrace__set(self, option->files, text + strlen(option->name));
		if (!text__equals(text, option->name))
			continue;
		text__split(option->files, " ", &files);
		vec__for_each(file, &files)
			TRY(ftrace__set_option(self, *file, option->value));
		return NULL;
	}
	return error__usage("unknown option of a tracer, '%s'", text);
}

static bool has_tracer(const char *folder, const char *tracer)
{
	char *text __free = file__read_text("%s/available_tracers", folder);
	string_vec names __cleanup(string_vec__exit) = {};

	text__split(text ?: "", " ", &names);
	return string_vec__has(&names, tracer);
}

static struct error *ftrace__choose_folder(struct ftrace *self, const char *tracer)
{
	char *current __free = NULL;

	TRY(tracefs__find(self->config->tracefs, &self->root));
	self->folder = xasprintf("%s/instances/perf-ftrace-%d-%" PRIx64, self->root, getpid(), clock__now());
	TRY(janitor__plan(&self->janitor, UNDO_RMDIR, self->folder, ""));
	if (mkdir(self->folder, 0700))
		return error__hint(error__from_errno(errno, "cannot make an instance of ftrace"),
				   RIGHTS_HINT);
	if (has_tracer(self->folder, tracer))
		return NULL;
	if (!has_tracer(self->root, tracer))
		return error__hint(error__new("this kernel has no %s tracer", tracer),
				   "It needs CONFIG_FUNCTION%s_TRACER.",
				   self->config->is_graph ? "_GRAPH" : "");
	current = file__read_text("%s/current_tracer", self->root);
	if (!text__equals(current ?: "", "nop"))
		return error__new("this kernel has only one %s tracer, and something else is tracing",
				  tracer);
	replace_string(&self->folder, xstrdup(self->root));
	return NULL;
}

static struct error *ftrace__set_target(struct ftrace *self)
{
	const struct target *target = &self->config->target;
	struct outbuf tids __outbuf = {}, mask __outbuf = {};
	u32_vec words __cleanup(vec__exit) = {};

	TRY(target__resolve(target, self->workload.pid, &self->scope));
	thread_map__for_each(thread, &self->scope.threads)
		outbuf__printf(&tids, "%d ", thread->tid);
	if (!thread_map__is_any(&self->scope.threads))
		TRY(ftrace__set(self, "set_ftrace_pid", outbuf__str(&tids)));
	if (self->config->follows_children)
		TRY(ftrace__set_option(self, "function-fork", "1"));
	if (!target->cpus)
		return NULL;
	cpu_map__for_each(cpu, &self->scope.cpus)
		*vec__slot(&words, *cpu / 32) |= 1U << *cpu % 32;
	while (words.nr--)
		outbuf__printf(&mask, "%x%s", words.at[words.nr], words.nr ? "," : "");
	return ftrace__set(self, "tracing_cpumask", outbuf__str(&mask));
}

/* Some options exist only while their tracer is chosen, which is once the filters keep it cheap. */
static struct error *ftrace__set_up(struct ftrace *self)
{
	const struct ftrace_config *config = self->config;
	const char *tracer = config->is_graph ? "function_graph" : "function";
	char *kilobytes __free = xasprintf("%" PRIu64, max(config->buffer_size / KB, (u64)1));

	TRY(ftrace__choose_folder(self, tracer));
	TRY(ftrace__set(self, "tracing_on", "0"));
	if (config->buffer_size)
		TRY(ftrace__set(self, "buffer_size_kb", kilobytes));
	TRY(ftrace__set_target(self));
	TRY(ftrace__set_list(self, "set_ftrace_filter", &config->traced));
	TRY(ftrace__set_list(self, "set_ftrace_notrace", &config->untraced));
	TRY(ftrace__set_list(self, "set_graph_function", &config->roots));
	TRY(ftrace__set_list(self, "set_graph_notrace", &config->pruned));
	vec__for_each(option, &config->options) {
		if (strchr(*option, '='))
			TRY(ftrace__apply_option(self, *option));
	}
	TRY(ftrace__set(self, "current_tracer", tracer));
	TRY(ftrace__set_option(self, "irq-info", "0"));
	if (self->reader->wants_calls)
		TRY(ftrace__set_option(self, "funcgraph-tail", "1"));
	vec__for_each(option, &config->options) {
		if (!strchr(*option, '='))
			TRY(ftrace__apply_option(self, *option));
	}
	return NULL;
}

/* Returns whether there may be more at once. */
static bool ftrace__read(struct ftrace *self)
{
	struct outbuf *text = &self->pending;
	ssize_t len = 0;

	for (int i = 0; i < READS_PER_ROUND; i++) {
		char *line, *end;

		len = read(self->pipe, outbuf__append(text, READ_SIZE), READ_SIZE);
		text->len -= READ_SIZE - max(len, (ssize_t)0);
		if (len <= 0)
			break;
		for (line = text->data; (end = memchr(line, '\n', text->data + text->len - line));
		     line = end + 1) {
			*end = 0;
			self->reader->handle(self->reader, line);
		}
		text->len -= line - text->data;
		memmove(text->data, line, text->len);
	}
	if (self->reader->out)
		outbuf__drain(self->reader->out);
	return len > 0;
}

static struct error *ftrace__open_pipe(struct ftrace *self)
{
	char *path __free = xasprintf("%s/trace_pipe", self->folder),
		   *header __free = file__read_text("%s/trace", self->folder);

	for (char *rest = header; rest && *rest == '#' && !self->reader->wants_calls;)
		self->reader->handle(self->reader, strsep(&rest, "\n"));
	self->pipe = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	return self->pipe < 0 ? error__from_errno(errno, "cannot open %s", path) : NULL;
}

static bool ftrace__is_over(struct ftrace *self)
{
	struct received_signal received;

	if (signals__next(&self->signals, &received)) {
		workload__forward(&self->workload, &received);
		return true;
	}
	return workload__has_ended(&self->workload) ||
	       target__has_exited(&self->config->target, &self->scope) ||
	       (self->reader->out && self->reader->out->write_errno);
}

static u64 ftrace__nr_lost(const struct ftrace *self)
{
	u32_vec cpus __cleanup(vec__exit) = {};
	u64 nr_lost = 0;

	directory__list_numbers(&cpus, "cpu", "%s/per_cpu", self->folder);
	vec__for_each(cpu, &cpus) {
		char *stats __free = file__read_text("%s/per_cpu/cpu%u/stats", self->folder, *cpu);

		for (const char *at = stats; at && (at = strstr(at, "overrun: ")); at++)
			nr_lost += strtoull(at + strlen("overrun: "), NULL, 10);
	}
	return nr_lost;
}

struct error *ftrace__run(struct ftrace_config *config, struct ftrace_reader *reader, struct log *log,
			  int *exit_status)
{
	struct ftrace self __cleanup(ftrace__exit) = { config, reader, .pipe = -1 };
	bool is_on = !config->delay_ms;
	u64 start;

	target__apply_defaults(&config->target, config->command[0], log);
	TRY(signals__init(&self.signals));
	if (config->command[0])
		TRY(workload__fork(&self.workload, config->command, &self.signals, false));
	TRY(ftrace__set_up(&self));
	TRY(ftrace__open_pipe(&self));
	TRY(ftrace__set(&self, "tracing_on", is_on ? "1" : "0"));
	TRY(workload__start(&self.workload));
	for (start = clock__now(); !ftrace__is_over(&self);) {
		if (!is_on && clock__now() - start >= config->delay_ms * NSEC_PER_MSEC) {
			TRY(ftrace__set(&self, "tracing_on", "1"));
			is_on = true;
		}
		if (!ftrace__read(&self))
			poll(&(struct pollfd){ .fd = self.signals.fd, .events = POLLIN }, 1, POLL_MS);
	}
	TRY(ftrace__set(&self, "tracing_on", "0"));
	while (ftrace__read(&self))
		;
	if (ftrace__nr_lost(&self))
		log__error(log, LOG_LEVEL_WARNING,
			   error__hint(error__new("%" PRIu64 " events were lost", ftrace__nr_lost(&self)),
				       "Use a larger buffer (-m), or trace fewer functions."));
	workload__finish(&self.workload, &self.signals);
	*exit_status = self.workload.was_dismissed ? 0 : self.workload.exit_status;
	return NULL;
}

/* A call without others in it is "0.512 us | name();", and the end of any other has its name in a comment. */
bool graph_line__parse(char *line, const char **function, u64 *nsec)
{
	char *unit = strstr(line, " us "), *name = unit ? strchr(unit, '|') : NULL, *number = unit;

	if (!name)
		return false;
	while (number > line && number[-1] != ' ')
		number--;
	*unit = 0;
	if (!text__to_nsec(number, nsec))
		return false;
	*nsec /= NSEC_PER_SEC / NSEC_PER_USEC;
	name += strspn(name, "| }/*");
	name[strcspn(name, "( ")] = 0;
	*function = name;
	return *name;
}
