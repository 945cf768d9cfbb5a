// SPDX-License-Identifier: GPL-2.0
/* The tables of perf kmem, in upstream's layouts. */
#include "lib/text.h"
#include "util/spans/kernel/kmem.h"
#include "util/spans/stacks.h"

#define RULE_WIDTH 105
#define MIN_GFP_WIDTH 9

static const struct kmem_key {
	const char *name;
	enum kmem_value value;
} keys[] = {
	{ "ptr", KMEM_ADDRESS },	  { "page", KMEM_ADDRESS }, { "callsite", KMEM_CALLSITE },
	{ "bytes", KMEM_BYTES },	  { "hit", KMEM_HITS },	    { "frag", KMEM_FRAG },
	{ "order", KMEM_ORDER },	  { "gfp", KMEM_GFP },	    { "pingpong", KMEM_PINGPONG },
	{ "migtype", KMEM_MIGRATE_TYPE },
};

/* Each flag's name, without its "GFP_" or "__GFP_", and its short form. Any other is written out. */
static const char *const short_flags[][2] = {
	{ "HIGHUSER_MOVABLE", "HUM" },
	{ "HIGHUSER", "HU" },
	{ "USER", "U" },
	{ "KERNEL_ACCOUNT", "KAC" },
	{ "KERNEL", "K" },
	{ "NOFS", "NF" },
	{ "ATOMIC", "A" },
	{ "NOIO", "NI" },
	{ "NOWAIT", "NW" },
	{ "HIGHMEM", "HM" },
	{ "HIGH", "H" },
	{ "IO", "I" },
	{ "FS", "F" },
	{ "NOWARN", "NWR" },
	{ "NOFAIL", "NF" },
	{ "NORETRY", "NR" },
	{ "COMP", "C" },
	{ "ZERO", "Z" },
	{ "HARDWALL", "HW" },
	{ "MOVABLE", "M" },
	{ "ACCOUNT", "AC" },
	{ "WRITE", "WR" },
	{ "RECLAIMABLE", "RC" },
	{ "NOMEMALLOC", "NMA" },
	{ "THISNODE", "TN" },
};

static const struct kmem_key *kmem_key__find(const char *name)
{
	array__for_each(key, keys) {
		if (text__equals(key->name, name))
			return key;
	}
	return NULL;
}

struct error *kmem_sort_keys__check(const char *text)
{
	string_vec names __cleanup(string_vec__exit) = {};

	text__split(text, ",", &names);
	vec__for_each(name, &names) {
		if (!kmem_key__find(*name))
			return error__hint(
				error__usage("unknown sort key '%s'", *name),
				"There are ptr, callsite, bytes, hit, pingpong, frag, page, order, migtype and gfp.");
	}
	return NULL;
}

static double fragmentation(u64 requested, u64 allocated)
{
	return allocated ? 100 - 100.0 * requested / allocated : 0;
}

static int compare_rows(const void *first, const void *second, void *order)
{
	const struct kmem_row *a = *(struct kmem_row *const *)first, *b = *(struct kmem_row *const *)second;

	vec__for_each(value, (const u32_vec *)order) {
		if (a->values[*value] != b->values[*value])
			return COMPARE(b->values[*value], a->values[*value]);
	}
	return 0;
}

typedef VEC(struct kmem_row *) kmem_row_vec;

static void kmem__sort(struct kmem *kmem, enum kmem_allocator allocator, enum kmem_table table,
		       kmem_row_vec *rows)
{
	const char *chosen = kmem->config->sort_keys[allocator][table];
	string_vec names __cleanup(string_vec__exit) = {};
	u32_vec order __cleanup(vec__exit) = {};

	text__split(chosen ?: allocator == KMEM_SLAB ? "frag,hit,bytes" : "bytes,hit", ",", &names);
	text__split("ptr,callsite,gfp", ",", &names);
	vec__for_each(name, &names)
		vec__push(&order, kmem_key__find(*name)->value);
	intmap__for_each(entry, &kmem->rows[allocator][table]) {
		struct kmem_row *row = entry->value;

		row->values[KMEM_FRAG] =
			(u64)(max(fragmentation(row->values[KMEM_REQUESTED], row->values[KMEM_BYTES]), 0) *
			      1e9);
		if (row->values[KMEM_HITS])
			vec__push(rows, row);
	}
	if (rows->nr)
		qsort_r(rows->at, rows->nr, sizeof(*rows->at), compare_rows, &order);
}

static char *kmem__name_callsite(struct kmem *kmem, u64 address, const char *separator)
{
	struct frames *frames = &kmem->session->frames;
	const struct maps *maps = kmem->config->shows_addresses ? NULL : kmem->session->machine->kernel_maps;

	return frames__describe(frames,
				frames__intern(frames, maps, address, PERF_RECORD_MISC_KERNEL, FRAME_EXACT),
				separator);
}

static void put_rule(struct outbuf *out)
{
	outbuf__repeat(out, '-', RULE_WIDTH);
	outbuf__putc(out, '\n');
}

static void kmem__print_slabs(struct kmem *kmem, enum kmem_table table, struct outbuf *out)
{
	kmem_row_vec rows __cleanup(vec__exit) = {};
	size_t limit = kmem->config->max_rows[table] ?: SIZE_MAX;

	kmem__sort(kmem, KMEM_SLAB, table, &rows);
	put_rule(out);
	outbuf__printf(out, " %-34s | Total_alloc/Per | Total_req/Per   | Hit      | Ping-pong | Frag\n",
		       table == KMEM_BY_CALLER ? "Callsite" : "Alloc Ptr");
	put_rule(out);
	for (size_t i = 0; i < min(rows.nr, limit); i++) {
		const u64 *values = rows.at[i]->values, hits = values[KMEM_HITS];
		char *name __free = table == KMEM_BY_CALLER ?
					    kmem__name_callsite(kmem, values[KMEM_CALLSITE], "+") :
					    xasprintf("%#" PRIx64, values[KMEM_ADDRESS]);

		outbuf__printf(out,
			       " %-34s | %9" PRIu64 "/%-5" PRIu64 " | %9" PRIu64 "/%-5" PRIu64 " | %8" PRIu64
			       " | %9" PRIu64 " | %6.3f%%\n",
			       name, values[KMEM_BYTES], values[KMEM_BYTES] / hits, values[KMEM_REQUESTED],
			       values[KMEM_REQUESTED] / hits, hits, values[KMEM_PINGPONG],
			       fragmentation(values[KMEM_REQUESTED], values[KMEM_BYTES]));
	}
	if (rows.nr > limit)
		outbuf__printf(out,
			       " %-34s | ...             | ...             | ...      | ...       | ...   \n",
			       "...");
	put_rule(out);
}

static void kmem__print_slab_summary(const struct kmem *kmem, struct outbuf *out)
{
	u64 allocated = kmem->allocated[KMEM_SLAB].bytes, freed = kmem->freed[KMEM_SLAB].bytes;

	outbuf__puts(out, "\nSUMMARY (SLAB allocator)\n========================\n");
	outbuf__printf(out,
		       "Total bytes requested: %" PRIu64 "\nTotal bytes allocated: %" PRIu64
		       "\nTotal bytes freed:     %" PRIu64 "\n",
		       kmem->requested, allocated, freed);
	outbuf__printf(out, "Net total bytes allocated: %" PRIu64 "\n", allocated - freed);
	outbuf__printf(out, "Total bytes wasted on internal fragmentation: %" PRIu64 "\n",
		       allocated - kmem->requested);
	outbuf__printf(out, "Internal fragmentation: %f%%\n", fragmentation(kmem->requested, allocated));
	outbuf__printf(out, "Cross CPU allocations: %" PRIu64 "/%" PRIu64 "\n", kmem->nr_from_other_nodes,
		       kmem->allocated[KMEM_SLAB].nr);
}

static char *kmem__short_flags(const struct kmem *kmem, u64 flags)
{
	string_vec names __cleanup(string_vec__exit) = {};
	struct outbuf text = {};

	text__split(intmap__find(&kmem->gfp_names, flags), "|", &names);
	vec__for_each(name, &names) {
		const char *stem = strstr(*name, "GFP_") ? strstr(*name, "GFP_") + strlen("GFP_") : *name,
			   *shown = stem;

		array__for_each(pair, short_flags)
			shown = text__equals((*pair)[0], stem) ? (*pair)[1] : shown;
		outbuf__printf(&text, "%s%s", text.len ? "|" : "", shown);
	}
	return outbuf__detach(&text);
}

/* Returns the width of their column. */
static int kmem__print_flags(const struct kmem *kmem, struct outbuf *out)
{
	string_vec names __cleanup(string_vec__exit) = {};
	u64_vec all __cleanup(vec__exit) = {};
	int width = MIN_GFP_WIDTH;

	intmap__for_each(entry, &kmem->gfp_names)
		vec__push(&all, entry->key);
	vec__sort(&all, u64__compare);
	vec__for_each(flags, &all) {
		vec__push(&names, kmem__short_flags(kmem, *flags));
		width = max(width, (int)strlen(vec__last(&names)));
	}
	outbuf__puts(out, "#\n# GFP flags\n# ---------\n");
	for (size_t i = 0; i < all.nr; i++)
		outbuf__printf(out, "# %08" PRIx64 ": %*s: %s\n", all.at[i], width, names.at[i],
			       (const char *)intmap__find(&kmem->gfp_names, all.at[i]));
	return width;
}

static void kmem__print_pages(struct kmem *kmem, enum kmem_table table, int gfp_width, struct outbuf *out)
{
	static const char *const types[NR_MIGRATE_TYPES] = { "UNMOVABL", "MOVABLE", "RECLAIM", "RESERVED",
							     "CMA/ISLT" };
	size_t limit = kmem->config->max_rows[table] ?: SIZE_MAX;
	bool has_pfn = table == KMEM_BY_ALLOCATION;
	kmem_row_vec rows __cleanup(vec__exit) = {};

	kmem__sort(kmem, KMEM_PAGE, table, &rows);
	outbuf__putc(out, '\n');
	put_rule(out);
	outbuf__printf(out, "%s %5s alloc (KB) | Hits      | Order | Mig.type | %-*s | Callsite\n",
		       has_pfn ? " PFN              |" : "", kmem->config->is_live ? "Live" : "Total",
		       gfp_width, "GFP flags");
	put_rule(out);
	for (size_t i = 0; i < min(rows.nr, limit); i++) {
		const u64 *values = rows.at[i]->values;
		char *name __free = kmem__name_callsite(kmem, values[KMEM_CALLSITE], NULL);
		char *flags __free = kmem__short_flags(kmem, values[KMEM_GFP]);

		if (has_pfn)
			outbuf__printf(out, " %16" PRIu64 " |", values[KMEM_ADDRESS]);
		outbuf__printf(out, " %16" PRIu64 " | %9" PRIu64 " | %5" PRIu64 " | %8s | %-*s | %s\n",
			       values[KMEM_BYTES] / KB, values[KMEM_HITS], values[KMEM_ORDER],
			       types[values[KMEM_MIGRATE_TYPE]], gfp_width, flags, name);
	}
	if (rows.nr > limit)
		outbuf__printf(out, "%s ...              | ...       | ...   | ...      | %-*s | ...\n",
			       has_pfn ? " ...              |" : "", gfp_width, "...");
	put_rule(out);
}

static void put_count(const char *what, u64 nr, u64 bytes, struct outbuf *out)
{
	outbuf__printf(out, "Total %-24s: %16" PRIu64 "   [ %16" PRIu64 " KB ]\n", what, nr, bytes / KB);
}

static void kmem__print_page_summary(const struct kmem *kmem, struct outbuf *out)
{
	static const int columns[NR_MIGRATE_TYPES] = { 0, 2, 1, 3, 4 };
	const struct kmem_count *allocated = &kmem->allocated[KMEM_PAGE], *freed = &kmem->freed[KMEM_PAGE];
	const struct kmem_count both = { freed->nr - kmem->unmatched.nr,
					 freed->bytes - kmem->unmatched.bytes };

	outbuf__puts(out, "\nSUMMARY (page allocator)\n========================\n");
	put_count("allocation requests", allocated->nr, allocated->bytes, out);
	put_count("free requests", freed->nr, freed->bytes, out);
	outbuf__putc(out, '\n');
	put_count("alloc+freed requests", both.nr, both.bytes, out);
	put_count("alloc-only requests", allocated->nr - both.nr,
		  allocated->bytes - min(both.bytes, allocated->bytes), out);
	put_count("free-only requests", kmem->unmatched.nr, kmem->unmatched.bytes, out);
	outbuf__putc(out, '\n');
	put_count("allocation failures", kmem->failed.nr, kmem->failed.bytes, out);
	outbuf__puts(out, "\nOrder     Unmovable   Reclaimable       Movable      Reserved  CMA/Isolated\n"
			  "-----  ------------  ------------  ------------  ------------  ------------\n");
	for (int order = 0; order < NR_PAGE_ORDERS; order++) {
		outbuf__unsigned(out, order, 5);
		array__for_each(type, columns) {
			if (kmem->by_order[order][*type])
				outbuf__unsigned(out, kmem->by_order[order][*type], 14);
			else
				outbuf__padded(out, ".", 14);
		}
		outbuf__putc(out, '\n');
	}
}

void kmem__print(struct kmem *kmem, struct outbuf *out)
{
	const struct kmem_config *config = kmem->config;
	int gfp_width = 0;

	if (config->allocators[KMEM_SLAB]) {
		for (int table = 0; table < NR_KMEM_TABLES; table++) {
			if (config->tables[table])
				kmem__print_slabs(kmem, table, out);
		}
		kmem__print_slab_summary(kmem, out);
	}
	if (!config->allocators[KMEM_PAGE])
		return;
	for (int table = 0; table < NR_KMEM_TABLES; table++) {
		if (config->tables[table]) {
			gfp_width = gfp_width ?: kmem__print_flags(kmem, out);
			kmem__print_pages(kmem, table, gfp_width, out);
		}
	}
	kmem__print_page_summary(kmem, out);
}
