// SPDX-License-Identifier: GPL-2.0
/* Runs one check: asks the kernel, runs perf, and judges what it printed. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "lib/file.h"
#include "lib/text.h"
#include "tests/hardware/hardware.h"
#include "tests/test.h"
#include "util/record/memory-events.h"

/* Stands in a command for the path of this program, which may have blanks. */
#define THIS_PROGRAM "perf"

const struct hardware_check *hardware_check__find(const char *name)
{
	for (const struct hardware_check *check = hardware_checks; check->name; check++) {
		if (text__equals(check->name, name))
			return check;
	}
	return NULL;
}

struct error *hardware_checks__list(struct catalog *catalog)
{
	for (const struct hardware_check *check = hardware_checks; check->name; check++)
		TRY(catalog__add(catalog, check->name, check->description, NULL));
	return NULL;
}

/* This goes straight to the kernel: a fault in util/event must fail a check, and not skip it. */
int hardware_probe__try(const struct hardware_probe *probe, bool sampling)
{
	struct perf_event_attr attr = probe->attr;
	int fd __close = -1;

	attr.size = sizeof(attr);
	attr.sample_period = sampling ? 1000000 : 0;
	attr.disabled = attr.exclude_kernel = attr.exclude_hv = true;
	fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? errno : 0;
}

static void hardware_check__skip_if_refused(const struct hardware_check *check)
{
	bool sampling = check->measure->fields;
	int errnum = hardware_probe__try(check->probe, sampling);
	char *reason __free = NULL;

	if (errnum == EACCES || errnum == EPERM)
		test__skip(
			"this user may not open events: see perf_event_paranoid, or the container's rules");
	if (errnum) {
		reason = xasprintf("the kernel cannot %s %s: %s", sampling ? "sample" : "count",
				   check->probe->name,
				   errnum == ENOENT ? "it has no such event" : strerror(errnum));
		test__skip(reason);
	}
	if (check->probe->needs_memory_events && !memory_events__exist())
		test__skip("the processor cannot sample loads");
}

static struct error *wait_for_success(pid_t pid, const char *command)
{
	int status;

	if (waitpid(pid, &status, 0) < 0)
		return error__from_errno(errno, "cannot wait for '%s'", command);
	if (WIFSIGNALED(status))
		return error__new("'%s' ended with: %s", command, strsignal(WTERMSIG(status)));
	return status ? error__new("'%s' failed", command) : NULL;
}

/* Appends the command's output to `text`. Its warnings are passed on, since a bug report should have them. */
static struct error *run_command(const char *command, struct outbuf *text)
{
	string_vec words __cleanup(string_vec__exit) = {};
	VEC(char *) argv __cleanup(vec__exit) = {};
	char *program __free = path__of_program();
	posix_spawn_file_actions_t actions;
	int errnum;
	pid_t pid;

	text__split(command, " ", &words);
	vec__for_each(word, &words)
		vec__push(&argv, text__equals(*word, THIS_PROGRAM) ? program : *word);
	vec__push(&argv, NULL);

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "printed", O_WRONLY | O_CREAT | O_TRUNC,
					 0600);
	errnum = posix_spawn(&pid, program, &actions, NULL, argv.at, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (errnum)
		return error__from_errno(errnum, "cannot run %s", program);
	TRY(wait_for_success(pid, command));
	return file__read("printed", text);
}

static char *hardware_check__command(const struct hardware_check *check, double amount)
{
	return xasprintf(THIS_PROGRAM " %s %s -- " THIS_PROGRAM " test -w %s %.15g",
			 check->measure->command	?:
				 check->measure->fields ? "record -q -N" :
							  "stat -x, --log-fd 1",
			 check->options, check->workload, amount);
}

struct error *hardware_check__read(const struct hardware_check *check, struct outbuf *text)
{
	char *command __free =
		xasprintf(THIS_PROGRAM " script -i perf.data --no-inline -F %s", check->measure->fields);

	return run_command(command, text);
}

struct error *hardware_check__judge(const struct hardware_check *check, const struct evidence *evidence,
				    struct outbuf *out)
{
	struct outbuf remark __outbuf = {};
	double value;

	outbuf__printf(out, "expected %g to %g %s\n", check->low, check->high, check->unit);
	TRY(check->measure->reduce(evidence, &value, &remark));
	outbuf__printf(out, "measured %.4g (%s)\n", value, outbuf__str(&remark));
	if (value >= check->low && value <= check->high)
		return NULL;
	return error__new("the measured value is too %s", value < check->low ? "low" : "high");
}

struct error *hardware_check__run(const struct hardware_check *check, struct outbuf *out)
{
	char *command __free = hardware_check__command(check, check->amount);
	char *idle_command __free = hardware_check__command(check, 0);
	struct outbuf text __outbuf = {}, idle_text __outbuf = {};
	struct error *err;

	hardware_check__skip_if_refused(check);
	TRY(run_command(command, &text));
	TRY(check->measure->fields ? hardware_check__read(check, &text) :
				     run_command(idle_command, &idle_text));
	err = hardware_check__judge(
		check, &(struct evidence){ outbuf__str(&text), outbuf__str(&idle_text), check->amount }, out);
	outbuf__drain(out);
	return error__hint(err, "It ran: %s", command);
}
