// SPDX-License-Identifier: GPL-2.0
#include "util/probe/installed.h"

#include <errno.h>

#include "lib/text.h"
#include "util/probe/janitor.h"

#define RIGHTS_HINT "Making and removing probes needs root, or the right to write to tracefs."

char *probe__list_path(const char *root, const struct probe *probe)
{
	return xasprintf("%s/%cprobe_events", root, probe->is_kernel ? 'k' : 'u');
}

char *probe__removal(const struct probe *probe)
{
	return xasprintf("-:%s/%s\n", probe->group, probe->event);
}

/* "p:GROUP/EVENT PLACE FETCHES", where the "r" of a return probe may have a number after it. */
static void add_line(char *rest, struct probe probe, probe_vec *probes)
{
	const char *kind = strsep(&rest, ":"), *group = strsep(&rest, "/"), *event = strsep(&rest, " ");

	if (!rest)
		return;
	probe.is_return = *kind == 'r';
	probe.group = xstrdup(group);
	probe.event = xstrdup(event);
	probe.place = xstrndup(rest, strcspn(rest, " "));
	probe.fetches = xstrdup(strchrnul(rest, ' '));
	vec__push(probes, probe);
}

struct error *installed_probes__read(const char *root, probe_vec *probes)
{
	for (int is_kernel = 1; is_kernel >= 0; is_kernel--) {
		struct probe kind = { .is_kernel = is_kernel };
		char *path __free = probe__list_path(root, &kind);
		struct outbuf text __outbuf = {};

		if (access(path, F_OK) && errno == ENOENT)
			continue;
		TRY(error__hint(file__read(path, &text), RIGHTS_HINT));
		for (char *rest = (char *)outbuf__str(&text); rest;)
			add_line(strsep(&rest, "\n"), kind, probes);
	}
	return NULL;
}

static const struct probe *probe_vec__find(const probe_vec *probes, const char *group, const char *event)
{
	vec__for_each(probe, probes) {
		if (text__equals(probe->group, group) && text__equals(probe->event, event))
			return probe;
	}
	return NULL;
}

bool probe_vec__is_first_of_event(const probe_vec *probes, const struct probe *probe)
{
	return probe_vec__find(probes, probe->group, probe->event) == probe;
}

struct error *probes__avoid_taken_names(probe_vec *probes, const probe_vec *installed, bool renames)
{
	vec__for_each(probe, probes) {
		char *taken __free = xstrdup(probe->event), *name __free = xstrdup(taken);

		if (!probe_vec__find(installed, probe->group, taken))
			continue;
		if (!renames)
			return error__hint(error__new("the event %s:%s exists already", probe->group, taken),
					   "Remove it with perf probe -d, or add another with --force.");
		for (int i = 1; probe_vec__find(installed, probe->group, name) ||
				probe_vec__find(probes, probe->group, name);
		     i++)
			replace_string(&name, xasprintf("%s_%d", taken, i));
		vec__for_each(twin, probes) {
			if (text__equals(twin->group, probe->group) && text__equals(twin->event, taken))
				replace_string(&twin->event, xstrdup(name));
		}
	}
	return NULL;
}

/* The kernel logs three lines: the cause, the command, and a mark below the fault. */
static struct error *explain_refusal(const char *root, const struct probe *probe, const char *line,
				     int errnum)
{
	char *log __free = file__read_text("%s/error_log", root), *cause = NULL;

	if (errnum == EACCES || errnum == EPERM || errnum == EROFS)
		return error__hint(error__from_errno(errnum, "cannot make a probe"), RIGHTS_HINT);
	for (char *at = log; at && (at = strstr(at, "error: ")); at++)
		cause = at + strlen("error: ");
	if (cause && strstr(cause, line))
		return error__new("the kernel refuses the probe '%s': %.*s", line, (int)strcspn(cause, "\n"),
				  cause);
	if (errnum == ENOENT && !probe->is_kernel)
		return error__from_errno(errnum, "the kernel cannot open the file of '%s'", line);
	return error__from_errno(errnum, "the kernel refuses the probe '%s'", line);
}

static struct error *probe__install(const char *root, const struct probe *probe)
{
	char *path __free = probe__list_path(root, probe);
	struct outbuf line __outbuf = {};
	int errnum;

	if (access(path, F_OK) && errno == ENOENT)
		return error__hint(error__new("this kernel has no %cprobes", probe->is_kernel ? 'k' : 'u'),
				   "They need a kernel built with CONFIG_%cPROBE_EVENTS.",
				   probe->is_kernel ? 'K' : 'U');
	probe__print(probe, &line);
	errnum = tracefs_file__write(path, outbuf__str(&line), false);
	return errnum ? explain_refusal(root, probe, outbuf__str(&line), errnum) : NULL;
}

struct error *probes__install(const char *root, const probe_vec *probes)
{
	vec__for_each(probe, probes) {
		struct error *err = probe__install(root, probe);

		if (!err)
			continue;
		for (const struct probe *made = probes->at; made < probe; made++)
			error__discard(probe__remove(root, made));
		return err;
	}
	return NULL;
}

struct error *probe__remove(const char *root, const struct probe *probe)
{
	char *path __free = probe__list_path(root, probe), *line __free = probe__removal(probe);
	int errnum = tracefs_file__write(path, line, false);

	if (!errnum)
		return NULL;
	return error__hint(
		error__from_errno(errnum, "cannot remove the event %s:%s", probe->group, probe->event),
		errnum == EBUSY ? "Something is still recording it." : RIGHTS_HINT);
}

bool probe__matches(const struct probe *probe, const char *filter)
{
	char *name __free = xasprintf("%s:%s", probe->group, probe->event);

	return name_filter__matches(filter, strchr(filter, ':') ? name : probe->event);
}
