// SPDX-License-Identifier: GPL-2.0
#include "tests/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "lib/clock.h"
#include "lib/escape.h"
#include "lib/file.h"
#include "lib/text.h"
#include "tests/junit.h"
#include "tests/test.h"

#define TIME_LIMIT_SEC 300
#define WIDEST_DESCRIPTION 90

enum outcome { OUTCOME_PENDING, OUTCOME_PASSED, OUTCOME_FAILED, OUTCOME_SKIPPED, NR_OUTCOMES };

struct attempt {
	const struct test_case *test;
	enum outcome outcome;
	pid_t pid; /* while it runs; it leads a process group */
	u64 start, deadline;
	double seconds, cpu_seconds; /* once it is over */
	char *dir;
	struct outbuf output;
};

struct runner {
	const struct runner_config *config;
	const struct catalog *catalog;
	struct outbuf *out;
	char *program;
	sigset_t awaited, old_mask;
	VEC(struct attempt) attempts;
	size_t nr_started, nr_running, nr_printed;
	unsigned int totals[NR_OUTCOMES];
	int width;
	struct junit junit;
};

static void forget_user_settings(void)
{
	static const char *const variables[] = {
		"DEBUGINFOD_URLS",
		"LESS",
		"NO_COLOR",
		"PAGER",
		"PERF_BUILDID_DIR",
		"PERF_CONFIG",
		"PERF_CONFIG_NOGLOBAL",
		"PERF_EXEC_PATH",
		"PERF_PAGER",
		"CDPATH",
		"TMUX",
		"XDG_CACHE_HOME",
		"XDG_CONFIG_HOME",
	};

	array__for_each(variable, variables)
		unsetenv(*variable);
	setenv("PERF_CONFIG_NOSYSTEM", "1", true);
}

/* A run under nohup, in the background of a script or with a strict umask must be like any other. */
static void reset_inherited_state(void)
{
	sigset_t none;

	for (int number = 1; number < SIGRTMIN; number++)
		signal(number, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	umask(022);
}

static __noreturn void runner__exec(const struct runner *runner, const struct attempt *attempt)
{
	const struct test_case *test = attempt->test;
	int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
	int output =
		chdir(attempt->dir) ? -1 : open(".output", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);

	setpgid(0, 0);
	reset_inherited_state();
	if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
	    dup2(output, STDERR_FILENO) >= 0) {
		setenv("HOME", attempt->dir, true);
		setenv("PERF", runner->program, true);
		setenv("PERF_TESTS", runner->catalog->dir ?: "", true);
		forget_user_settings();

		if (test->script)
			execlp("bash", "bash", xasprintf("%s/shell/lib/run.sh", runner->catalog->dir),
			       test->script, test->name, (char *)NULL);
		else
			execl(runner->program, "perf", "test", "--unit", test->name, (char *)NULL);
	}
	perror("cannot start the test");
	_exit(EXIT_STATUS_FAILED);
}

static struct error *runner__start(struct runner *runner, struct attempt *attempt)
{
	if (attempt->test->skipped_by_user) {
		outbuf__puts(&attempt->output, "user override");
		attempt->outcome = OUTCOME_SKIPPED;
		return NULL;
	}

	attempt->dir = xasprintf("%s/perf-test.XXXXXX", getenv("TMPDIR") ?: "/tmp");
	if (!mkdtemp(attempt->dir))
		return error__from_errno(errno, "cannot create %s", attempt->dir);

	attempt->start = clock__now();
	attempt->deadline = attempt->start + TIME_LIMIT_SEC * NSEC_PER_SEC;
	attempt->pid = fork();
	if (attempt->pid < 0)
		return error__from_errno(errno, "cannot start a test");
	if (!attempt->pid)
		runner__exec(runner, attempt);
	setpgid(attempt->pid, attempt->pid);
	runner->nr_running++;
	return NULL;
}

static double timeval__seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* Ends the test and whatever it left running, and collects its result. */
static void attempt__finish(struct attempt *attempt)
{
	char *output_path __free = xasprintf("%s/.output", attempt->dir);
	struct rusage usage = {};
	int status = 0;

	kill(-attempt->pid, SIGKILL);
	wait4(attempt->pid, &status, 0, &usage);
	attempt->pid = 0;
	attempt->seconds = (double)(clock__now() - attempt->start) / NSEC_PER_SEC;
	attempt->cpu_seconds = timeval__seconds(usage.ru_utime) + timeval__seconds(usage.ru_stime);

	error__delete(file__read(output_path, &attempt->output));
	error__delete(file__remove_tree(attempt->dir));

	if (WIFSIGNALED(status))
		outbuf__printf(&attempt->output, "%s\n",
			       clock__now() > attempt->deadline ? "Out of time" :
								  strsignal(WTERMSIG(status)));
	if (WIFEXITED(status) && WEXITSTATUS(status) == TEST_STATUS_SKIPPED)
		attempt->outcome = OUTCOME_SKIPPED;
	else
		attempt->outcome = status ? OUTCOME_FAILED : OUTCOME_PASSED;
}

/* Leaves the process unreaped, so that its group's id cannot be reused before the group is killed. */
static bool attempt__is_over(const struct attempt *attempt)
{
	siginfo_t info = {};

	waitid(P_PID, attempt->pid, &info, WEXITED | WNOHANG | WNOWAIT);
	return info.si_pid || clock__now() > attempt->deadline;
}

static struct error *runner__wait(struct runner *runner)
{
	int received = sigtimedwait(&runner->awaited, NULL, &(struct timespec){ .tv_sec = 1 });

	if (received > 0 && received != SIGCHLD)
		return error__new("stopped: %s", strsignal(received));

	vec__for_each(attempt, &runner->attempts) {
		if (attempt->pid > 0 && attempt__is_over(attempt)) {
			attempt__finish(attempt);
			runner->nr_running--;
		}
	}
	return NULL;
}

/*
 * Ends a test's line. Scripts expect the result at the end of that line, so the time follows it only on a
 * terminal. Otherwise it gets a line of its own, on standard error.
 */
static void runner__print_time(const struct runner *runner, const struct attempt *attempt)
{
	struct outbuf *out = runner->out;

	if (attempt->start && isatty(out->fd))
		outbuf__printf(out, "  %.2f s", attempt->seconds);
	outbuf__putc(out, '\n');
	outbuf__drain(out);
	if (attempt->start && !isatty(out->fd))
		fprintf(stderr, "     test %u took %.2f s, and %.2f s of CPU time\n", attempt->test->number,
			attempt->seconds, attempt->cpu_seconds);
}

/* `nr` is 0 for all of them. */
static const char *last_lines(const char *text, u32 nr)
{
	for (size_t at = strlen(text); nr && at > 1; at--) {
		if (text[at - 2] == '\n' && !--nr)
			return text + at - 1;
	}
	return text;
}

/* Returns the start of the next line. */
static const char *print_quoted_line(struct outbuf *out, const char *line)
{
	size_t len = strcspn(line, "\n");

	outbuf__puts(out, "     | ");
	outbuf__escaped_bytes(out, line, len);
	outbuf__putc(out, '\n');
	return line + len + (line[len] == '\n');
}

static void runner__add_to_junit(struct runner *runner, struct attempt *attempt, const char *reason_to_skip)
{
	junit__add(&runner->junit,
		   &(struct junit_case){
			   .suite = attempt->test->script ? path__basename(attempt->test->script) : "unit",
			   .name = attempt->test->description,
			   .seconds = attempt->seconds,
			   .has_failed = attempt->outcome == OUTCOME_FAILED,
			   .reason_to_skip = attempt->outcome == OUTCOME_SKIPPED ? reason_to_skip : NULL,
			   .output = outbuf__str(&attempt->output),
		   });
}

static void runner__print(struct runner *runner, struct attempt *attempt)
{
	string_vec lines __cleanup(string_vec__exit) = {};
	struct outbuf *out = runner->out;

	text__split(outbuf__str(&attempt->output), "\n", &lines);
	outbuf__printf(out, "%3u: %-*s : ", attempt->test->number, runner->width, attempt->test->description);
	if (attempt->outcome == OUTCOME_SKIPPED)
		outbuf__printf(out, "Skip (%s)", lines.nr ? vec__last(&lines) : "no reason given");
	else
		outbuf__puts(out, attempt->outcome == OUTCOME_PASSED ? "Ok" : "FAILED!");
	runner__print_time(runner, attempt);
	runner__add_to_junit(runner, attempt, lines.nr ? vec__last(&lines) : "");

	if (attempt->outcome == OUTCOME_FAILED || runner->config->verbose ||
	    (attempt->outcome == OUTCOME_PASSED && runner->config->shows_passed)) {
		u32 limit = runner->config->verbose || attempt->outcome != OUTCOME_FAILED ?
				    0 :
				    runner->config->nr_failure_lines;

		for (const char *line = last_lines(outbuf__str(&attempt->output), limit); *line;)
			line = print_quoted_line(out, line);
	}
	outbuf__drain(out);
	runner->totals[attempt->outcome]++;
}

/* The failures have long scrolled away when a run ends, and many logs keep only their last lines. */
static void runner__print_summary(struct runner *runner)
{
	struct outbuf *out = runner->out;

	vec__for_each(attempt, &runner->attempts) {
		const char *output = outbuf__str(&attempt->output);

		if (attempt->outcome != OUTCOME_FAILED)
			continue;
		outbuf__printf(out, "Test %u failed: %s\n", attempt->test->number,
			       attempt->test->description);
		if (*output)
			print_quoted_line(out, strstr(output, "FAIL: ") ?: last_lines(output, 1));
	}
	outbuf__printf(out, "%u passed, %u failed, %u skipped\n", runner->totals[OUTCOME_PASSED],
		       runner->totals[OUTCOME_FAILED], runner->totals[OUTCOME_SKIPPED]);
}

static void runner__init(struct runner *runner)
{
	static const int signals[] = { SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGPIPE };

	runner->program = path__of_program();
	vec__for_each(test, &runner->catalog->cases) {
		for (u32 run = 0; run < (test->skipped_by_user ? 1 : runner->config->runs); run++)
			vec__add(&runner->attempts)->test = test;
		runner->width = min(max(runner->width, (int)strlen(test->description)), WIDEST_DESCRIPTION);
	}

	sigemptyset(&runner->awaited);
	array__for_each(number, signals)
		sigaddset(&runner->awaited, *number);
	sigprocmask(SIG_BLOCK, &runner->awaited, &runner->old_mask);
}

static void runner__exit(struct runner *runner)
{
	vec__for_each(attempt, &runner->attempts) {
		if (attempt->pid > 0)
			attempt__finish(attempt);
		outbuf__exit(&attempt->output);
		free(attempt->dir);
	}
	vec__exit(&runner->attempts);
	outbuf__exit(&runner->junit.cases);
	free(runner->program);
	sigprocmask(SIG_SETMASK, &runner->old_mask, NULL);
}

struct error *runner__run(const struct runner_config *config, const struct catalog *catalog,
			  struct outbuf *out, int *exit_status)
{
	struct runner runner __cleanup(runner__exit) = { .config = config, .catalog = catalog, .out = out };
	struct output_file xml __output_file = {};

	runner__init(&runner);
	if (config->junit)
		TRY(output_file__open(&xml, &(struct output_file_config){ .path = config->junit,
									  .links = FOLLOW_UNPLANTED_LINKS,
									  .mode = DEFFILEMODE }));
	while (runner.nr_printed < runner.attempts.nr) {
		struct attempt *oldest = &runner.attempts.at[runner.nr_printed];

		if (oldest->outcome != OUTCOME_PENDING) {
			runner__print(&runner, oldest);
			runner.nr_printed++;
		} else if (runner.nr_started < runner.attempts.nr && runner.nr_running < config->jobs) {
			TRY(runner__start(&runner, &runner.attempts.at[runner.nr_started++]));
		} else {
			TRY(runner__wait(&runner));
		}
	}

	runner__print_summary(&runner);
	if (runner.totals[OUTCOME_FAILED])
		*exit_status = EXIT_STATUS_FAILED;
	if (config->junit)
		junit__write(&runner.junit, xml.out);
	return output_file__commit(&xml);
}
