// SPDX-License-Identifier: GPL-2.0
#include "util/spans/kernel/kmem.h"

#include <traceevent/event-parse.h>

#include "lib/pattern.h"
#include "util/data/cpu-topology.h"
#include "util/spans/stacks.h"

#define MAX_ORDER_BITS 32

enum { FIELD_ADDRESS, FIELD_CALLSITE, FIELD_REQUESTED, FIELD_ALLOCATED, FIELD_NODE };
enum { FIELD_PFN, FIELD_ORDER, FIELD_GFP, FIELD_MIGRATE_TYPE };

/* What lies between the tracepoint and the code that wanted a page. */
static const char *const allocating_functions[] = { "*trace*mm_page_alloc", "*alloc*_pages*",
						    "*alloc_page*",	    "*folio_alloc*",
						    "*alloc*_folio*",	    "*get_free_page*",
						    "get_zeroed_page*",	    NULL };

struct kmem_block {
	struct kmem_row *rows[NR_KMEM_TABLES]; /* NULL for a table that is not shown */
	u64 bytes;			       /* 0 once it is freed */
	u64 *count_of_order;
	s32 cpu;
};

static void kmem_count__add(struct kmem_count *count, u64 bytes)
{
	count->nr++;
	count->bytes += bytes;
}

/* Reading the kernel's symbols takes long, so it starts on another core with the first caller. */
static void kmem__prefetch_symbols(const struct kmem *kmem, u64 callsite)
{
	const struct map *map = maps__find(kmem->session->machine->kernel_maps, callsite);

	if (map && !kmem->config->shows_addresses)
		object__prefetch(map->object, DETAIL_SYMBOL);
}

/* `key` tells the rows of pages apart within one address or one caller. */
static struct kmem_block *kmem__allocate(struct kmem *kmem, enum kmem_allocator allocator,
					 const struct kmem_row *one, u64 key)
{
	struct kmem_block *block =
		intmap__findnew(&kmem->blocks[allocator], one->values[KMEM_ADDRESS], sizeof(*block));

	kmem_count__add(&kmem->allocated[allocator], one->values[KMEM_BYTES]);
	block->bytes = one->values[KMEM_BYTES];
	for (int table = 0; table < NR_KMEM_TABLES; table++) {
		u64 subject = one->values[table == KMEM_BY_CALLER ? KMEM_CALLSITE : KMEM_ADDRESS];
		struct kmem_row *row, before;

		if (!kmem->config->tables[table])
			continue;
		row = block->rows[table] = intmap__findnew(&kmem->rows[allocator][table],
							   hash__pair(subject, key), sizeof(*row));
		if (table == KMEM_BY_CALLER && !row->values[KMEM_HITS])
			kmem__prefetch_symbols(kmem, subject);
		before = *row;
		*row = *one;
		row->values[KMEM_BYTES] += before.values[KMEM_BYTES];
		row->values[KMEM_REQUESTED] += before.values[KMEM_REQUESTED];
		row->values[KMEM_HITS] += before.values[KMEM_HITS];
		row->values[KMEM_PINGPONG] = before.values[KMEM_PINGPONG];
	}
	return block;
}

static void take_allocation(struct span_tool *tool, const struct span_sample *sample)
{
	struct kmem *kmem = container_of(tool, struct kmem, tool);
	const struct kmem_row one = { { [KMEM_ADDRESS] = span_sample__number(sample, FIELD_ADDRESS),
					[KMEM_CALLSITE] = span_sample__number(sample, FIELD_CALLSITE),
					[KMEM_BYTES] = span_sample__number(sample, FIELD_ALLOCATED),
					[KMEM_REQUESTED] = span_sample__number(sample, FIELD_REQUESTED),
					[KMEM_HITS] = 1 } };
	s64 node = sample->binding->fields[FIELD_NODE] ? (s64)span_sample__number(sample, FIELD_NODE) : -1;
	u32 cpu = sample->sample->cpu;

	kmem__allocate(kmem, KMEM_SLAB, &one, 0)->cpu = sample->sample->cpu;
	kmem->requested += one.values[KMEM_REQUESTED];
	kmem->nr_from_other_nodes += node >= 0 && cpu < kmem->nodes.nr && kmem->nodes.at[cpu] != node + 1;
}

static void take_free(struct span_tool *tool, const struct span_sample *sample)
{
	struct kmem *kmem = container_of(tool, struct kmem, tool);
	struct kmem_block *block =
		intmap__find(&kmem->blocks[KMEM_SLAB], span_sample__number(sample, FIELD_ADDRESS));

	if (!block || !block->bytes)
		return;
	kmem_count__add(&kmem->freed[KMEM_SLAB], block->bytes);
	block->bytes = 0;
	array__for_each(row, block->rows) {
		if (*row)
			(*row)->values[KMEM_PINGPONG] += block->cpu != sample->sample->cpu;
	}
}

static u64 kmem__callsite(struct kmem *kmem, const struct resolved_sample *resolved)
{
	u64 *callsite = intmap__findnew(&kmem->callsites, resolved->stack, sizeof(*callsite));

	for (u32 i = 0; i < resolved->chain_length && !*callsite; i++) {
		const char *function = frames__function(resolved->frames, resolved->chain[i]);

		if (*function && !globs__match(allocating_functions, function))
			*callsite = frames__frame(resolved->frames, resolved->chain[i])->address;
	}
	return *callsite ?: resolved->sample->ip;
}

/* The flags have other values in each kernel, and only its print format knows them. */
static void kmem__learn_flags(struct kmem *kmem, u64 flags, const struct sample *sample)
{
	struct outbuf text __outbuf = {};
	const char *names;

	if (intmap__find(&kmem->gfp_names, flags))
		return;
	sample__print_tracepoint(sample, &text);
	names = strstr(outbuf__str(&text), "gfp_flags=");
	names = names ? names + strlen("gfp_flags=") : "unknown";
	intmap__set(&kmem->gfp_names, flags, xstrndup(names, strcspn(names, " ")));
}

static u64 span_sample__page_bytes(const struct span_sample *sample)
{
	return (u64)tep_get_page_size(sample->sample->evsel->format->tep)
	       << span_sample__number(sample, FIELD_ORDER) % MAX_ORDER_BITS;
}

static void take_page(struct span_tool *tool, const struct span_sample *sample)
{
	struct kmem *kmem = container_of(tool, struct kmem, tool);
	u64 order = span_sample__number(sample, FIELD_ORDER), flags = span_sample__number(sample, FIELD_GFP);
	u64 type = min(span_sample__number(sample, FIELD_MIGRATE_TYPE), (u64)NR_MIGRATE_TYPES - 1);
	const struct kmem_row one = { { [KMEM_ADDRESS] = span_sample__number(sample, FIELD_PFN),
					[KMEM_CALLSITE] = kmem__callsite(kmem, sample->resolved),
					[KMEM_BYTES] = span_sample__page_bytes(sample),
					[KMEM_HITS] = 1,
					[KMEM_ORDER] = order,
					[KMEM_MIGRATE_TYPE] = type,
					[KMEM_GFP] = flags } };
	struct kmem_block *block;

	if (one.values[KMEM_ADDRESS] == UINT64_MAX) {
		kmem_count__add(&kmem->allocated[KMEM_PAGE], one.values[KMEM_BYTES]);
		kmem_count__add(&kmem->failed, one.values[KMEM_BYTES]);
		return;
	}
	kmem__learn_flags(kmem, flags, sample->sample);
	block = kmem__allocate(kmem, KMEM_PAGE, &one, hash__pair(flags, order << 8 | type));
	block->count_of_order = &kmem->by_order[min(order, (u64)NR_PAGE_ORDERS - 1)][type];
	++*block->count_of_order;
}

static void take_page_free(struct span_tool *tool, const struct span_sample *sample)
{
	struct kmem *kmem = container_of(tool, struct kmem, tool);
	struct kmem_block *block =
		intmap__find(&kmem->blocks[KMEM_PAGE], span_sample__number(sample, FIELD_PFN));

	kmem_count__add(&kmem->freed[KMEM_PAGE], span_sample__page_bytes(sample));
	if (!block || !block->bytes) {
		kmem_count__add(&kmem->unmatched, span_sample__page_bytes(sample));
		return;
	}
	*block->count_of_order -= kmem->config->is_live;
	array__for_each(row, block->rows) {
		if (*row && kmem->config->is_live) {
			(*row)->values[KMEM_HITS]--;
			(*row)->values[KMEM_BYTES] -= block->bytes;
		}
	}
	block->bytes = 0;
}

/* Before Linux 6.1, asking for a node had events of its own. */
static const struct span_handler handlers[] = {
	{ "kmem:kmalloc*",
	  take_allocation,
	  { "ptr", "call_site", "bytes_req", "bytes_alloc", "node" },
	  KMEM_SLAB },
	{ "kmem:kmem_cache_alloc*",
	  take_allocation,
	  { "ptr", "call_site", "bytes_req", "bytes_alloc", "node" },
	  KMEM_SLAB },
	{ "kmem:kfree", take_free, { "ptr" }, KMEM_SLAB },
	{ "kmem:kmem_cache_free", take_free, { "ptr" }, KMEM_SLAB },
	{ "kmem:mm_page_alloc", take_page, { "pfn", "order", "gfp_flags", "migratetype" }, KMEM_PAGE },
	{ "kmem:mm_page_free", take_page_free, { "pfn", "order" }, KMEM_PAGE },
};

struct error *kmem__read(struct kmem *kmem, const struct kmem_config *config, struct session *session)
{
	bool has_pages = config->allocators[KMEM_PAGE];
	bool needs_stacks =
		has_pages && (config->tables[KMEM_BY_CALLER] || config->tables[KMEM_BY_ALLOCATION]);
	struct span_handler wanted[ARRAY_SIZE(handlers) + 1] = {}, *next = wanted;

	array__for_each(handler, handlers) {
		if (config->allocators[handler->kind])
			*next++ = *handler;
	}
	span_tool__init(&kmem->tool, wanted);
	kmem->config = config;
	kmem->session = session;
	kmem->tool.tool.may_lag = true;
	kmem->tool.tool.wants_stacks = needs_stacks;
	kmem->tool.tool.ignores_leaf = kmem->tool.tool.ignores_tasks = !needs_stacks;
	features__nodes_of_cpus(&session->reader->features, &kmem->nodes);
	return span_tool__read(&kmem->tool, session,
			       has_pages ? "perf kmem --page record" : "perf kmem record");
}

void kmem__exit(struct kmem *kmem)
{
	for (int allocator = 0; allocator < NR_KMEM_ALLOCATORS; allocator++) {
		array__for_each(rows, kmem->rows[allocator])
			intmap__delete_items(rows, NULL);
		intmap__delete_items(&kmem->blocks[allocator], NULL);
	}
	intmap__delete_items(&kmem->callsites, NULL);
	intmap__delete_items(&kmem->gfp_names, NULL);
	vec__exit(&kmem->nodes);
	span_tool__exit(&kmem->tool);
}
