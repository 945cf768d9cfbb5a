// SPDX-License-Identifier: GPL-2.0
#include "util/sched/schedstat.h"

#include <ctype.h>

#include "lib/escape.h"
#include "lib/intmap.h"
#include "lib/text.h"

#define FIRST_VERSION 15
#define LAST_VERSION 17
#define NR_PLAIN_DOMAIN_COUNTERS 36

/* A CPU's last counters have 64 bits, and all others 32. */
#define FIRST_WIDE_COUNTER 6

void schedstat__exit(struct schedstat *stats)
{
	vec__for_each(line, &stats->lines) {
		free(line->name);
		free(line->mask);
		free(line->cpus);
	}
	vec__exit(&stats->lines);
}

static size_t schedstat__nr_values(const struct schedstat *stats, const struct schedstat_line *line)
{
	if (line->domain == NO_DOMAIN)
		return NR_CPU_COUNTERS;
	return schedstat__is_detailed(stats) ? MAX_DOMAIN_COUNTERS : NR_PLAIN_DOMAIN_COUNTERS;
}

static bool schedstat_line__is_wide(const struct schedstat_line *line, size_t index)
{
	return line->domain == NO_DOMAIN && index >= FIRST_WIDE_COUNTER;
}

static struct error *schedstat__set_version(struct schedstat *stats, u64 version)
{
	if (version < FIRST_VERSION || version > LAST_VERSION ||
	    (stats->version && stats->version != version))
		return error__new("the counters have version %" PRIu64
				  ", and only one of %d to %d can be read",
				  version, FIRST_VERSION, LAST_VERSION);
	stats->version = version;
	return NULL;
}

/* From "ff,00000001" to "0,32-39". */
static char *list_of_mask(const char *mask)
{
	struct cpu_map cpus __cleanup(cpu_map__exit) = {};
	struct outbuf list __outbuf = {};
	int first = 0;

	for (size_t i = strlen(mask); i-- && first < CPU_MAX - 4;) {
		if (!isxdigit((u8)mask[i]))
			continue;
		for (long bits = strtol((char[]){ mask[i], '\0' }, NULL, 16); bits; bits &= bits - 1)
			cpu_map__add(&cpus, first + __builtin_ctzl(bits));
		first += 4;
	}
	cpu_map__print(&cpus, &list);
	return outbuf__detach(&list);
}

static struct error *schedstat__parse_line(struct schedstat *stats, const char *text)
{
	string_vec words __cleanup(string_vec__exit) = {};
	struct schedstat_line line = { .domain = NO_DOMAIN };
	size_t first = 1;
	u64 number;

	text__split(text, " ", &words);
	if (words.nr == 2 && text__equals(words.at[0], "version") && text__to_u64(words.at[1], &number))
		return schedstat__set_version(stats, number);
	if (words.nr == 2 && text__equals(words.at[0], "timestamp") &&
	    text__to_u64(words.at[1], &stats->jiffies))
		return NULL;

	if (stats->version && text__starts_with(text, "cpu") &&
	    text__to_u64(words.at[0] + strlen("cpu"), &number) && number <= CPU_MAX) {
		line.cpu = number;
	} else if (stats->lines.nr && text__starts_with(text, "domain") &&
		   text__to_u64(words.at[0] + strlen("domain"), &number) && number <= UINT16_MAX) {
		line = (struct schedstat_line){ .cpu = vec__last(&stats->lines).cpu, .domain = (s32)number };
		first = 2 + schedstat__is_detailed(stats);
	} else {
		return error__new("a line of an unknown kind");
	}

	if (words.nr != first + schedstat__nr_values(stats, &line))
		return error__new("a line has too many or too few counters");
	for (size_t i = first; i < words.nr; i++) {
		if (!text__to_u64(words.at[i], &line.values[i - first]))
			return error__new("a counter is no number");
	}
	if (line.domain != NO_DOMAIN) {
		line.name = schedstat__is_detailed(stats) ? escape__dup(words.at[1]) : NULL;
		line.mask = escape__dup(words.at[first - 1]);
		line.cpus = list_of_mask(line.mask);
	}
	vec__push(&stats->lines, line);
	return NULL;
}

struct error *schedstat__parse(struct schedstat *stats, const char *text)
{
	string_vec lines __cleanup(string_vec__exit) = {};

	text__split(text, "\n", &lines);
	vec__for_each(line, &lines)
		TRY(schedstat__parse_line(stats, *line));
	return stats->lines.nr ? NULL : error__new("it has no CPU");
}

struct error *schedstat__keep_cpus(struct schedstat *stats, const struct cpu_map *cpus)
{
	struct schedstat dropped __cleanup(schedstat__exit) = {};
	size_t nr = 0;

	vec__for_each(line, &stats->lines) {
		if (!cpu_map__nr(cpus) || cpu_map__has(cpus, (int)line->cpu))
			stats->lines.at[nr++] = *line;
		else
			vec__push(&dropped.lines, *line);
	}
	stats->lines.nr = nr;
	return nr ? NULL : error__new("there are no counters for the chosen CPUs");
}

struct error *schedstat__check_like(const struct schedstat *stats, const struct schedstat *other)
{
	bool is_like = stats->lines.nr == other->lines.nr;

	if (stats->version != other->version)
		return error__new("the counters have different versions, %u and %u", other->version,
				  stats->version);
	for (size_t i = 0; is_like && i < stats->lines.nr; i++)
		is_like = stats->lines.at[i].cpu == other->lines.at[i].cpu &&
			  stats->lines.at[i].domain == other->lines.at[i].domain;
	return is_like ? NULL : error__new("the two sets of counters are for different CPUs or domains");
}

struct error *schedstat__subtract(struct schedstat *stats, const struct schedstat *earlier)
{
	TRY(schedstat__check_like(stats, earlier));
	stats->jiffies -= earlier->jiffies;
	vec__for_each(line, &stats->lines) {
		for (size_t i = 0; i < schedstat__nr_values(stats, line); i++) {
			u64 change = line->values[i] - earlier->lines.at[line - stats->lines.at].values[i];

			line->values[i] = schedstat_line__is_wide(line, i) ? change : (u32)change;
		}
	}
	return NULL;
}

/* A domain's record has room for the counters of the latest version, whatever its own is. */
void schedstat__put_records(const struct schedstat *stats, struct outbuf *out)
{
	vec__for_each(line, &stats->lines) {
		bool is_cpu = line->domain == NO_DOMAIN;
		size_t start = record__begin(
			out, is_cpu ? USER_RECORD_SCHEDSTAT_CPU : USER_RECORD_SCHEDSTAT_DOMAIN, 0);

		outbuf__put_u64(out, stats->jiffies);
		outbuf__put_u32(out, line->cpu);
		outbuf__put_u16(out, stats->version);
		outbuf__put_u16(out, is_cpu ? 0 : line->domain);
		for (size_t i = 0; i < (is_cpu ? NR_CPU_COUNTERS : MAX_DOMAIN_COUNTERS); i++) {
			if (schedstat_line__is_wide(line, i))
				outbuf__put_u64(out, line->values[i]);
			else
				outbuf__put_u32(out, line->values[i]);
		}
		record__end(out, start);
	}
}

static u32 schedstat__nr_domains(const struct schedstat *stats, const struct schedstat_line *cpu)
{
	u32 nr = 0;

	while (cpu + nr < &vec__last(&stats->lines) && cpu[nr + 1].domain != NO_DOMAIN)
		nr++;
	return nr;
}

void schedstat__describe_domains(const struct schedstat *stats, struct features *features)
{
	struct outbuf *body = features__set(features, FEATURE_CPU_DOMAIN_INFO);
	s32 last_domain = NO_DOMAIN;

	vec__for_each(line, &stats->lines)
		last_domain = max(last_domain, line->domain);
	outbuf__put_u32(body, stats->version);
	outbuf__put_u32(body, last_domain + 1);
	vec__for_each(line, &stats->lines) {
		if (line->domain == NO_DOMAIN) {
			outbuf__put_u32(body, line->cpu);
			outbuf__put_u32(body, schedstat__nr_domains(stats, line));
			continue;
		}
		outbuf__put_u32(body, line->domain);
		if (line->name)
			feature__put_string(body, line->name);
		feature__put_string(body, line->mask);
		feature__put_string(body, line->cpus);
	}
}

static u64 domain_key(u32 cpu, u32 domain)
{
	return (u64)cpu << 32 | domain;
}

static void schedstat__name_domains(struct schedstat *stats, const struct features *features)
{
	struct cursor in = features__body(features, FEATURE_CPU_DOMAIN_INFO);
	struct intmap lines __cleanup(intmap__exit) = {};

	vec__for_each(line, &stats->lines)
		intmap__set(&lines, domain_key(line->cpu, line->domain), line);
	cursor__skip(&in, 2 * sizeof(u32));
	while (cursor__left(&in)) {
		u32 cpu = cursor__u32(&in), nr = cursor__u32(&in);

		for (u32 i = 0; i < nr && !in.overrun; i++) {
			struct schedstat_line *line = intmap__find(&lines, domain_key(cpu, cursor__u32(&in)));
			const char *name = schedstat__is_detailed(stats) ? feature__string(&in) : NULL;
			const char *mask = feature__string(&in), *cpus = feature__string(&in);

			if (!line || in.overrun)
				continue;
			replace_string(&line->name, name ? escape__dup(name) : NULL);
			replace_string(&line->mask, escape__dup(mask));
			replace_string(&line->cpus, escape__dup(cpus));
		}
	}
}

/* The second snapshot begins where the first one's first CPU comes again. */
static struct error *add_record(struct schedstat *first, struct schedstat *second, const struct record *rec)
{
	struct cursor in = record__body(rec);
	u64 jiffies = cursor__u64(&in);
	struct schedstat_line line = { .cpu = cursor__u32(&in) };
	u16 version = cursor__u16(&in), domain = cursor__u16(&in);
	bool is_cpu = rec->type == USER_RECORD_SCHEDSTAT_CPU;
	struct schedstat *stats =
		second->lines.nr || (is_cpu && first->lines.nr && line.cpu == first->lines.at->cpu) ? second :
												      first;

	TRY(schedstat__set_version(stats, version));
	stats->jiffies = jiffies;
	line.domain = is_cpu ? NO_DOMAIN : domain;
	for (size_t i = 0; i < schedstat__nr_values(stats, &line); i++)
		line.values[i] = schedstat_line__is_wide(&line, i) ? cursor__u64(&in) : cursor__u32(&in);
	vec__push(&stats->lines, line);
	return record__check(rec, &in);
}

struct error *schedstat__read(struct schedstat *stats, struct reader *reader)
{
	struct schedstat first __cleanup(schedstat__exit) = {};

	for (const struct record *rec; (rec = reader__next(reader));) {
		if (rec->type == USER_RECORD_SCHEDSTAT_CPU || rec->type == USER_RECORD_SCHEDSTAT_DOMAIN)
			TRY(add_record(&first, stats, rec));
	}
	TRY(reader__verdict(reader));
	if (!stats->lines.nr)
		return error__hint(error__new("it has %s of the scheduler's counters",
					      first.lines.nr ? "only one snapshot" : "no snapshots"),
				   "Record them with 'perf sched stats record'.");
	schedstat__name_domains(stats, &reader->features);
	return schedstat__subtract(stats, &first);
}
