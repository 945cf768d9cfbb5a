// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/hw_breakpoint.h>

#include "lib/text.h"
#include "tests/test.h"
#include "util/event/hybrid.h"
#include "util/event/names.h"
#include "util/event/open.h"
#include "util/event/parse.h"
#include "util/record/throttling.h"

static void put(const char *pmu, const char *file, const char *text)
{
	char *path __free = xasprintf("sys/bus/event_source/devices/%s/%s", pmu, file);

	test__write_text(path, text);
}

static void make_machine(const char *online)
{
	test__write_text("sys/devices/system/cpu/online", online);
	setenv("SYSFS_PATH", "sys", 1);
}

static void make_pmu(const char *name, const char *type, const char *cpus_file, const char *cpus)
{
	put(name, "type", type);
	put(name, cpus_file, cpus);
	put(name, "format/event", "config:0-7,32-35");
	put(name, "format/umask", "config:8-15");
	put(name, "format/edge", "config:18");
	put(name, "format/ldlat", "config1:0-15");
}

static void make_hybrid(void)
{
	make_machine("0-5,8-11");
	make_pmu("cpu_core", "4", "cpus", "0-7");
	make_pmu("cpu_atom", "10", "cpus", "8-11");
	make_pmu("cpu_asleep", "11", "cpus", "12-13");
}

/* "name[cpus]" for each event, and braces around groups. */
static void check_parse(const char *text, const char *expected)
{
	struct evlist evlist __cleanup(evlist__exit) = {};
	struct outbuf out __outbuf = {};

	CHECK_OK(evlist__parse(&evlist, text));
	evlist__for_each(evsel, &evlist) {
		const struct evsel *leader = evsel->leader;

		outbuf__printf(&out, "%s%s%s[", out.len ? " " : "", evsel->nr_members > 1 ? "{" : "",
			       evsel->name);
		cpu_map__print(&evsel->cpus, &out);
		outbuf__puts(&out, leader != evsel && evsel->index + 1 == leader->index + leader->nr_members ?
					   "]}" :
					   "]");
	}
	CHECK_STR(outbuf__str(&out), expected);
}

/* A name with a colon is first tried as a tracepoint, which could mount the real one. */
static const char *tracefs;

static struct perf_event_attr attr_of(const char *text)
{
	struct evlist evlist __cleanup(evlist__exit) = { .tracefs = tracefs };

	CHECK_OK(evlist__parse(&evlist, text));
	return evlist__at(&evlist, 0)->attr;
}

static void check_error(const char *text, int column, const char *part)
{
	struct evlist evlist __cleanup(evlist__exit) = {};
	char *picture __free = xasprintf("%s\n%*s^", text, column, "");

	CHECK_FAILS(evlist__parse(&evlist, text), picture);
	CHECK_FAILS(evlist__parse(&evlist, text), part);
}

TEST(event_fields, "events: terms fill a PMU's fields, and aliases bring their scale and unit")
{
	struct evlist evlist __cleanup(evlist__exit) = {};

	make_machine("0-3");
	make_pmu("cpu", "4", "cpus", "0-3");
	put("cpu", "events/loads", "event=0xcd,umask=1,ldlat=?");
	make_pmu("power", "20", "cpumask", "0");
	put("power", "events/energy", "event=2");
	put("power", "events/energy.scale", "0.25");
	put("power", "events/energy.unit", "Joules");

	CHECK_EQ(attr_of("cpu/event=0x28f,umask=3,edge/").config, 0x20004038f);
	CHECK_EQ(attr_of("cpu/umask=2,LOADS,ldlat=30/").config, 0x2cd);
	CHECK_EQ(attr_of("loads/ldlat=30/").config1, 30);
	CHECK_EQ(attr_of("cpu/r1a8/").config, 0x1a8);
	CHECK_EQ(attr_of("cpu/config2=7/").config2, 7);
	CHECK_EQ(attr_of("r1a8/edge/").config, 0x401a8);
	CHECK_EQ(attr_of("cpu/instructions/").type, PERF_TYPE_HARDWARE);
	check_parse("cycles:u,cpu/event=1,name='a:b'/k,cs/cpu=1,cpu=3-9/,energy",
		    "cycles:u[] a:b[] cs/cpu=1,cpu=3-9/[1,3] energy[0]");

	CHECK_OK(evlist__parse(&evlist, "power/energy/"));
	CHECK_STR(evlist__at(&evlist, 0)->unit, "Joules");
	CHECK(evlist__at(&evlist, 0)->scale == 0.25);

	check_error("cpu/loads/", 0, "needs a value for its term 'ldlat'");
	check_error("cs,cpu/event=1,umask=256/", 15, "at most 0xff");
	check_error("cpu/evnt=1/", 4, "Did you mean 'event'?");
	check_error("power/enrgy/", 6, "Did you mean 'energy'?");
	check_error("powr/energy/", 0, "Did you mean 'power'?");
	check_error("cs,enrgy", 3, "Did you mean 'energy'?");
}

TEST(event_errors, "events: an error points at its column")
{
	make_machine("0");
	check_error("cs,cylces:u", 3, "Did you mean 'cycles'?");
	check_error("cs:uz", 4, "unknown modifier 'z'");
	check_error("cs:", 3, "expected modifiers");
	check_error("cs,,cs", 3, "expected an event");
	check_error("{cs,faults", 10, "expected ',' or '}'");
	check_error("cs/period=9", 11, "a closing '/'");
	check_error("cs/period=x/", 3, "not a whole number");
	check_error("cs:pppp", 6, "highest precision");
	check_error("mem:here", 4, "expected an address");
	check_error("mem:0x10:wx", 9, "either data");
}

static struct error *parse_repeated(const char *start, const char *repeated, int times, const char *end)
{
	struct evlist evlist __cleanup(evlist__exit) = {};
	struct outbuf text __outbuf = {};

	outbuf__puts(&text, start);
	while (times--)
		outbuf__puts(&text, repeated);
	outbuf__puts(&text, end);
	return evlist__parse(&evlist, outbuf__str(&text));
}

TEST(event_limits, "events: a list, an event, its modifiers and its CPUs are refused past their limits")
{
	make_machine("0");
	CHECK_OK(parse_repeated("", "cs,", 65535, "cs"));
	CHECK_FAILS(parse_repeated("", "cs,", 65536, "cs"), "more than 65536 events");
	CHECK_FAILS(parse_repeated("{", "cs,", 65536, "cs}"), "more than 65536 events");
	CHECK_OK(parse_repeated("cs/name=", "n", 8183, "/"));
	CHECK_FAILS(parse_repeated("cs/name=", "n", 8184, "/"), "longer than 8192 bytes");
	CHECK_OK(parse_repeated("cs:", "u", 64, ""));
	CHECK_FAILS(parse_repeated("{cs}:", "u", 65, ""), "more than 64 modifiers");
	CHECK_OK(parse_repeated("cs/cpu='", "0-65534,", 1, "'/"));
	CHECK_FAILS(parse_repeated("cs/cpu='", "0-65534,", 1, "0'/"), "more than 65535 CPUs");
}

TEST(event_breakpoints, "events: a breakpoint has an address, a length and an access")
{
	struct perf_event_attr attr = attr_of("mem:0x1000/8:w:u");

	CHECK(attr.bp_addr == 0x1000 && attr.bp_len == 8 && attr.bp_type == HW_BREAKPOINT_W &&
	      attr.exclude_kernel);
	attr = attr_of("mem:4096:k");
	CHECK(attr.bp_addr == 0x1000 && attr.bp_len == 4 && attr.bp_type == HW_BREAKPOINT_RW &&
	      attr.exclude_user);
	check_parse("mem:0x10/2:w/name=x/,mem:0x10:x", "x[] mem:0x10:x[]");
}

TEST(event_attr_names, "events: an attr without a name gets upstream's")
{
	static const char *const names[] = { "cycles:H", "cycles:uG", "faults:kppH", "LLC-store-misses",
					     "mem:0x10:rw:u" };

	make_machine("0");
	array__for_each(written, names) {
		struct perf_event_attr attr = attr_of(*written);
		char *name __free = attr__name(&attr);

		CHECK_STR(name + (text__starts_with(name, "page-") ? strlen("page-") : 0), *written);
	}
}

TEST(event_hybrid, "events: a name becomes an event on each PMU that has it, with that PMU's online CPUs")
{
	make_hybrid();
	put("cpu_core", "events/slots", "event=0,umask=4");
	check_parse("cycles:u,cs", "cpu_atom/cycles/u[8-11] cpu_core/cycles/u[0-5] cs[]");
	check_parse("slots/period=9/,r1a",
		    "cpu_core/slots,period=9/[0-5] cpu_atom/r1a/[8-11] cpu_core/r1a/[0-5]");
	check_parse("cpu_*/slots/,cs/cpu=cpu_atom/", "cpu_core/slots/[0-5] cs/cpu=cpu_atom/[8-11]");
	CHECK_EQ(attr_of("cpu_atom/LLC-loads/").config, UINT64_C(10) << 32 | PERF_COUNT_HW_CACHE_LL);
	CHECK_EQ(attr_of("cpu_atom/r1a/").type, 10);
	check_error("cpu_asleep/cycles/", 0, "offline");

	check_parse("{cycles,cs,branches}", "{cpu_atom/cycles/[8-11] cs[8-11] cpu_atom/branches/[8-11]} "
					    "{cpu_core/cycles/[0-5] cs[0-5] cpu_core/branches/[0-5]}");
	check_parse("{cs,cpu_core/cycles/}", "{cs[0-5] cpu_core/cycles/[0-5]}");
}

TEST(event_uncore, "events: a PMU's name may leave out its prefix and its number")
{
	make_machine("0-63");
	make_pmu("uncore_imc_0", "20", "cpumask", "0,32");
	make_pmu("uncore_imc_1", "21", "cpumask", "0,32");
	make_pmu("uncore_imc_free_running_0", "22", "cpumask", "0,32");
	check_parse("imc/event=4/", "uncore_imc_0/event=4/[0,32] uncore_imc_1/event=4/[0,32]");
	check_parse("imc_1/event=4/", "imc_1/event=4/[0,32]");
}

TEST(event_siblings, "events: one event on several PMUs is known by its names")
{
	static const struct {
		const char *name, *shared_name;
		u32 first;
	} events[] = {
		{ "a/cycles/u", "cycles:u", 0 },      { "a/cycles/", "cycles", 1 },
		{ "b/cycles/u", "cycles:u", 0 },      { "a/cycles/u", "cycles:u", 3 },
		{ "b/cycles/u", "cycles:u", 3 },      { "a/cycles:ppp/", "cycles:ppp", 5 },
		{ "b/cycles:ppp/", "cycles:ppp", 5 }, { "a/event=1/", "a/event=1/", 7 },
		{ "b/event=1/", "b/event=1/", 8 },    { "a/x,period=9/k", "x/period=9/k", 9 },
		{ "cs/time/", "cs/time/", 10 },	      { "faults/time/", "faults/time/", 11 },
	};
	struct evlist evlist __cleanup(evlist__exit) = {};

	array__for_each(event, events) {
		struct evsel *evsel = evsel__new("", 0);
		char *shared_name __free = NULL;

		evlist__add(&evlist, evsel);
		evsel__set_name(evsel, event->name);
		shared_name = evsel__name_without_pmu(evsel);
		CHECK_STR(shared_name, event->shared_name);
		CHECK_EQ(evlist__first_sibling(&evlist, evsel)->index, event->first);
	}
}

TEST(event_vendor, "events: libpfm4 supplies the vendor's names")
{
#if defined(HAVE_LIBPFM4) && defined(__x86_64__)
	make_machine("0");
	make_pmu("cpu", "4", "cpus", "0");
	setenv("LIBPFM_FORCE_PMU", "skl", 1);
	tracefs = "absent";
	CHECK_EQ(attr_of("uops_issued.any").config & 0xffff, 0x010e);
	CHECK_EQ(attr_of("cpu/uops_issued.any,umask=2/").config & 0xffff, 0x020e);
	CHECK_EQ(attr_of("UOPS_ISSUED:ANY").config & 0xffff, 0x010e);
	CHECK_EQ(attr_of("skl::UOPS_ISSUED:ANY:c=2:u").config >> 24, 2);
	CHECK(attr_of("skl::UOPS_ISSUED:ANY:c=2:u").exclude_kernel);
	check_error("uops_isued.any", 0, "Did you mean 'uops_issued.any'?");
#else
	test__skip("needs libpfm4 on x86-64");
#endif
}

/* Gives a descriptor that has an id, whatever was asked for. */
static int open_harmless(const struct evsel *evsel __maybe_unused, pid_t tid __maybe_unused,
			 int cpu __maybe_unused, int group_fd __maybe_unused)
{
	struct evsel dummy = {
		.attr = { .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY, .exclude_kernel = 1 }
	};
	int fd = evsel__open_at(&dummy, 0, CPU_ANY, -1);

	if (fd < 0)
		test__skip("this user may not open events");
	return fd;
}

static struct error *open_on(struct evlist *evlist, const char *cpus, typeof(open_harmless) *kernel,
			     struct log *log)
{
	struct event_scope scope __cleanup(event_scope__exit) = { .open_at = kernel };

	thread_map__add(&scope.threads, 0, 0);
	TRY(cpu_map__parse(&scope.cpus, cpus));
	return evlist__open(evlist, &scope, log);
}

static char *cpu_list(u64 mask)
{
	struct outbuf list = {};

	for (int cpu = 0; cpu < 64; cpu++) {
		if (mask & BIT(cpu))
			outbuf__printf(&list, "%d,", 3 * cpu);
	}
	return outbuf__detach(&list);
}

/* Sparse enough for two of them to miss each other now and then. */
static u64 random_cpus(void)
{
	u64 half = test__random(UINT64_MAX);

	return half & test__random(UINT64_MAX);
}

TEST(event_layouts, "events: each is opened on just those of its PMU's CPUs that are online and chosen")
{
	for (int round = 0; round < 50; round++) {
		struct evlist evlist __cleanup(evlist__exit) = {};
		u64 online = ~random_cpus() | 3, chosen = (random_cpus() & online) | 1;
		u64 masks[] = { random_cpus() | 1, random_cpus() | 2, random_cpus() | 2 };
		char *online_list __free = cpu_list(online), *chosen_list __free = cpu_list(chosen);

		make_machine(online_list);
		for (size_t i = 0; i < ARRAY_SIZE(masks); i++) {
			char *list __free = cpu_list(masks[i]);

			make_pmu((char[]){ 'a' + i, 0 }, "8", "cpus", list);
		}
		CHECK_OK(evlist__parse(&evlist, "cycles"));
		CHECK_OK(open_on(&evlist, chosen_list, open_harmless, NULL));
		CHECK_EQ(evlist__nr(&evlist), ARRAY_SIZE(masks));
		evlist__for_each(evsel, &evlist) {
			u64 opened = 0;

			vec__for_each(each, &evsel->fds)
				opened |= BIT(each->cpu / 3);
			CHECK_EQ(opened, masks[evsel->index] & chosen);
		}
	}
}

/* Linux 5.4 on a processor with two counters, which is precise to level 1, and only outside guests. */
static int open_on_old_kernel(const struct evsel *evsel, pid_t tid, int cpu, int group_fd)
{
	const struct perf_event_attr *attr = &evsel->attr;

	errno = EINVAL;
	if ((attr->read_format & PERF_FORMAT_LOST) || attr->build_id || evsel->newer.defer_callchain ||
	    attr->sample_type >= PERF_SAMPLE_CGROUP ||
	    (attr->inherit && evsel__samples(evsel, PERF_SAMPLE_READ)) ||
	    (group_fd >= 0 && evsel->index - evsel->leader->index >= 2))
		return -1;
	errno = EOPNOTSUPP;
	if (attr->precise_ip > 1 || (attr->type == PERF_TYPE_HARDWARE && !attr->exclude_guest))
		return -1;
	return open_harmless(evsel, tid, cpu, group_fd);
}

struct warnings {
	struct log log;
	struct outbuf text;
};

static void warnings__emit(struct log *log, enum log_level level __maybe_unused, const char *message,
			   const char *hint __maybe_unused)
{
	outbuf__printf(&container_of(log, struct warnings, log)->text, "%s\n", message);
}

TEST(event_step_down, "events: precision and newer attr bits step down, and what is missed is told")
{
	struct evlist evlist __cleanup(evlist__exit) = {};
	struct warnings warnings = { .log.emit = warnings__emit };
	struct evsel *evsel;

	make_machine("0");
	CHECK_OK(evlist__parse(&evlist, "cycles:ppp,instructions:P"));
	evsel = evlist__at(&evlist, 0);
	evsel->attr.read_format = PERF_FORMAT_ID | PERF_FORMAT_LOST;
	evsel->attr.sample_type =
		PERF_SAMPLE_TID | PERF_SAMPLE_READ | PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_DATA_PAGE_SIZE;
	evsel->attr.build_id = evsel->attr.ksymbol = evsel->attr.inherit = 1;
	evsel->newer.defer_callchain = 1;
	CHECK_OK(open_on(&evlist, "0", open_on_old_kernel, &warnings.log));

	CHECK_EQ(evsel->attr.read_format, PERF_FORMAT_ID);
	CHECK_EQ(evsel->attr.sample_type, PERF_SAMPLE_TID | PERF_SAMPLE_READ | PERF_SAMPLE_WEIGHT);
	CHECK(evsel->attr.ksymbol && evsel->attr.precise_ip == 1);
	CHECK_EQ(evlist__at(&evlist, 1)->attr.precise_ip, 1);
	CHECK_STR(outbuf__str(&warnings.text),
		  "cycles:ppp does without following new tasks: this kernel is too old\n"
		  "cycles:ppp does without data page sizes: this kernel is too old\n"
		  "cycles:ppp runs at precision 1, the highest that this machine has for it\n");
	outbuf__exit(&warnings.text);
}

TEST(event_weak_group, "events: a group that does not fit fails, unless it is weak")
{
	struct evlist strict __cleanup(evlist__exit) = {}, weak __cleanup(evlist__exit) = {};

	make_machine("0");
	CHECK_OK(evlist__parse(&strict, "{r1,r2,r3,r4}"));
	CHECK_FAILS(open_on(&strict, "0", open_on_old_kernel, NULL), "cannot add the event r3 to its group");
	CHECK_OK(evlist__parse(&weak, "{r1,r2,r3,r4}:W"));
	CHECK_OK(open_on(&weak, "0", open_on_old_kernel, NULL));
	CHECK_EQ(evlist__at(&weak, 0)->nr_members, 2);
	CHECK(evsel__is_leader(evlist__at(&weak, 3)) && evlist__at(&weak, 3)->fds.nr);
}

TEST(event_throttling, "events: throttling is told when it touches a notable share of the samples")
{
	struct warnings warnings = { .log.emit = warnings__emit };

	throttling__report(3, 10, &warnings.log);
	throttling__report(10, 1000000000, &warnings.log);
	CHECK_EQ(warnings.text.len, 0);
	throttling__report(500, 2000, &warnings.log);
	CHECK_STR(outbuf__str(&warnings.text),
		  "the kernel throttled the sampling 500 times, so the busiest code has too few samples\n");
	outbuf__exit(&warnings.text);
}
