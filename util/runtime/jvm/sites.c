// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/jvm/sites.h"

#include "lib/bisect.h"

#define CHECK_INTERVAL (20 * NSEC_PER_MSEC)
#define MAX_SITES (256 * 1024)
#define MAX_HOPS 4096
#define MAX_INLINING 256
#define MAX_FRAME_WORDS 8192
#define MAX_PROLOGUE_SIZE 32
#define FREE_SEGMENT 0xff

void jvm_sites__init(struct jvm_sites *sites, const struct jvm_layout *layout, struct remote *remote)
{
	u64 array = remote__u64(remote, layout->heaps_address);
	u64 data = remote__u64(remote, array + layout->array_data);

	sites->methods.layout = layout;
	sites->call_stub_return = remote__u64(remote, layout->call_stub_return_address);
	for (s32 i = 0; i < min(remote__s32(remote, array + layout->array_length), MAX_CODE_HEAPS); i++) {
		u64 heap = remote__u64(remote, data + i * sizeof(u64));

		sites->heaps[i] = (struct code_heap){
			.start = remote__u64(remote, heap + layout->heap_memory + layout->space_start),
			.limit = remote__u64(remote, heap + layout->heap_memory + layout->space_limit),
			.segment_map =
				remote__u64(remote, heap + layout->heap_segment_map + layout->space_start),
			.segment_shift = remote__u8(remote, heap + layout->heap_segment_shift) % 32,
		};
	}
}

static void jvm_site__delete(struct jvm_site *site)
{
	if (site)
		vec__exit(&site->lines);
	free(site);
}

static void jvm_sites__forget(struct intmap *by_pc)
{
	intmap__for_each(entry, by_pc)
		jvm_site__delete(entry->value);
	intmap__exit(by_pc);
}

void jvm_sites__exit(struct jvm_sites *sites)
{
	array__for_each(by_pc, sites->by_pc)
		jvm_sites__forget(by_pc);
	jvm_methods__clear(&sites->methods);
}

const struct code_heap *jvm_sites__heap(const struct jvm_sites *sites, u64 pc)
{
	array__for_each(heap, sites->heaps) {
		if (pc >= heap->start && pc < heap->limit)
			return heap;
	}
	return NULL;
}

/* Each segment of a heap has a byte that says how far to go back towards the start of its block. */
static u64 code_heap__find_blob(const struct code_heap *heap, const struct jvm_layout *layout,
				struct remote *remote, u64 pc)
{
	u64 segment = (pc - heap->start) >> heap->segment_shift, block, blob;
	u8 hop;

	for (int i = 0; (hop = remote__u8(remote, heap->segment_map + segment)); i++, segment -= hop) {
		if (hop == FREE_SEGMENT || hop > segment || i == MAX_HOPS)
			return 0;
	}
	block = heap->start + (segment << heap->segment_shift);
	blob = block + layout->block_size;
	if (!remote__u8(remote, block + layout->block_is_used))
		return 0;
	return pc - blob <= (u32)remote__s32(remote, blob + layout->blob_size) ? blob : 0;
}

/* ---- Frames that are half made, or half gone ---- */

/* `?` stands for any byte. */
static bool code__matches(const u8 *code, const char *pattern)
{
	for (; *pattern; pattern++, code++) {
		if (*pattern != '?' && (u8)*pattern != *code)
			return false;
	}
	return true;
}

/* Once the frame has been popped, only a poll for a safepoint comes before the return. */
static bool jvm_site__fit_epilogue(struct jvm_site *site, struct remote *remote, u64 pc)
{
	static const char *const endings[] = {
		"\xc3",
		"\x0f\x87????\xc3",
		"\x49\x3b\xa7????\x0f\x87????\xc3",
		"\x49\x3b\x67?\x0f\x87????\xc3",
		"\x41\x85\x02\xc3",
		"\x4d\x8b\x97????\x41\x85\x02\xc3",
	};
	u8 code[16];
	bool pops_fp;

	remote__read(remote, pc, code, sizeof(code));
	pops_fp = code[0] == 0x5d;
	array__for_each(ending, endings) {
		if (code__matches(code + pops_fp, *ending)) {
			site->frame_size = (1 + pops_fp) * sizeof(u64);
			site->has_saved_fp = pops_fp;
			return true;
		}
	}
	return false;
}

/* The prologue touches the stack below it, may push the frame pointer, and makes room. */
static bool jvm_site__fit_prologue(struct jvm_site *site, struct remote *remote, u64 entry, u64 pc)
{
	u8 code[MAX_PROLOGUE_SIZE + 8];
	bool has_pushed = false;
	u64 at = 0;

	if (pc - entry > MAX_PROLOGUE_SIZE)
		return false;
	remote__read(remote, entry, code, sizeof(code));
	while (at < pc - entry) {
		if (code__matches(code + at, "\x89\x84\x24")) {
			at += 7;
		} else if (code__matches(code + at, "\x0f\x1f\x44")) {
			at += 5;
		} else if (code__matches(code + at, "\x48\x8b\xec")) {
			at += 3;
		} else if (code[at] == 0x55) {
			has_pushed = true;
			at++;
		} else {
			/* Without a push, the frame pointer is stored just after the room is made. */
			site->has_saved_fp = has_pushed || pc - entry > at + 7;
			return false;
		}
	}
	site->frame_size = (1 + has_pushed) * sizeof(u64);
	site->has_saved_fp = has_pushed;
	return true;
}

/* Returns whether the instruction is outside the method's body. */
static bool jvm_site__fit_frame(struct jvm_site *site, const struct jvm_layout *layout, struct remote *remote,
				u64 pc)
{
	u64 entry = remote__u64(remote, site->blob + layout->nmethod_entry);
	u64 osr_entry = remote__u64(remote, site->blob + layout->nmethod_osr_entry);
	s32 stubs = remote__s32(remote, site->blob + layout->nmethod_stubs);

	/* A native method's wrapper has no stubs, and says that they start with its data. */
	if (pc < entry || (stubs > 0 && pc >= site->blob + stubs)) {
		site->frame_size = sizeof(u64);
		site->has_saved_fp = false;
		return true;
	}
	return jvm_site__fit_prologue(site, remote, entry, pc) ||
	       (osr_entry != entry && jvm_site__fit_prologue(site, remote, osr_entry, pc)) ||
	       jvm_site__fit_epilogue(site, remote, pc);
}

/* ---- The methods at an instruction ---- */

/* The scope of the first described instruction that ends at `pc` or later; 0 if there is none. */
static u32 jvm_site__find_scope(struct jvm_site *site, const struct jvm_layout *layout, struct remote *remote,
				u64 pc)
{
	u64 first = site->blob + remote__s32(remote, site->blob + layout->nmethod_pcs);
	u64 end = site->blob + remote__s32(remote, site->blob + layout->nmethod_pcs_end);
	s64 offset = (s64)(pc - remote__u64(remote, site->blob + layout->blob_code));
	u64 nr = end > first && layout->pc_size ? (end - first) / layout->pc_size : 0;
	u64 low =
		bisect(i, nr, remote__s32(remote, first + i * layout->pc_size + layout->pc_offset) < offset);

	if (low == nr)
		return 0;
	site->is_near = remote__s32(remote, first + low * layout->pc_size + layout->pc_offset) != offset;
	return remote__s32(remote, first + low * layout->pc_size + layout->pc_scope);
}

static bool jvm_site__add_line(struct jvm_site *site, struct jvm_methods *methods,
			       struct runtime_stack *stack, u64 address, u64 index)
{
	const struct jvm_method *method = jvm_methods__at(methods, stack, address);

	if (method)
		vec__push(&site->lines, jvm_method__line(method, index));
	return method;
}

/* A scope has its caller's scope, the number of its method, and the index of its bytecode plus one. */
static bool jvm_site__read_scopes(struct jvm_site *site, struct jvm_methods *methods,
				  struct runtime_stack *stack, u32 scope)
{
	const struct jvm_layout *layout = methods->layout;
	struct remote *remote = &stack->remote;
	u64 scopes = remote__u64(remote, site->blob + layout->nmethod_scopes);
	u64 metadata = site->blob + remote__s32(remote, site->blob + layout->nmethod_metadata);

	while (scope && site->lines.nr < MAX_INLINING) {
		u64 at = scopes + scope, method;
		u32 index;

		scope = jvm_layout__read_number(layout, remote, &at);
		method = remote__u64(remote, metadata + (jvm_layout__read_number(layout, remote, &at) - 1) *
								sizeof(u64));
		index = jvm_layout__read_number(layout, remote, &at);
		if (!jvm_site__add_line(site, methods, stack, method, index ? index - 1 : 0))
			return false;
	}
	return !scope;
}

static bool jvm_site__read_compiled(struct jvm_site *site, struct jvm_methods *methods,
				    struct runtime_stack *stack, u64 pc, bool is_exact)
{
	const struct jvm_layout *layout = methods->layout;
	struct remote *remote = &stack->remote;
	u64 method = remote__u64(remote, site->blob + layout->nmethod_method);
	u32 scope;

	site->compile_id = remote__s32(remote, site->blob + layout->nmethod_id);
	site->original_pc = remote__s32(remote, site->blob + layout->nmethod_original_pc);
	site->is_deoptimized =
		!is_exact && (pc == remote__u64(remote, site->blob + layout->nmethod_deopt) ||
			      pc == remote__u64(remote, site->blob + layout->nmethod_deopt_mh));
	if (is_exact && jvm_site__fit_frame(site, layout, remote, pc))
		return jvm_site__add_line(site, methods, stack, method, UINT64_MAX);
	scope = jvm_site__find_scope(site, layout, remote, pc + is_exact);
	site->is_near &= !!scope;
	return scope ? jvm_site__read_scopes(site, methods, stack, scope) :
		       jvm_site__add_line(site, methods, stack, method, UINT64_MAX);
}

static bool jvm_site__read(struct jvm_site *site, struct jvm_sites *sites, struct runtime_stack *stack,
			   u64 pc, bool is_exact)
{
	const struct jvm_layout *layout = sites->methods.layout;
	struct remote *remote = &stack->remote;
	u32 frame_words = remote__s32(remote, site->blob + layout->blob_frame_size);
	char name[64], *label __free = NULL;

	remote__string(remote, remote__u64(remote, site->blob + layout->blob_name), name, sizeof(name));
	site->frame_size = frame_words < MAX_FRAME_WORDS ? frame_words * sizeof(u64) : 0;
	site->has_saved_fp = true;
	site->kind = text__ends_with(name, "nmethod")  ? SITE_COMPILED :
		     text__equals(name, "Interpreter") ? SITE_INTERPRETER :
		     pc == sites->call_stub_return     ? SITE_CALL_STUB :
							 SITE_STUB;
	if (site->kind == SITE_COMPILED)
		return jvm_site__read_compiled(site, &sites->methods, stack, pc, is_exact);
	if (site->kind == SITE_STUB) {
		label = xasprintf("[%s]", name);
		vec__push(&site->lines,
			  runtime_functions__intern(stack->functions, jvm_runtime.name, "", label));
	}
	return *name;
}

const struct jvm_site *jvm_sites__at(struct jvm_sites *sites, struct runtime_stack *stack, u64 pc,
				     bool is_exact)
{
	const struct jvm_layout *layout = sites->methods.layout;
	struct intmap *by_pc = &sites->by_pc[is_exact];
	struct jvm_site *site = intmap__find(by_pc, pc);
	struct remote *remote = &stack->remote;
	u64 blob;

	if (site && (site->kind == SITE_INTERPRETER || site->checked_at + CHECK_INTERVAL > stack->now))
		return site;

	/* The cache frees old code, and puts new code there. */
	blob = code_heap__find_blob(jvm_sites__heap(sites, pc), layout, remote, pc);
	if (site &&
	    (remote->refusal ||
	     (blob == site->blob && (site->kind != SITE_COMPILED ||
				     remote__s32(remote, blob + layout->nmethod_id) == site->compile_id)))) {
		site->checked_at = stack->now;
		return site;
	}
	if (by_pc->nr == MAX_SITES)
		jvm_sites__forget(by_pc);
	site = xnew(struct jvm_site);
	*site = (struct jvm_site){ .blob = blob, .checked_at = stack->now };
	if (!blob || !jvm_site__read(site, sites, stack, pc, is_exact) || remote->refusal) {
		jvm_site__delete(site);
		return NULL;
	}
	jvm_site__delete(intmap__set(by_pc, pc, site));
	return site;
}
