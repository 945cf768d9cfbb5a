// SPDX-License-Identifier: GPL-2.0
/* The features that describe the recorded machine's processors and memory. */
#include "util/ui/dump/feature.h"

#define CACHE_VERSION 1
#define MEMORY_TOPOLOGY_VERSION 1
#define FIRST_SCHEDSTAT_WITH_NAMES 17

/* Steps over a list of strings, and returns a cursor at its start. */
static struct cursor skip_list(struct cursor *in)
{
	struct cursor list = *in;

	for (u64 i = 0, nr = cursor__u32(in); cursor__has_more(in, i, nr); i++)
		feature__string(in);
	return list;
}

static void print_siblings(struct cursor list, const char *prefix, struct outbuf *out)
{
	struct feature_view view = { .in = list, .out = out };

	for (u64 i = 0, nr = cursor__u32(&view.in); cursor__has_more(&view.in, i, nr); i++)
		feature_view__string(&view, prefix, "\n");
}

static void print_cpu_ids(struct cursor ids, struct cursor dies, struct outbuf *out)
{
	for (u32 cpu = 0; cursor__left(&ids); cpu++) {
		outbuf__printf(out, "# CPU %u: Core ID %d, ", cpu, (s32)cursor__u32(&ids));
		if (cursor__left(&dies))
			outbuf__printf(out, "Die ID %d, ", (s32)cursor__u32(&dies));
		outbuf__printf(out, "Socket ID %d\n", (s32)cursor__u32(&ids));
	}
}

/*
 * Older recordings have a shorter body: each CPU's core and socket were added to it later, and the dies later
 * still.
 */
void feature__print_cpu_topology(struct feature_view *view)
{
	struct cursor *in = &view->in, none = cursor__over(NULL, 0);
	struct cursor counts = view->reader ? features__body(&view->reader->features, FEATURE_NRCPUS) : none;
	struct cursor sockets = skip_list(in), threads = skip_list(in), ids = none, dies = none;
	u64 nr_cpus = cursor__u32(&counts);

	print_siblings(sockets, "# sibling sockets : ", view->out);
	if (nr_cpus && cursor__left(in)) {
		ids = cursor__slice(in, nr_cpus * 2 * sizeof(u32));
		if (cursor__left(in)) {
			print_siblings(skip_list(in), "# sibling dies    : ", view->out);
			dies = cursor__slice(in, nr_cpus * sizeof(u32));
		}
	}
	print_siblings(threads, "# sibling threads : ", view->out);
	if (cursor__left(&ids))
		print_cpu_ids(ids, dies, view->out);
	else
		outbuf__puts(view->out, "# Core ID and Socket ID information is not available\n");
}

void feature__print_numa_topology(struct feature_view *view)
{
	struct cursor *in = &view->in;

	for (u64 i = 0, nr = cursor__u32(in); cursor__has_more(in, i, nr); i++) {
		u32 node = cursor__u32(in);
		u64 total = cursor__u64(in), unused = cursor__u64(in);

		outbuf__printf(view->out,
			       "# node%u meminfo  : total = %" PRIu64 " kB, free = %" PRIu64 " kB\n", node,
			       total, unused);
		outbuf__printf(view->out, "# node%u", node);
		feature_view__string(view, " cpu list : ", "\n");
	}
}

void feature__print_caches(struct feature_view *view)
{
	struct cursor *in = &view->in;

	if (cursor__u32(in) != CACHE_VERSION)
		cursor__fail(in);
	outbuf__puts(view->out, "# CPU cache info:\n");
	for (u64 i = 0, nr = cursor__u32(in); cursor__has_more(in, i, nr); i++) {
		char *type __free = NULL, *size __free = NULL;
		u32 level = cursor__u32(in);

		cursor__skip(in, 3 * sizeof(u32)); /* line size, sets and ways */
		type = escape__dup(feature__string(in));
		size = escape__dup(feature__string(in));
		outbuf__printf(view->out, "#  L%u %-15s %8s", level, type, size);
		feature_view__string(view, " [", "]\n");
	}
}

static bool bitmap__has(const u8 *words, u64 bit)
{
	return load_u64(words, bit / 64) & BIT(bit % 64);
}

/* Prints ranges such as "0,2-4", and returns how many bits are set. */
static u64 bitmap__print(const u8 *words, u64 nr_bits, struct outbuf *out)
{
	u64 nr_set = 0;

	for (u64 bit = 0; bit < nr_bits; bit++) {
		u64 first = bit;

		if (!bitmap__has(words, bit))
			continue;
		while (bit + 1 < nr_bits && bitmap__has(words, bit + 1))
			bit++;
		outbuf__printf(out, "%s%" PRIu64, nr_set ? "," : "", first);
		if (bit > first)
			outbuf__printf(out, "-%" PRIu64, bit);
		nr_set += bit - first + 1;
	}
	return nr_set;
}

static void print_memory_node(struct cursor *in, u64 block_size, struct outbuf *out)
{
	struct outbuf blocks __outbuf = {};
	u64 node = cursor__u64(in), nr_bits, size;
	const u8 *words;

	cursor__skip(in, sizeof(u64)); /* the number of bits comes twice */
	nr_bits = cursor__u64(in);
	words = cursor__array(in, nr_bits / 64 + (nr_bits % 64 != 0), sizeof(u64));
	if (!words)
		return;

	size = block_size * bitmap__print(words, nr_bits, &blocks);
	outbuf__printf(out, "#  %3" PRIu64 " [", node);
	print_whole_size(size, out);
	outbuf__printf(out, "]: %s\n", outbuf__str(&blocks));
}

void feature__print_memory_topology(struct feature_view *view)
{
	struct cursor *in = &view->in;
	u64 version = cursor__u64(in), block_size = cursor__u64(in), nr = cursor__u64(in);

	if (version != MEMORY_TOPOLOGY_VERSION)
		cursor__fail(in);
	outbuf__printf(view->out, "# memory nodes (nr %" PRIu64 ", block size 0x%" PRIx64 "):\n", nr,
		       block_size);
	for (u64 i = 0; cursor__has_more(in, i, nr); i++)
		print_memory_node(in, block_size, view->out);
}

void feature__print_memory_ranges(struct feature_view *view)
{
	struct cursor *in = &view->in;
	u32 nr = cursor__u32(in);

	outbuf__printf(view->out, "# memory ranges (nr %u):\n", nr);
	for (u64 i = 0; cursor__has_more(in, i, nr); i++) {
		u64 base = cursor__u64(in), len = cursor__u64(in);
		s32 node = (s32)cursor__u32(in);
		u8 local = cursor__u8(in), remote = cursor__u8(in);

		outbuf__printf(view->out,
			       "#  0x%016" PRIx64 "-0x%016" PRIx64
			       ": node %d, local region %u, remote region %u\n",
			       base, base + len - 1, node, local, remote);
	}
}

void feature__print_hybrid_topology(struct feature_view *view)
{
	outbuf__puts(view->out, "# hybrid cpu system:\n");
	for (u64 i = 0, nr = cursor__u32(&view->in); cursor__has_more(&view->in, i, nr); i++) {
		feature_view__string(view, "# ", " cpu list : ");
		feature_view__string(view, "", "\n");
	}
}

void feature__print_cpu_domains(struct feature_view *view)
{
	struct cursor *in = &view->in;
	u32 version = cursor__u32(in), max_domains = cursor__u32(in);

	outbuf__printf(view->out, "# schedstat version\t: %u\n# Maximum sched domains\t: %u\n", version,
		       max_domains);
	while (cursor__left(in)) {
		u32 cpu = cursor__u32(in), nr = cursor__u32(in);

		outbuf__printf(view->out, "# cpu\t\t: %u\n# nr_domains\t: %u\n", cpu, nr);
		for (u64 i = 0; cursor__has_more(in, i, nr); i++) {
			outbuf__printf(view->out, "# Domain\t\t: %u\n", cursor__u32(in));
			if (version >= FIRST_SCHEDSTAT_WITH_NAMES)
				feature_view__string(view, "# Domain name      : ", "\n");
			feature_view__string(view, "# Domain cpu map   : ", "\n");
			feature_view__string(view, "# Domain cpu list  : ", "\n");
		}
	}
}
