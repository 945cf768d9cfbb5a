// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/libunwind.h"

/* On these two, libunwind numbers the registers as DWARF does. */
#if defined(HAVE_LIBUNWIND) && (defined(__x86_64__) || defined(__aarch64__))

#include <dwarf.h>
#include <libunwind.h>

#include "util/unwind/cfi-tables.h"

#ifdef __x86_64__
#define NATIVE_ARCH (&arch_x86_64)
#else
#define NATIVE_ARCH (&arch_arm64)
#endif

/* The library exports this for remote unwinders, but its headers do not declare it. */
int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t space, unw_word_t ip, unw_dyn_info_t *table,
				       unw_proc_info_t *info, int need_unwind_info, void *arg);

struct libunwind {
	unw_addr_space_t space;
	VEC(struct cfi_tables *) tables; /* by object id */

	/* The step in progress. Unwind tables are not in any mapping that a recording lists. */
	struct walk *walk;
	const struct map *map;
	u64 bias; /* from the ELF file's addresses to the process's */
	bool left_dump;
};

static const u8 *libunwind__object_bytes(const struct libunwind *self, u64 address, size_t *available)
{
	u64 offset;

	if (!self->map || !object__address_to_offset(self->map->object, address - self->bias, &offset))
		return NULL;
	return object__bytes(self->map->object, offset, available);
}

static int access_mem(unw_addr_space_t space __maybe_unused, unw_word_t address, unw_word_t *value, int write,
		      void *arg)
{
	struct libunwind *self = arg;
	size_t available;
	const u8 *bytes;
	u64 word = 0;

	if (write)
		return -UNW_EINVAL;
	if (!unwind_state__load(&self->walk->state, address, &word)) {
		bytes = libunwind__object_bytes(self, address, &available);
		if (bytes)
			memcpy(&word, bytes, min(available, sizeof(word)));
		else
			self->left_dump = true;
	}
	*value = word;
	return 0;
}

static int access_reg(unw_addr_space_t space __maybe_unused, unw_regnum_t reg, unw_word_t *value, int write,
		      void *arg)
{
	const struct libunwind *self = arg;
	u64 word;

	if (write || !unwind_state__get(&self->walk->state, reg, &word))
		return -UNW_EBADREG;
	*value = word;
	return 0;
}

static int find_proc_info(unw_addr_space_t space, unw_word_t ip, unw_proc_info_t *info, int need_unwind_info,
			  void *arg)
{
	/* The form of .eh_frame_hdr that every linker writes. */
	static const u8 usual_form[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
					 DW_EH_PE_datarel | DW_EH_PE_sdata4 };
	const size_t header_size = sizeof(usual_form) + 2 * sizeof(u32);
	struct libunwind *self = arg;
	unw_dyn_info_t table = { .format = UNW_INFO_FORMAT_REMOTE_TABLE };
	struct cfi_tables **tables;
	size_t available;
	const u8 *header;
	u32 nr_entries;

	if (!self->map)
		return -UNW_ENOINFO;
	tables = vec__slot(&self->tables, self->map->object->id);
	*tables = *tables ?: cfi_tables__new(self->map->object);

	table.u.rti.segbase = cfi_tables__search_table(*tables) + self->bias;
	header = libunwind__object_bytes(self, table.u.rti.segbase, &available);
	if (!header || available < header_size || memcmp(header, usual_form, sizeof(usual_form)) ||
	    ip < self->map->start || ip >= self->map->end)
		return -UNW_ENOINFO;

	memcpy(&nr_entries, header + header_size - sizeof(nr_entries), sizeof(nr_entries));
	table.start_ip = self->map->start;
	table.end_ip = self->map->end;
	table.u.rti.table_data = table.u.rti.segbase + header_size;
	table.u.rti.table_len = nr_entries;
	return UNW_OBJ(dwarf_search_unwind_table)(space, ip, &table, info, need_unwind_info, arg);
}

static void put_unwind_info(unw_addr_space_t space __maybe_unused, unw_proc_info_t *info __maybe_unused,
			    void *arg __maybe_unused)
{
}

static int get_dyn_info_list_addr(unw_addr_space_t space __maybe_unused, unw_word_t *address __maybe_unused,
				  void *arg __maybe_unused)
{
	return -UNW_ENOINFO;
}

struct error *libunwind__new(const struct arch *arch, struct libunwind **libunwind)
{
	unw_accessors_t accessors = {
		.find_proc_info = find_proc_info,
		.put_unwind_info = put_unwind_info,
		.get_dyn_info_list_addr = get_dyn_info_list_addr,
		.access_mem = access_mem,
		.access_reg = access_reg,
	};
	unw_addr_space_t space;

	if (arch != NATIVE_ARCH)
		return error__hint(error__new("libunwind cannot unwind %s here", arch->name),
				   "The default unwinder can: leave out --unwind-style.");
	space = unw_create_addr_space(&accessors, 0);
	if (!space)
		return error__new("libunwind cannot start");

	/* Its cache goes by address alone, and would mix up processes. */
	unw_set_caching_policy(space, UNW_CACHE_NONE);
	*libunwind = xnew(struct libunwind);
	(*libunwind)->space = space;
	return NULL;
}

void libunwind__delete(struct libunwind *self)
{
	if (!self)
		return;
	unw_destroy_addr_space(self->space);
	vec__for_each(tables, &self->tables)
		cfi_tables__delete(*tables);
	vec__exit(&self->tables);
	free(self);
}

static void libunwind__enter(struct libunwind *self, const struct frame *frame)
{
	const struct location *place = frames__location(self->walk->frames, frame->location);
	u64 address;

	self->map = frame->map && object__offset_to_address(place->object, place->offset, &address) ?
			    frame->map :
			    NULL;
	if (self->map)
		self->bias = frame__shown_address(frame) - address;
	self->left_dump = false;
}

enum stack_end walk__by_libunwind(struct walk *walk, struct libunwind *self)
{
	struct walk shown = *walk; /* libunwind rereads the first registers, so they must not change */
	enum frame_kind kind = FRAME_EXACT;
	unw_cursor_t cursor;

	self->walk = walk;
	if (walk->state.arch != NATIVE_ARCH || unw_init_remote(&cursor, self->space, self)) {
		walk__push(walk, kind);
		return STACK_NO_CFI;
	}

	while (walk->ids->nr < walk->max_frames) {
		unw_word_t pc = 0;
		int stepped;

		libunwind__enter(self, walk__push(&shown, kind));
		stepped = unw_step(&cursor);
		if (stepped > 0)
			unw_get_reg(&cursor, UNW_REG_IP, &pc);
		if (!pc && self->left_dump)
			return STACK_DUMP_TOO_SHORT;
		if (!pc)
			return !self->map ? STACK_NO_OBJECT : stepped < 0 ? STACK_NO_CFI : STACK_COMPLETE;

		/* After a step, this tells about the frame that was left. */
		kind = unw_is_signal_frame(&cursor) > 0 ? FRAME_EXACT : FRAME_UNWOUND;
		if (kind == FRAME_EXACT)
			walk__mark_trampoline(&shown);
		shown.state.regs[NATIVE_ARCH->pc] = pc & NATIVE_ARCH->code_address_mask;
	}
	return STACK_AT_LIMIT;
}

#else

struct error *libunwind__new(const struct arch *arch __maybe_unused,
			     struct libunwind **libunwind __maybe_unused)
{
	return error__hint(error__new("this perf was built without libunwind"), "Leave out --unwind-style.");
}

void libunwind__delete(struct libunwind *self __maybe_unused)
{
}

enum stack_end walk__by_libunwind(struct walk *walk __maybe_unused, struct libunwind *self __maybe_unused)
{
	return STACK_NO_CFI;
}

#endif
