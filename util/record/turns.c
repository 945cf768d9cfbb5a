// SPDX-License-Identifier: GPL-2.0
#include "util/record/turns.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>

#include "lib/alloc.h"
#include "lib/file.h"
#include "util/event/cpu-map.h"
#include "util/record/signals.h"

static struct error *turns__make_folders(struct turns *turns)
{
	static const char *const names[] = { "before", "after" };

	if (!turns->kept_in) {
		char *pattern __free = xasprintf("%s/perf-diff.XXXXXX", getenv("TMPDIR") ?: "/tmp");

		if (!mkdtemp(pattern))
			return error__from_errno(errno, "cannot create %s", pattern);
		turns->temporary = take(pattern);
	}
	for (int side = 0; side < 2; side++) {
		turns->sides[side] = xasprintf("%s/%s", turns->kept_in ?: turns->temporary, names[side]);
		if (!access(turns->sides[side], F_OK))
			return error__hint(
				error__new("%s exists already", turns->sides[side]),
				"Its runs would be mixed with the new ones: remove it, or keep these elsewhere.");
	}
	TRY(file__make_directories(turns->sides[0], ACCESSPERMS));
	return file__make_directories(turns->sides[1], ACCESSPERMS);
}

static struct error *turns__take_one(const struct turns *turns, char *const commands[2], u32 run, int side)
{
	char *output __free = xasprintf("%s/%u.data", turns->sides[side], run);

	return turns->record(turns->context, commands[side], output, run == 1);
}

static struct error *keep_to_cpu(int cpu)
{
	struct cpu_map cpus __cleanup(cpu_map__exit) = {};
	int errnum;

	cpu_map__add(&cpus, cpu);
	errnum = cpu_map__bind(&cpus, pthread_self());
	return errnum ? error__from_errno(errnum, "cannot keep the commands to CPU %d", cpu) : NULL;
}

static struct error *turns__take_together(struct turns *turns, char *const commands[2], u32 run)
{
	struct signals signals __cleanup(signals__exit) = {};
	struct error *err = NULL;
	int cpu = sched_getcpu();
	pid_t recorders[2] = {};

	TRY(signals__init(&signals));
	for (int side = 0; side < 2 && !err; side++) {
		recorders[side] = fork();
		if (recorders[side] < 0)
			err = error__from_errno(errno, "cannot start a recorder");
		if (recorders[side])
			continue;
		signals__exit(&signals);
		err = keep_to_cpu(cpu) ?: turns__take_one(turns, commands, run, side);
		if (turns->fatal_signal != SIGINT && turns->fatal_signal != SIGTERM)
			log__error(turns->log, LOG_LEVEL_ERROR, err);
		_exit(err ? EXIT_STATUS_FAILED : 0);
	}
	for (int side = 0; side < 2 && recorders[side] > 0; side++) {
		if (err || signals.last_received)
			kill(recorders[side], SIGTERM);
		if (signals__wait_for(&signals, recorders[side]) && !err)
			err = error__new("run %u was not completed, so nothing is compared", run);
	}
	signals__exit(&signals);
	turns->fatal_signal = signals.last_received;
	return err ?: turns->fatal_signal ? error__new("a signal has ended the runs") : NULL;
}

static struct error *turns__take(struct turns *turns, char *const commands[2])
{
	for (u32 run = 1; run <= turns->nr_runs; run++) {
		if (turns->run_together) {
			TRY(turns__take_together(turns, commands, run));
			continue;
		}
		TRY(turns__take_one(turns, commands, run, 0));
		TRY(turns__take_one(turns, commands, run, 1));
	}
	return NULL;
}

struct error *turns__record(struct turns *turns, char *const commands[2])
{
	int output __close = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	int nothing __close = open("/dev/null", O_RDONLY | O_CLOEXEC);
	struct error *err;

	TRY(turns__make_folders(turns));
	if (output < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return error__from_errno(errno, "cannot redirect the commands");
	err = turns__take(turns, commands);
	dup2(output, STDOUT_FILENO);
	return err;
}

void turns__exit(struct turns *turns)
{
	if (turns->temporary)
		error__delete(file__remove_tree(turns->temporary));
	free(turns->temporary);
	free(turns->sides[0]);
	free(turns->sides[1]);
}
