// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/v8/sites.h"

#define CHECK_INTERVAL (10 * NSEC_PER_MSEC)
#define MAX_SITES (256 * 1024)
#define MAX_INLINING 64

/* Instructions follow a header, their InstructionStream, which is aligned. */
#define CODE_ALIGNMENT 16
#define MAX_CODE_SIZE (512 * KB)

/* An entry of that table has the position of the call, and the number of the function that was inlined. */
#define INLINING_SIZE 16

/* The first bytecodes only say that the next has wider operands. */
#define NR_PREFIXES 2

static void v8_site__delete(struct v8_site *site)
{
	if (site)
		vec__exit(&site->lines);
	free(site);
}

static void v8_sites__forget(struct v8_sites *sites)
{
	intmap__for_each(entry, &sites->by_address)
		v8_site__delete(entry->value);
	intmap__exit(&sites->by_address);
}

void v8_sites__exit(struct v8_sites *sites)
{
	v8_sites__forget(sites);
	v8_scripts__clear(&sites->scripts);
}

static const struct v8_site *v8_sites__recall(struct v8_sites *sites, struct runtime_stack *stack,
					      u64 address)
{
	struct v8_site *site = intmap__find(&sites->by_address, address);

	if (!site || site->checked_at + CHECK_INTERVAL > stack->now)
		return site;
	if (remote__u64(&stack->remote, site->owner) != site->witness && !stack->remote.refusal)
		return NULL;
	site->checked_at = stack->now;
	return site;
}

/* Takes the site over, and returns it if it `is_sound`. */
static const struct v8_site *v8_sites__keep(struct v8_sites *sites, struct runtime_stack *stack, u64 address,
					    struct v8_site *site, bool is_sound)
{
	site->witness = remote__u64(&stack->remote, site->owner);
	site->checked_at = stack->now;
	if (!is_sound || stack->remote.refusal) {
		v8_site__delete(site);
		return NULL;
	}
	if (sites->by_address.nr == MAX_SITES)
		v8_sites__forget(sites);
	v8_site__delete(intmap__set(&sites->by_address, address, site));
	return site;
}

static bool v8_site__add_line(struct v8_site *site, struct v8_sites *sites, struct runtime_stack *stack,
			      u64 shared, u64 position)
{
	u64 line = v8_scripts__line(&sites->scripts, &sites->heap, stack->functions, shared,
				    v8_position__character(position));

	site->lacks_line |= v8_position__character(position) < 0;
	vec__push(&site->lines, line);
	return line;
}

static u64 v8_heap__find_position(const struct v8_heap *heap, u64 table, u64 offset)
{
	struct outbuf bytes __outbuf = {};

	v8_heap__read_bytes(heap, table, &bytes);
	return v8_positions__find(cursor__over(bytes.data, bytes.len), offset);
}

/* ---- Bytecode ---- */

/* Bytecode does not know its function, so that is taken from the closure, and must lead back to it. */
static bool v8_site__read_bytecode(struct v8_site *site, struct v8_sites *sites, struct runtime_stack *stack,
				   u64 bytecode, u32 offset, u64 closure)
{
	const struct v8_heap *heap = &sites->heap;
	const struct v8_layout *layout = heap->layout;
	u64 data;

	site->shared = v8_heap__field(heap, closure, layout->closure_shared);
	data = v8_heap__field(heap, site->shared, layout->shared_data);
	if (data != bytecode && (v8_heap__type(heap, data) != layout->type_code ||
				 v8_heap__field(heap, data, layout->code_data) != bytecode))
		return false;
	return v8_site__add_line(
		site, sites, stack, site->shared,
		v8_heap__find_position(heap, v8_heap__field(heap, bytecode, layout->bytecode_positions),
				       offset));
}

const struct v8_site *v8_sites__at_bytecode(struct v8_sites *sites, struct runtime_stack *stack, u64 bytecode,
					    u32 offset, u64 closure)
{
	const struct v8_layout *layout = sites->heap.layout;
	u64 address = v8_value__address(bytecode) + layout->bytecode_data + offset;
	const struct v8_site *known = v8_sites__recall(sites, stack, address);
	struct v8_site *site;

	if (known)
		return known;
	if (v8_heap__type(&sites->heap, bytecode) != layout->type_bytecode ||
	    offset >= v8_heap__length(&sites->heap, bytecode))
		return NULL;

	/* V8 adds the positions when it first needs them. Until then, the length has to do as a witness. */
	site = xnew(struct v8_site);
	if (!v8_site__read_bytecode(site, sites, stack, bytecode, offset, closure))
		return v8_sites__keep(sites, stack, address, site, false);
	site->owner = v8_value__address(bytecode) +
		      (site->lacks_line ? layout->array_length : layout->bytecode_positions);
	return v8_sites__keep(sites, stack, address, site, true);
}

/* ---- Machine code ---- */

/* The table has the size of the prologue's code, and then that of each bytecode's. */
static u32 v8_heap__find_bytecode(const struct v8_heap *heap, u64 table, u64 bytecode, u64 offset)
{
	const struct v8_layout *layout = heap->layout;
	u64 first = v8_value__address(bytecode) + layout->bytecode_data;
	struct outbuf bytes __outbuf = {};
	struct cursor in;
	u32 at = 0, next = 0;

	v8_heap__read_bytes(heap, table, &bytes);
	in = cursor__over(bytes.data, bytes.len);
	for (u64 end = cursor__v8_number(&in); end <= offset && cursor__left(&in);
	     end += cursor__v8_number(&in)) {
		u32 opcode = remote__u8(heap->remote, first + next),
		    scale = opcode < NR_PREFIXES ? opcode + 1 : 0;

		at = next;
		if (scale)
			opcode = remote__u8(heap->remote, first + ++next);
		next += opcode < layout->nr_bytecodes ?
				layout->bytecode_sizes[scale * layout->nr_bytecodes + opcode] :
				0;
	}
	return at;
}

static bool v8_site__read_optimized(struct v8_site *site, struct v8_sites *sites, struct runtime_stack *stack,
				    u64 data, u64 position)
{
	const struct v8_heap *heap = &sites->heap;
	const struct v8_layout *layout = heap->layout;
	u64 literals = v8_heap__element(heap, data, layout->deopt_literals);
	u64 inlinings = v8_heap__element(heap, data, layout->deopt_inlinings);

	while (v8_position__inlining(position) >= 0 && site->lines.nr < MAX_INLINING) {
		s64 entry = layout->array_data + (s64)v8_position__inlining(position) * INLINING_SIZE;
		s32 function = (s32)v8_heap__field(heap, inlinings, entry + 8);

		if (!v8_site__add_line(site, sites, stack,
				       function < 0 ? site->shared :
						      v8_heap__element(heap, literals, function),
				       position))
			return false;
		position = v8_heap__field(heap, inlinings, entry);
	}
	return v8_site__add_line(site, sites, stack, site->shared, position);
}

static bool v8_site__read_code(struct v8_site *site, struct v8_sites *sites, struct runtime_stack *stack,
			       u64 code, u64 pc, u64 closure)
{
	const struct v8_heap *heap = &sites->heap;
	const struct v8_layout *layout = heap->layout;
	u64 data = v8_heap__field(heap, code, layout->code_data);
	u64 table = v8_heap__field(heap, code, layout->code_positions);

	site->start = v8_heap__field(heap, code, layout->code_start);
	if (pc < site->start)
		return false;
	if (v8_heap__type(heap, data) == layout->type_bytecode) {
		bool is_read = v8_site__read_bytecode(
			site, sites, stack, data, v8_heap__find_bytecode(heap, table, data, pc - site->start),
			closure);

		site->lacks_line |= !layout->nr_bytecodes;
		return is_read;
	}

	site->shared = v8_heap__element(heap, data, layout->deopt_shared);
	if (!site->shared) {
		vec__push(&site->lines, runtime_functions__intern(stack->functions, v8_runtime.name, "",
								  "[regular expression]"));
		return !v8_heap__length(heap, data);
	}
	if (v8_heap__type(heap, site->shared) != layout->type_shared)
		site->shared = v8_heap__field(heap, site->shared, 8); /* from within a wrapper */
	return v8_site__read_optimized(site, sites, stack, data,
				       v8_heap__find_position(heap, table, pc - site->start));
}

/* The nearest header before the instruction, whose Code leads back to it; 0 if there is none. */
static u64 v8_sites__find_stream(struct v8_sites *sites, u64 pc)
{
	const struct v8_heap *heap = &sites->heap;
	const struct v8_layout *layout = heap->layout;

	for (u64 at = pc - pc % CODE_ALIGNMENT, map; pc - at < MAX_CODE_SIZE; at -= CODE_ALIGNMENT) {
		if (!remote__read(heap->remote, at, &map, sizeof(map)))
			break;
		if ((sites->stream_map ?
			     map == sites->stream_map :
			     map < BIT(47) && v8_heap__type(heap, at + 1) == layout->type_stream) &&
		    v8_heap__field(heap, v8_heap__field(heap, at + 1, layout->stream_code),
				   layout->code_stream) == at + 1) {
			sites->stream_map = map;
			return at + 1;
		}
	}
	return 0;
}

const struct v8_site *v8_sites__at_pc(struct v8_sites *sites, struct runtime_stack *stack, u64 pc,
				      u64 closure)
{
	const struct v8_site *known = v8_sites__recall(sites, stack, pc);
	u64 stream = known ? 0 : v8_sites__find_stream(sites, pc);
	struct v8_site *site;

	if (!stream)
		return known;
	site = xnew(struct v8_site);
	site->owner = v8_value__address(stream) + sites->heap.layout->stream_code;
	return v8_sites__keep(sites, stack, pc, site,
			      v8_site__read_code(site, sites, stack, remote__u64(&stack->remote, site->owner),
						 pc, closure));
}
