// SPDX-License-Identifier: GPL-2.0
/* The printers of the records that perf writes itself. */
#include "lib/names.h"
#include "lib/text.h"
#include "util/ui/dump/attr.h"
#include "util/ui/dump/dump.h"
#include "util/ui/dump/feature.h"
#include "util/ui/dump/record.h"

#define ID_INDEX_ENTRY_SIZE (4 * sizeof(u64))
#define ID_INDEX_GUEST_SIZE (2 * sizeof(u64))
#define THREAD_MAP_COMM_SIZE 16
#define AUXTRACE_MESSAGE_SIZE 64
#define BPF_NAME_SIZE 512
#define BPF_KEY_SIZE 64
#define BPF_VALUE_SIZE 256
#define BPF_KEY_WIDTH 20

/* Version 17 of /proc/schedstat split one of a domain's counters in four, for each of three idle states. */
#define DOMAIN_COUNTERS(version) ((version) >= 17 ? 45 : 36)

enum cpu_map_encoding { CPU_MAP_LIST, CPU_MAP_MASK, CPU_MAP_RANGE };
enum stat_setting { STAT_AGGREGATION, STAT_INTERVAL, STAT_SCALE, NR_STAT_SETTINGS };

void record__print_attr(struct record_view *view)
{
	struct cursor peek = view->in;

	cursor__skip(&peek, offsetof(struct perf_event_attr, size));
	outbuf__puts(view->out, ", ");
	attr__print(cursor__slice(&view->in, cursor__u32(&peek) ?: PERF_ATTR_SIZE_VER0),
		    view->session ? view->session->reader : NULL, view->out);
	outbuf__putc(view->out, '\n');
}

void record__print_event_type(struct record_view *view)
{
	outbuf__printf(view->out, " id: %" PRIu64 " name: ", cursor__u64(&view->in));
	cursor__print_text(&view->in, cursor__left(&view->in), view->out);
	outbuf__putc(view->out, '\n');
}

void record__print_tracing_data(struct record_view *view)
{
	outbuf__printf(view->out, " size: %#x\n", cursor__u32(&view->in));
}

void record__print_build_id(struct record_view *view)
{
	struct build_id_entry entry;

	view->in = cursor__over(view->rec->data, view->rec->size);
	if (!build_id_entry__parse(&entry, &view->in))
		return;
	outbuf__printf(view->out, " %d: <%s> ", entry.pid, build_id__text(&entry.id).hex);
	outbuf__escaped(view->out, entry.path);
	outbuf__putc(view->out, '\n');
}

void record__print_id_index(struct record_view *view)
{
	u64 nr = cursor__u64(&view->in);
	struct cursor ids = view->in, *guests = &view->in;
	bool has_guests;

	if (!cursor__array(guests, nr, ID_INDEX_ENTRY_SIZE))
		return;
	has_guests = cursor__has_array(guests, nr, ID_INDEX_GUEST_SIZE);

	outbuf__printf(view->out, " nr: %" PRIu64 "\n", nr);
	for (u64 i = 0; i < nr; i++) {
		outbuf__printf(view->out, " ... id: %" PRIu64, cursor__u64(&ids));
		outbuf__printf(view->out, "  idx: %" PRIu64, cursor__u64(&ids));
		outbuf__printf(view->out, "  cpu: %" PRId64, (s64)cursor__u64(&ids));
		outbuf__printf(view->out, "  tid: %" PRId64, (s64)cursor__u64(&ids));
		if (has_guests) {
			outbuf__printf(view->out, "  machine_pid: %" PRId64, (s64)cursor__u64(guests));
			outbuf__printf(view->out, "  vcpu: %" PRIu64, cursor__u64(guests));
		}
		outbuf__putc(view->out, '\n');
	}
}

void record__print_auxtrace(struct record_view *view)
{
	struct aux_header header = aux_header__parse(&view->in);

	outbuf__printf(view->out,
		       " size: %#" PRIx64 "  offset: %#" PRIx64 "  ref: %#" PRIx64
		       "  idx: %u  tid: %d  cpu: %d\n",
		       header.size, header.position, header.reference, header.ring, header.tid, header.cpu);
}

void record__print_auxtrace_error(struct record_view *view)
{
	struct cursor *in = &view->in;
	u32 kind = cursor__u32(in), code = cursor__u32(in);
	s32 cpu = (s32)cursor__u32(in), pid = (s32)cursor__u32(in), tid = (s32)cursor__u32(in);
	u32 format = cursor__u32(in);
	u64 ip = cursor__u64(in), time = format ? cursor__u64(in) : 0;

	outbuf__printf(view->out, " %s error type %u time ", kind == 1 ? "instruction trace" : "unknown AUX",
		       kind);
	outbuf__seconds(view->out, time, 0, 9);
	outbuf__printf(view->out, " cpu %d pid %d tid %d ip %#" PRIx64 " code %u: ", cpu, pid, tid, ip, code);
	cursor__print_text(in, min(cursor__left(in), (size_t)AUXTRACE_MESSAGE_SIZE), view->out);
	outbuf__putc(view->out, '\n');
}

void record__print_trace_error(const struct record *rec, struct outbuf *out)
{
	record__print_auxtrace_error(
		&(struct record_view){ .rec = rec, .in = record__body(rec), .out = out });
}

void record__print_thread_map(struct record_view *view)
{
	struct cursor *in = &view->in;
	u64 nr = cursor__u64(in);

	outbuf__printf(view->out, " nr: %" PRIu64 " thread%s: ", nr, text__plural(nr));
	for (u64 i = 0; cursor__has_more(in, i, nr); i++) {
		outbuf__printf(view->out, "%s%d", i ? ", " : "", (s32)cursor__u64(in));
		cursor__skip(in, THREAD_MAP_COMM_SIZE);
	}
	outbuf__putc(view->out, '\n');
}

static void cpu_map__read_mask(struct cpu_map *map, struct cursor *in)
{
	u16 nr_words = cursor__u16(in), word_size = cursor__u16(in);

	if (word_size == sizeof(u64))
		cursor__skip(in, sizeof(u32));
	else if (word_size != sizeof(u32))
		cursor__fail(in);
	for (u64 i = 0; cursor__has_more(in, i, nr_words); i++) {
		u64 word = word_size == sizeof(u64) ? cursor__u64(in) : cursor__u32(in);

		for (; word; word &= word - 1)
			cpu_map__add(map, (int)(i * word_size * 8) + __builtin_ctzll(word));
	}
}

static void cpu_map__read_range(struct cpu_map *map, struct cursor *in)
{
	if (cursor__u8(in))
		cpu_map__add(map, CPU_ANY);
	cursor__skip(in, 1);
	for (int cpu = cursor__u16(in), last = cursor__u16(in); cpu <= min(last, CPU_MAX); cpu++)
		cpu_map__add(map, cpu);
}

static void print_cpus(struct cursor *in, struct outbuf *out)
{
	struct cpu_map map __cleanup(cpu_map__exit) = {};

	switch (cursor__u16(in)) {
	case CPU_MAP_LIST:
		for (u64 i = 0, nr = cursor__u16(in); cursor__has_more(in, i, nr); i++) {
			u16 cpu = cursor__u16(in);

			cpu_map__add(&map, cpu > CPU_MAX ? CPU_ANY : cpu);
		}
		break;
	case CPU_MAP_MASK:
		cpu_map__read_mask(&map, in);
		break;
	case CPU_MAP_RANGE:
		cpu_map__read_range(&map, in);
		break;
	default:
		cursor__fail(in);
	}
	cpu_map__print(&map, out);
	outbuf__putc(out, '\n');
}

void record__print_cpu_map(struct record_view *view)
{
	outbuf__puts(view->out, ": ");
	print_cpus(&view->in, view->out);
}

void record__print_stat_config(struct record_view *view)
{
	u64 settings[NR_STAT_SETTINGS] = {};

	for (u64 i = 0, nr = cursor__u64(&view->in); cursor__has_more(&view->in, i, nr); i++) {
		u64 tag = cursor__u64(&view->in), value = cursor__u64(&view->in);

		if (tag < NR_STAT_SETTINGS)
			settings[tag] = value;
	}
	outbuf__printf(view->out,
		       "\n... aggr_mode %" PRIu64 "\n... scale     %" PRIu64 "\n... interval  %" PRIu64 "\n",
		       settings[STAT_AGGREGATION], settings[STAT_SCALE], settings[STAT_INTERVAL]);
}

void record__print_stat(struct record_view *view)
{
	struct cursor *in = &view->in;
	u64 id = cursor__u64(in);
	s32 cpu = (s32)cursor__u32(in), thread = (s32)cursor__u32(in);
	u64 value = cursor__u64(in), enabled = cursor__u64(in), running = cursor__u64(in);

	outbuf__printf(view->out, "\n... id %" PRIu64 ", cpu %d, thread %d\n", id, cpu, thread);
	outbuf__printf(view->out, "... value %" PRIu64 ", enabled %" PRIu64 ", running %" PRIu64 "\n", value,
		       enabled, running);
}

void record__print_stat_round(struct record_view *view)
{
	u64 is_final = cursor__u64(&view->in), time = cursor__u64(&view->in);

	outbuf__printf(view->out, "\n... time %" PRIu64 ", type %s\n", time, is_final ? "FINAL" : "INTERVAL");
}

void record__print_event_update(struct record_view *view)
{
	struct cursor *in = &view->in;
	struct outbuf *out = view->out;
	u64 kind = cursor__u64(in);
	double scale;

	outbuf__printf(out, "\n... id:    %" PRIu64 "\n... ", cursor__u64(in));
	switch (kind) {
	case EVENT_UPDATE_UNIT:
	case EVENT_UPDATE_NAME:
		outbuf__puts(out, kind == EVENT_UPDATE_UNIT ? "unit:  " : "name:  ");
		outbuf__escaped(out, cursor__cstr(in));
		outbuf__putc(out, '\n');
		break;
	case EVENT_UPDATE_SCALE:
		cursor__copy(in, &scale, sizeof(scale));
		outbuf__printf(out, "scale: %f\n", scale);
		break;
	case EVENT_UPDATE_CPUS:
		print_cpus(in, out);
		break;
	default:
		outbuf__puts(out, "unknown type\n");
	}
}

void record__print_time_conv(struct record_view *view)
{
	struct cursor *in = &view->in;
	struct outbuf *out = view->out;

	outbuf__printf(out, "\n... Time Shift      %" PRIu64 "\n", cursor__u64(in));
	outbuf__printf(out, "... Time Multiplier %" PRIu64 "\n", cursor__u64(in));
	outbuf__printf(out, "... Time Zero       %" PRIu64 "\n", cursor__u64(in));
	if (!cursor__left(in))
		return;
	outbuf__printf(out, "... Time Cycles     %" PRIu64 "\n", cursor__u64(in));
	outbuf__printf(out, "... Time Mask       %#" PRIx64 "\n", cursor__u64(in));
	outbuf__printf(out, "... Cap Time Zero   %u\n", cursor__u8(in));
	outbuf__printf(out, "... Cap Time Short  %u\n", cursor__u8(in));
}

void record__print_feature(struct record_view *view)
{
	u64 feature = cursor__u64(&view->in), start;

	/* No released feature from this one on is empty: that is how a pipe's features end. */
	if (feature >= FEATURE_CPU_DOMAIN_INFO && !cursor__left(&view->in)) {
		outbuf__putc(view->out, '\n');
		return;
	}
	outbuf__puts(view->out, ", ");
	start = outbuf__position(view->out);
	feature__print(feature, view->in, view->session ? view->session->reader : NULL, true, view->out);
	if (outbuf__position(view->out) == start)
		outbuf__printf(view->out, "# feature %" PRIu64 "\n", feature);
}

void record__print_bpf_metadata(struct record_view *view)
{
	struct cursor *in = &view->in;

	outbuf__puts(view->out, " prog ");
	cursor__print_text(in, BPF_NAME_SIZE, view->out);
	outbuf__putc(view->out, '\n');
	for (u64 i = 0, nr = cursor__u64(in); cursor__has_more(in, i, nr); i++) {
		struct outbuf key __outbuf = {};

		cursor__print_text(in, BPF_KEY_SIZE, &key);
		outbuf__printf(view->out, "  entry %" PRIu64 ": %*s = ", i, BPF_KEY_WIDTH, outbuf__str(&key));
		cursor__print_text(in, BPF_VALUE_SIZE, view->out);
		outbuf__putc(view->out, '\n');
	}
}

/* These two print the line of /proc/schedstat that the record was made from. */
void record__print_schedstat_cpu(struct record_view *view)
{
	struct cursor *in = &view->in;

	cursor__skip(in, sizeof(u64)); /* the time */
	outbuf__printf(view->out, "\ncpu%u ", cursor__u32(in));
	cursor__skip(in, sizeof(u32)); /* the version */
	for (int i = 0; i < 6; i++)
		outbuf__printf(view->out, "%u ", cursor__u32(in));
	for (int i = 0; i < 3; i++)
		outbuf__printf(view->out, "%" PRIu64 " ", cursor__u64(in));
	outbuf__putc(view->out, '\n');
}

void record__print_schedstat_domain(struct record_view *view)
{
	struct cursor *in = &view->in;
	u16 version;

	cursor__skip(in, sizeof(u64) + sizeof(u32)); /* the time and the CPU */
	version = cursor__u16(in);
	outbuf__printf(view->out, "\ndomain%u ", cursor__u16(in));
	for (int i = 0; i < DOMAIN_COUNTERS(version); i++)
		outbuf__printf(view->out, "%u ", cursor__u32(in));
	outbuf__putc(view->out, '\n');
}
