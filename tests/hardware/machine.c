// SPDX-License-Identifier: GPL-2.0
/* The description of the machine that comes before the checks. */
#include <errno.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/text.h"
#include "tests/hardware/hardware.h"
#include "util/event/pmu.h"
#include "util/event/system.h"

static void print_label(const char *label, struct outbuf *out)
{
	outbuf__padded(out, label, -14);
}

static void print_text(const char *text, struct outbuf *out)
{
	outbuf__escaped_bytes(out, text, strlen(text));
}

/* Adds each distinct value of the key in a file of "KEY: VALUE" or KEY="VALUE" lines. */
static void find_values(const string_vec *lines, const char *key, string_vec *values)
{
	vec__for_each(line, lines) {
		const char *rest = text__starts_with(*line, key) ? *line + strlen(key) : "";
		char *value;

		rest += strspn(rest, " \t");
		if (*rest != ':' && *rest != '=')
			continue;
		rest += strspn(rest, ":= \"");
		value = xasprintf("%.*s", (int)strcspn(rest, "\""), rest);
		if (string_vec__has(values, value))
			free(value);
		else
			vec__push(values, value);
	}
}

static void read_lines(const char *path, string_vec *lines)
{
	struct outbuf text __outbuf = {};

	error__delete(file__read(path, &text));
	text__split(outbuf__str(&text), "\n", lines);
}

static void describe_system(struct outbuf *out)
{
	string_vec lines __cleanup(string_vec__exit) = {}, names __cleanup(string_vec__exit) = {};
	struct utsname system = {};

	uname(&system);
	print_label("perf", out);
	outbuf__puts(out, PERF_VERSION ", compiler " __VERSION__ "\n");
	print_label("kernel", out);
	outbuf__printf(out, "%s %s %s\n", system.release, system.machine, system.version);

	read_lines("/etc/os-release", &lines);
	find_values(&lines, "PRETTY_NAME", &names);
	print_label("distribution", out);
	print_text(names.nr ? names.at[0] : "unknown", out);
	outbuf__putc(out, '\n');
}

/* A machine with several kinds of core has several values for some keys. */
static void describe_processor(struct outbuf *out)
{
	static const char *const keys[] = { "model name", "cpu family",	 "model",
					    "stepping",	  "microcode",	 "CPU implementer",
					    "CPU part",	  "CPU variant", "CPU revision" };
	string_vec lines __cleanup(string_vec__exit) = {}, flags __cleanup(string_vec__exit) = {};

	read_lines("/proc/cpuinfo", &lines);
	print_label("CPU", out);
	array__for_each(key, keys) {
		string_vec values __cleanup(string_vec__exit) = {};

		find_values(&lines, *key, &values);
		vec__for_each(value, &values) {
			if (key > keys)
				outbuf__printf(out, "%s ", *key);
			print_text(*value, out);
			outbuf__puts(out, ", ");
		}
	}
	find_values(&lines, "flags", &flags);
	outbuf__printf(out, "%ld of %ld online%s\n", sysconf(_SC_NPROCESSORS_ONLN),
		       sysconf(_SC_NPROCESSORS_CONF),
		       flags.nr && strstr(flags.at[0], " hypervisor") ? ", under a hypervisor" : "");
}

static void describe_core_pmu(const struct pmu *pmu, struct outbuf *out)
{
	string_vec capabilities __cleanup(string_vec__exit) = {};

	print_label("core PMU", out);
	print_text(pmu->name, out);
	if (pmu->has_cpus) {
		outbuf__puts(out, " on CPUs ");
		cpu_map__print(&pmu->cpus, out);
	}
	directory__list(&capabilities, "%s/caps", pmu->directory);
	vec__for_each(name, &capabilities) {
		char *value __free = file__read_text("%s/caps/%s", pmu->directory, *name);

		outbuf__printf(out, ", %s=", *name);
		print_text(value ?: "?", out);
	}
	outbuf__putc(out, '\n');
}

/* A server has hundreds of uncore PMUs, so those are only counted. */
static void describe_pmus(struct outbuf *out)
{
	struct pmus pmus __cleanup(pmus__exit) = {};
	size_t nr_uncore = 0;

	pmus__load(&pmus);
	vec__for_each(pmu, &pmus.all) {
		if (pmu->is_core)
			describe_core_pmu(pmu, out);
	}
	print_label("other PMUs", out);
	vec__for_each(pmu, &pmus.all) {
		if (pmu->is_uncore) {
			nr_uncore++;
		} else if (!pmu->is_core) {
			print_text(pmu->name, out);
			outbuf__puts(out, ", ");
		}
	}
	outbuf__printf(out, "%zu uncore\n", nr_uncore);
}

static void describe_settings(struct outbuf *out)
{
	static const char *const names[] = { "perf_event_paranoid", "perf_event_max_sample_rate",
					     "perf_event_mlock_kb", "nmi_watchdog" };
	struct rlimit lockable = {};

	print_label("settings", out);
	array__for_each(name, names) {
		char *value __free = file__read_text("/proc/sys/kernel/%s", *name);

		outbuf__printf(out, "%s%s=%s", name > names ? ", " : "", *name, value ?: "(absent)");
	}
	outbuf__putc(out, '\n');

	getrlimit(RLIMIT_MEMLOCK, &lockable);
	print_label("user", out);
	outbuf__puts(out, geteuid() ? "ordinary, ulimit -l " : "root, ulimit -l ");
	if (lockable.rlim_cur == RLIM_INFINITY)
		outbuf__puts(out, "unlimited\n");
	else
		outbuf__printf(out, "%" PRIu64 "\n", (u64)lockable.rlim_cur / KB);
}

void hardware__describe_machine(struct outbuf *out)
{
	int errnum = hardware_probe__try(&probe_cycles, false);

	describe_system(out);
	describe_processor(out);
	describe_pmus(out);
	describe_settings(out);
	if (errnum && errnum != EACCES && errnum != EPERM)
		outbuf__puts(
			out,
			"\nThe kernel offers no hardware counters here, so only its clocks and software events are checked.\n");
	outbuf__putc(out, '\n');
	outbuf__drain(out);
}
