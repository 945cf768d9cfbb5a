// SPDX-License-Identifier: GPL-2.0
#include "util/hist/memory-keys.h"

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/names.h"
#include "util/data/data-source.h"

#define ADDRESS_WIDTH 22
#define LINE_SIZE 64

SAMPLE_KEY(weight1_of, sample__weight(resolved->sample, 1))
SAMPLE_KEY(weight2_of, sample__weight(resolved->sample, 2))
SAMPLE_KEY(weight3_of, sample__weight(resolved->sample, 3))
SAMPLE_KEY(level_of, resolved->sample->data_src &DATA_SRC_LEVEL_BITS)
SAMPLE_KEY(snoop_of, resolved->sample->data_src &DATA_SRC_SNOOP_BITS)
SAMPLE_KEY(tlb_of, resolved->sample->data_src &DATA_SRC_TLB_BITS)
SAMPLE_KEY(lock_of, resolved->sample->data_src &DATA_SRC_LOCK_BITS)
SAMPLE_KEY(block_of, resolved->sample->data_src &DATA_SRC_BLOCK_BITS)
SAMPLE_KEY(physical_of, resolved->sample->phys_addr)
SAMPLE_KEY(data_page_of, resolved->sample->data_page_size)
SAMPLE_KEY(code_page_of, resolved->sample->code_page_size)
SAMPLE_KEY(transaction_of, resolved->sample->transaction)

#define VALUE_PRINTER(name, print)                                    \
	static void name(const struct cell *cell, struct outbuf *out) \
	{                                                             \
		print(cell->value, out);                              \
	}

VALUE_PRINTER(print_level, data_src__print_level)
VALUE_PRINTER(print_snoop, data_src__print_snoop)
VALUE_PRINTER(print_tlb, data_src__print_tlb)
VALUE_PRINTER(print_lock, data_src__print_lock)
VALUE_PRINTER(print_block, data_src__print_block)
VALUE_PRINTER(print_page_size, page_size__print)

static int compare_falling(const struct cell *a, const struct cell *b)
{
	return COMPARE(b->value, a->value);
}

static u64 abbreviate_falling(const struct cell *cell)
{
	return ~cell->value;
}

static void print_weight(const struct cell *cell, struct outbuf *out)
{
	outbuf__unsigned(out, cell->value, 0);
}

static void print_total_weight(const struct cell *cell, struct outbuf *out)
{
	outbuf__unsigned(out, cell->value * cell->counts->nr_samples, 0);
}

/* The bits are the kernel's PERF_TXN_*, and the upper half is the code that the transaction gave up with. */
static void print_transaction(const struct cell *cell, struct outbuf *out)
{
	static const char *const flags[] = { "EL ",    "TX ",  "SYNC ",	     "ASYNC ",
					     "RETRY ", "CON ", "CAP-WRITE ", "CAP-READ " };

	names__print_bits(NAMES(flags), cell->value, "", out);
	if (cell->value >> 32)
		outbuf__printf(out, ":%" PRIx64, cell->value >> 32);
}

static void print_level_and_address(u64 address, struct outbuf *out)
{
	outbuf__puts(out, (s64)address < 0 ? "[k] " : "[.] ");
	outbuf__wide_address(out, address);
}

static void print_physical(const struct cell *cell, struct outbuf *out)
{
	print_level_and_address(cell->value, out);
}

/* Several keys of one sample ask for it. */
static struct data_place place_of(struct column_state *state, const struct resolved_sample *resolved,
				  u64 address)
{
	if (!state->data.places)
		state->data.places = xnew(struct data_places);
	return data_places__find(state->data.places, resolved->task, address);
}

/*
 * Most addresses are in no object, and stand for themselves. Others get an id, which no user address equals.
 */
#define IS_INTERNED BIT(62)

enum { SHOWN_ADDRESS, OBJECT, OFFSET, SPACE, NR_WORDS_OF_ADDRESS };

static u64 intern_address(struct column_state *state, struct data_place place, u64 address, u64 space)
{
	if (!place.object && !space && address >> 62 != IS_INTERNED >> 62)
		return address;
	state->data.addresses.width = NR_WORDS_OF_ADDRESS;
	return IS_INTERNED | tuples__id(&state->data.addresses,
					(u64[]){ address, (uintptr_t)place.object, place.offset, space });
}

static u64 cell__address_word(const struct cell *cell, u32 word)
{
	if (cell->value >> 62 != IS_INTERNED >> 62)
		return word == SHOWN_ADDRESS ? cell->value : 0;
	return tuples__value(&cell->state->data.addresses, (u32)cell->value, word);
}

static u64 data_address_of(struct column_state *state, const struct column *column __maybe_unused,
			   const struct resolved_sample *resolved)
{
	u64 address = resolved->sample->addr;

	return intern_address(state, place_of(state, resolved, address), address, 0);
}

/* Processes that share a line may see it at different addresses. It goes by the first of those. */
static u64 cache_line_of(struct column_state *state, const struct column *column __maybe_unused,
			 const struct resolved_sample *resolved)
{
	u64 address = ALIGN_DOWN(resolved->sample->addr, LINE_SIZE);
	struct data_place place = place_of(state, resolved, address);
	u32 line;

	state->data.lines.width = 2;
	line = tuples__id(&state->data.lines, (u64[]){ place.space, place.position });
	if (line == state->data.line_values.nr)
		vec__push(&state->data.line_values, intern_address(state, place, address, place.space));
	return state->data.line_values.at[line];
}

static void print_data_address(const struct cell *cell, struct outbuf *out)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	struct object *object = (struct object *)(uintptr_t)cell__address_word(cell, OBJECT);
	u64 address = cell__address_word(cell, SHOWN_ADDRESS);

	outbuf__puts(out, (s64)address < 0 ? "[k] " : "[.] ");
	if (!object ||
	    !data_places__name(cell->state->data.places, object, cell__address_word(cell, OFFSET), out, NULL)
		     .is_named)
		outbuf__wide_address(out, address);
}

static u64 abbreviate_data_address(const struct cell *cell)
{
	return ~cell__address_word(cell, SHOWN_ADDRESS);
}

static int compare_data_addresses(const struct cell *a, const struct cell *b)
{
	return COMPARE(abbreviate_data_address(a), abbreviate_data_address(b)) ?: COMPARE(a->value, b->value);
}

static u64 data_object_of(struct column_state *state, const struct column *column __maybe_unused,
			  const struct resolved_sample *resolved)
{
	struct data_place place = place_of(state, resolved, resolved->sample->addr);
	const struct object *object = place.object ?: place.map ? place.map->object : NULL;
	const char *name = intmap__find(&state->data.object_names, (uintptr_t)object);

	if (name)
		return (uintptr_t)name;
	if (!object)
		name = "[unknown]";
	else if (object->kind == OBJECT_ANON)
		name = path__basename(object->path);
	else
		name = state->config->verbose ? object->name : object->short_name;
	name = strpool__intern_escaped(&state->data.names, name);
	intmap__set(&state->data.object_names, (uintptr_t)object, (char *)name);
	return (uintptr_t)name;
}

#define KEY(name_, header_, fn, width, fields, option)                                  \
	.name = (name_), .header = (header_), .kind = KEY_OF_SAMPLE, .of_sample = (fn), \
	.min_width = (width), .sample_fields = (fields), .remedy = "Record with " option "."
#define FALLING .compare = compare_falling, .abbreviate = abbreviate_falling
#define WEIGHT(name_, header_, fn, printer)                                                             \
	{                                                                                               \
		KEY(name_, header_, fn, 12, PERF_SAMPLE_WEIGHT_TYPE, "-W"), .print = (printer), FALLING \
	}
#define SOURCE(name_, header_, fn, width, printer)                                         \
	{                                                                                  \
		KEY(name_, header_, fn, width, PERF_SAMPLE_DATA_SRC, "'perf mem record'"), \
			.print = (printer), FALLING                                        \
	}
#define ADDRESS(name_, header_, fn)                                                                       \
	{                                                                                                 \
		KEY(name_, header_, fn, 0, PERF_SAMPLE_ADDR, "-d"), .print = print_data_address,          \
								    .compare = compare_data_addresses,    \
								    .abbreviate = abbreviate_data_address \
	}

const struct column memory_keys[] = {
	WEIGHT("local_weight", "Local Weight", weight1_of, print_weight),
	WEIGHT("weight", "Weight", weight1_of, print_total_weight),
	WEIGHT("local_ins_lat", "Local INSTR Latency", weight2_of, print_weight),
	WEIGHT("ins_lat", "INSTR Latency", weight2_of, print_total_weight),
	WEIGHT("local_p_stage_cyc", "Local Retire Latency", weight3_of, print_weight),
	WEIGHT("p_stage_cyc", "Retire Latency", weight3_of, print_total_weight),
	WEIGHT("local_retire_lat", "Local Retire Latency", weight3_of, print_weight),
	WEIGHT("retire_lat", "Retire Latency", weight3_of, print_total_weight),
	SOURCE("mem", "Memory access", level_of, 39, print_level),
	SOURCE("snoop", "Snoop", snoop_of, 12, print_snoop),
	SOURCE("tlb", "TLB access", tlb_of, 22, print_tlb),
	SOURCE("locked", "Locked", lock_of, 6, print_lock),
	SOURCE("blocked", "Blocked", block_of, 10, print_block),
	ADDRESS("symbol_daddr", "Data Symbol", data_address_of),
	ADDRESS("dcacheline", "Data Cacheline", cache_line_of),
	{ KEY("dso_daddr", "Data Object", data_object_of, 0, PERF_SAMPLE_ADDR, "-d"), AS_TEXT },
	{ KEY("phys_daddr", "Data Physical Address", physical_of, ADDRESS_WIDTH, PERF_SAMPLE_PHYS_ADDR,
	      "--phys-data"),
	  .print = print_physical, FALLING },
	{ KEY("data_page_size", "Data Page Size", data_page_of, ADDRESS_WIDTH, PERF_SAMPLE_DATA_PAGE_SIZE,
	      "--data-page-size"),
	  .print = print_page_size, FALLING },
	{ KEY("code_page_size", "Code Page Size", code_page_of, 0, PERF_SAMPLE_CODE_PAGE_SIZE,
	      "--code-page-size"),
	  .print = print_page_size, FALLING },
	{ KEY("transaction", "Transaction", transaction_of, 27, PERF_SAMPLE_TRANSACTION, "--transaction"),
	  .print = print_transaction },
	{ .name = "symbol_iaddr", .header = "Code Symbol", .kind = KEY_OF_FRAME, .base = "symoff" },
	{},
};

static int kind_of(u64 data_src)
{
	return data_src__decode(data_src).kind;
}

static bool is_memory(enum memory_level level)
{
	return level == LEVEL_MEMORY_SIDE || (level >= LEVEL_UNCACHED && level <= LEVEL_IO) ||
	       level >= LEVEL_RAM;
}

static int cache_of(u64 data_src)
{
	enum memory_level level = data_src__decode(data_src).level;

	return level <= LEVEL_L2_BUFFER || level == LEVEL_FILL_BUFFER ? level : LEVEL_UNKNOWN;
}

static int memory_of(u64 data_src)
{
	enum memory_level level = data_src__decode(data_src).level;

	return is_memory(level) ? level : LEVEL_UNKNOWN;
}

static int snoop_result_of(u64 data_src)
{
	return data_src__decode(data_src).snoop;
}

static int tlb_result_of(u64 data_src)
{
	return data_src__decode(data_src).tlb;
}

#define SHARE(group_, label, classify, class)                                                   \
	{                                                                                       \
		.name = group_ ":" label, .header = group_ ":" label, .group = (group_),        \
		.kind = MEASURE_PERCENT, .min_width = 8, .sample_fields = PERF_SAMPLE_DATA_SRC, \
		.remedy = "Record with 'perf mem record'.", .measure = &(const struct measure)  \
		{                                                                               \
			.part_of = (classify), .part = (class)                                  \
		}                                                                               \
	}

const struct column memory_fields[] = {
	SHARE("op", "Load", kind_of, ACCESS_LOAD),
	SHARE("op", "Store", kind_of, ACCESS_STORE),
	SHARE("op", "Ld+St", kind_of, ACCESS_LOAD_STORE),
	SHARE("op", "Pfetch", kind_of, ACCESS_PREFETCH),
	SHARE("op", "Exec", kind_of, ACCESS_FETCH),
	SHARE("op", "Other", kind_of, ACCESS_OTHER),
	SHARE("cache", "L1", cache_of, LEVEL_L1),
	SHARE("cache", "L2", cache_of, LEVEL_L2),
	SHARE("cache", "L3", cache_of, LEVEL_L3),
	SHARE("cache", "L4", cache_of, LEVEL_L4),
	SHARE("cache", "L1-buf", cache_of, LEVEL_FILL_BUFFER),
	SHARE("cache", "L2-buf", cache_of, LEVEL_L2_BUFFER),
	SHARE("cache", "Other", cache_of, LEVEL_UNKNOWN),
	SHARE("memory", "RAM", memory_of, LEVEL_RAM),
	SHARE("memory", "MSC", memory_of, LEVEL_MEMORY_SIDE),
	SHARE("memory", "Uncach", memory_of, LEVEL_UNCACHED),
	SHARE("memory", "CXL", memory_of, LEVEL_CXL),
	SHARE("memory", "IO", memory_of, LEVEL_IO),
	SHARE("memory", "PMEM", memory_of, LEVEL_PMEM),
	SHARE("memory", "Other", memory_of, LEVEL_UNKNOWN),
	SHARE("snoop", "Hit", snoop_result_of, SNOOP_HIT),
	SHARE("snoop", "HitM", snoop_result_of, SNOOP_HITM),
	SHARE("snoop", "Miss", snoop_result_of, SNOOP_MISS),
	SHARE("snoop", "Peer", snoop_result_of, SNOOP_PEER),
	SHARE("snoop", "Other", snoop_result_of, SNOOP_OTHER),
	SHARE("dtlb", "L1-Hit", tlb_result_of, TLB_L1_HIT),
	SHARE("dtlb", "L2-Hit", tlb_result_of, TLB_L2_HIT),
	SHARE("dtlb", "L?-Hit", tlb_result_of, TLB_ANY_HIT),
	SHARE("dtlb", "Miss", tlb_result_of, TLB_MISS),
	SHARE("dtlb", "Other", tlb_result_of, TLB_OTHER),
	{},
};

#define ACCESS_KEYS "local_weight,mem,sym,dso,symbol_daddr,dso_daddr,snoop,tlb,locked,blocked"

/* A page fault tells no more than its address. */
const char *memory_keys__default(const struct hist_config *config, const struct evlist *evlist)
{
	static const char *const lists[][4] = {
		{ "sym,dso,symbol_daddr,dso_daddr", "sym,dso,symbol_daddr,dso_daddr,phys_daddr",
		  "sym,dso,symbol_daddr,dso_daddr,data_page_size",
		  "sym,dso,symbol_daddr,dso_daddr,phys_daddr,data_page_size" },
		{ ACCESS_KEYS ",local_ins_lat,local_p_stage_cyc", ACCESS_KEYS ",phys_daddr",
		  ACCESS_KEYS ",data_page_size", ACCESS_KEYS ",phys_daddr,data_page_size" },
	};
	bool has_accesses = false;

	evlist__for_each(evsel, evlist)
		has_accesses |= evsel->attr.type != PERF_TYPE_SOFTWARE &&
				evsel__samples(evsel, PERF_SAMPLE_DATA_SRC) &&
				(evsel->attr.sample_type & PERF_SAMPLE_WEIGHT_TYPE);
	return lists[has_accesses][config->shows_physical + 2 * config->shows_page_size];
}
