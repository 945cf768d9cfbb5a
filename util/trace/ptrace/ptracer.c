// SPDX-License-Identifier: GPL-2.0
#include "util/trace/ptrace/ptracer.h"

#include <errno.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/wait.h>

#include "lib/compat.h"
#include "lib/file.h"
#include "util/event/probe.h"
#include "util/event/tracefs.h"
#include "util/trace/notes.h"
#include "util/trace/ptrace/tracees.h"

/* While more than this waits for the main thread, the tasks wait too. Nothing is ever lost. */
#define MAX_WAITING (8 * MB)

/* Interrupts the tracing thread's wait. From outside, it does nothing, as by default. */
#define WAKING_SIGNAL SIGURG

/* ---- Whether to use it ---- */

static struct error *check_tracepoints(const struct capture_config *capture)
{
	const struct evsel in_kernel = { .attr = { .type = PERF_TYPE_SOFTWARE,
						   .config = PERF_COUNT_SW_DUMMY } };
	const char *tracefs;
	int errnum;
	u64 id;

	TRY(tracefs__find(capture->evlist.tracefs, &tracefs));
	TRY(tracefs__id(tracefs, "raw_syscalls/sys_enter", &id));
	errnum = evsel__probe(&in_kernel, NULL, 0, CPU_ANY);
	return errnum ? error__from_errno(errnum, "cannot watch the kernel with perf events") : NULL;
}

/* What was asked for that only perf events can do, or NULL. */
static const char *beyond_ptrace(const struct capture_config *capture, const struct selection *selection)
{
	const struct target *target = &capture->target;

	if (target->all_cpus || target->cpus || target->cgroups.nr)
		return "-a, -C or -G";
	if (target__is_command(target) && !capture->command[0])
		return "the whole machine";
	if (selection->has_events || selection->faults || selection->runtime ||
	    !selection__has_syscalls(selection))
		return "events other than system calls";
	return capture->schedule.starts_disabled || capture->schedule.flips.nr ? "-D" : NULL;
}

struct error *ptrace_config__decide(const struct ptrace_config *config, const struct capture_config *capture,
				    const struct selection *selection, struct log *log, bool *is_used)
{
	const char *needer = config->injections.all.nr ? "fault injection" :
			     config->uses_seccomp      ? "--seccomp" :
							 NULL;
	const char *beyond = beyond_ptrace(capture, selection);
	struct error *why __cleanup(error__deletep) = NULL;

	if (needer && config->is_wanted == TRISTATE_OFF)
		return error__usage("%s needs ptrace", needer);
	*is_used = needer || config->is_wanted == TRISTATE_ON;
	if (*is_used && beyond)
		return error__usage("%s cannot be combined with %s", needer ?: "--ptrace", beyond);
	if (config->is_wanted || beyond)
		return NULL;

	why = needer ? error__new("%s needs it", needer) : check_tracepoints(capture);
	*is_used = why;
	if (why)
		log__error(
			log, LOG_LEVEL_WARNING,
			error__hint(
				error__new("using ptrace, which stops the program at each call: %s",
					   why->message),
				needer ?
					"--ptrace leaves this notice out." :
					"Root can trace without stopping it. --ptrace leaves this notice out."));
	return NULL;
}

/* ---- The tracing thread ---- */

static void ptracer__publish(struct ptracer *ptracer, struct outbuf *records)
{
	if (!records->len)
		return;
	pthread_mutex_lock(&ptracer->lock);
	while (ptracer->records.len > MAX_WAITING && !ptracer->should_finish)
		pthread_cond_wait(&ptracer->changed, &ptracer->lock);
	outbuf__write(&ptracer->records, records->data, records->len);
	pthread_mutex_unlock(&ptracer->lock);
	records->len = 0;
}

static void ptracer__note_command_end(struct ptracer *ptracer, int status)
{
	pthread_mutex_lock(&ptracer->lock);
	ptracer->command_status = status;
	ptracer->has_command_status = true;
	pthread_mutex_unlock(&ptracer->lock);

	/* Without their tracer, the calls that a filter stops would fail, so its last task is waited for. */
	if (!ptracer->config->uses_seccomp)
		ptracer->should_finish = true;
}

static struct error *ptracer__serve(struct ptracer *ptracer, struct tracees *tracees)
{
	while (!ptracer->should_finish) {
		int status;
		pid_t tid;

		ptracer__publish(ptracer, &tracees->records);
		tid = waitpid(-1, &status, __WALL | __WNOTHREAD);
		if (tid < 0 && errno == EINTR)
			continue;
		if (tid < 0) {
			/* A thread that was let go may have taken the command's place by an exec. */
			ptracer->holds_command = ptracer->holds_command && ptracer->has_command_status;
			break;
		}
		TRY(tracees__handle(tracees, tid, status));
		if (!WIFSTOPPED(status) && tid == ptracer->capture.workload.pid && ptracer->holds_command)
			ptracer__note_command_end(ptracer, status);
	}
	return NULL;
}

static void mask_signal(int how, int number)
{
	sigset_t mask;

	sigemptyset(&mask);
	sigaddset(&mask, number);
	pthread_sigmask(how, &mask, NULL);
}

static void ptracer__tell(struct ptracer *ptracer, struct error *failure)
{
	pthread_mutex_lock(&ptracer->lock);
	ptracer->failure = error__first(ptracer->failure, failure);
	ptracer->has_attached = true;
	pthread_cond_broadcast(&ptracer->changed);
	pthread_mutex_unlock(&ptracer->lock);
}

static void ptracer__work(void *context)
{
	struct ptracer *ptracer = context;
	struct tracees tracees __cleanup(tracees__exit);
	struct error *err;

	ptracer->tid = gettid();
	mask_signal(SIG_UNBLOCK, WAKING_SIGNAL);
	tracees__init(&tracees, ptracer);
	err = tracees__attach(&tracees);
	if (!err) {
		ptracer__tell(ptracer, NULL);
		err = ptracer__serve(ptracer, &tracees);
	}
	ptracer__publish(ptracer, &tracees.records);
	ptracer__tell(ptracer, err);
	ptracer->has_finished = true;
	eventfd_write(ptracer->done_fd, 1);
}

/* ---- The main thread ---- */

static void do_nothing(int number __maybe_unused)
{
}

/*
 * Stops are waited for, and need no SIGCHLD. Control-Z must not stop us before it has stopped the command,
 * whose handler, if it has one, cannot run without us.
 */
static void ptracer__arrange_signals(struct ptracer *ptracer)
{
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP }, NULL);
	sigaction(WAKING_SIGNAL, &(struct sigaction){ .sa_handler = do_nothing }, NULL);
	mask_signal(SIG_BLOCK, WAKING_SIGNAL);
	if (ptracer->holds_command)
		mask_signal(SIG_BLOCK, SIGTSTP);
}

static void ptracer__add_events(struct ptracer *ptracer)
{
	const struct call_graph *call_graph = &ptracer->capture.config->sampling.call_graph;
	struct evlist *evlist = ptracer->capture.evlist;
	struct trace_source *source = ptracer->source;

	source->notes = evlist__add_unopened(evlist, NOTES_EVENT);
	source->reports = evlist__add_unopened(evlist, REPORTS_EVENT);
	source->blocked = evlist__add_unopened(evlist, BLOCKED_EVENT);
	ptracer->entry = evlist__add_unopened(evlist, ENTRY_EVENT);
	ptracer->exit = evlist__add_unopened(evlist, EXIT_EVENT);
	call_reader__allow_stacks(source->reports, call_graph);
	call_reader__allow_stacks(source->blocked, call_graph);
	call_reader__allow_stacks(ptracer->exit, call_graph);
}

struct error *ptracer__open(struct ptracer *ptracer, struct ptrace_config *config,
			    struct capture_config *capture_config, struct trace_source *source)
{
	struct capture *capture = &ptracer->capture;
	struct sock_fprog filter;

	*ptracer = (struct ptracer){ .capture = { capture_config, &capture_config->evlist, source->log },
				     .config = config,
				     .source = source,
				     .done_fd = eventfd(0, EFD_CLOEXEC),
				     .holds_command = target__is_command(&capture_config->target),
				     .lock = PTHREAD_MUTEX_INITIALIZER,
				     .changed = PTHREAD_COND_INITIALIZER };
	if (ptracer->done_fd < 0)
		return error__from_errno(errno, "cannot start tracing");
	if (!source->syscalls.tables[false].abi)
		return error__new("this architecture's system calls are unknown");
	if (config->uses_seccomp && (!ptracer->holds_command || source->config->no_inherit))
		return error__usage("--seccomp needs a command, whose children are traced too");
	ptracer__add_events(ptracer);
	injections__apply(&config->injections, &source->syscalls);
	if (config->uses_seccomp) {
		ptracer__build_filter(ptracer);
		filter = (struct sock_fprog){ ptracer->filter.nr, ptracer->filter.at };
		capture->workload.filter = &filter;
	}

	TRY(signals__init(&capture->signals));
	if (capture_config->command[0])
		TRY(workload__fork(&capture->workload, capture_config->command, &capture->signals, false));
	ptracer__arrange_signals(ptracer);
	return target__resolve(&capture_config->target, capture->workload.pid, &capture->scope);
}

/* Passes on what the tracing thread has gathered. */
static struct error *ptracer__collect(struct ptracer *ptracer)
{
	struct capture *capture = &ptracer->capture;
	struct error *err;

	pthread_mutex_lock(&ptracer->lock);
	ptracer->delivering.len = 0;
	swap(ptracer->delivering, ptracer->records);
	if (ptracer->has_command_status && capture->workload.state == WORKLOAD_RUNNING)
		workload__note_end(&capture->workload, ptracer->command_status);
	err = take(ptracer->failure);
	pthread_cond_broadcast(&ptracer->changed);
	pthread_mutex_unlock(&ptracer->lock);

	if (!err && ptracer->delivering.len)
		err = capture->sink->deliver(capture->sink, ptracer->delivering.data,
					     ptracer->delivering.len);
	return err ?: capture__end_round(capture);
}

static struct error *ptracer__start(struct capture *capture, struct record_sink *sink)
{
	struct ptracer *ptracer = container_of(capture, struct ptracer, capture);

	capture->sink = sink;
	TRY(job__spawn(&ptracer->job, ptracer__work, ptracer, NULL));
	pthread_mutex_lock(&ptracer->lock);
	while (!ptracer->has_attached)
		pthread_cond_wait(&ptracer->changed, &ptracer->lock);
	pthread_mutex_unlock(&ptracer->lock);
	TRY(ptracer__collect(ptracer));
	return workload__start(&capture->workload);
}

static bool ptracer__is_over(struct ptracer *ptracer)
{
	struct capture *capture = &ptracer->capture;
	bool has_finished = ptracer->has_finished; /* before holds_command, which is final by then */
	struct received_signal received;

	if (signals__next(&capture->signals, &received)) {
		bool goes_on = ptracer->config->uses_seccomp ?
				       workload__runs_unsignalled(&capture->workload) :
				       workload__is_first_ctrl_c(&capture->workload, &received);

		workload__forward(&capture->workload, &received);
		if (!goes_on)
			return true;
	}
	if (ptracer->holds_command)
		return has_finished;
	return workload__has_ended(&capture->workload) ||
	       (has_finished && target__has_tasks(&capture->config->target));
}

static struct error *ptracer__step(struct capture *capture, struct pollfd *others __maybe_unused,
				   size_t nr_others __maybe_unused, int timeout_ms)
{
	struct ptracer *ptracer = container_of(capture, struct ptracer, capture);
	struct pollfd fds[] = { { capture->signals.fd, POLLIN }, { ptracer->done_fd, POLLIN } };
	eventfd_t count;

	if (poll(fds, ARRAY_SIZE(fds), timeout_ms) > 0 && fds[1].revents)
		eventfd_read(ptracer->done_fd, &count);
	capture->has_ended |= ptracer__is_over(ptracer);

	/* A SIGTSTP that has waited takes effect here. */
	if (ptracer->command_is_stopped || !ptracer->holds_command) {
		mask_signal(SIG_UNBLOCK, SIGTSTP);
		mask_signal(SIG_BLOCK, SIGTSTP);
	}
	return ptracer__collect(ptracer);
}

/* The kernel lets the tasks go only a moment after their tracer can be joined. */
static void ptracer__finish(struct ptracer *ptracer)
{
	if (!ptracer->job.has_thread)
		return;
	pthread_mutex_lock(&ptracer->lock);
	ptracer->should_finish = true;
	pthread_cond_broadcast(&ptracer->changed);
	pthread_mutex_unlock(&ptracer->lock);
	while (!ptracer->has_finished) {
		pthread_kill(ptracer->job.thread, WAKING_SIGNAL);
		poll(&(struct pollfd){ ptracer->done_fd, POLLIN }, 1, 1);
	}
	job__wait(&ptracer->job);
	ptracer->job = (struct job){};
	while (!syscall(SYS_tgkill, getpid(), ptracer->tid, 0))
		sched_yield();
	if (ptracer->has_command_status)
		workload__note_end(&ptracer->capture.workload, ptracer->command_status);
}

static struct error *ptracer__stop(struct capture *capture)
{
	struct ptracer *ptracer = container_of(capture, struct ptracer, capture);

	ptracer__finish(ptracer);
	return ptracer__collect(ptracer);
}

const struct live_steps ptracer_steps = { ptracer__start, ptracer__step, ptracer__stop };

void ptracer__exit(struct ptracer *ptracer)
{
	ptracer__finish(ptracer);

	/* Drops a Control-Z that the command has ignored. */
	if (ptracer->holds_command)
		signal(SIGTSTP, signal(SIGTSTP, SIG_IGN));
	capture__exit(&ptracer->capture);
	if (ptracer->config)
		closep(&ptracer->done_fd);
	error__delete(ptracer->failure);
	vec__exit(&ptracer->filter);
	outbuf__exit(&ptracer->records);
	outbuf__exit(&ptracer->delivering);
}
