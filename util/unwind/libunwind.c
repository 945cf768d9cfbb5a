// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/libunwind.h"

/* On these two, libunwind numbers the registers as DWARF does. */
#if defined(HAVE_LIBUNWIND) && (defined(__x86_64__) || defined(__aarch64__))

#include <libunwind.h>

#include "util/unwind/cfi-tables.h"

#ifdef __x86_64__
#define NATIVE_ARCH (&arch_x86_64)
#else
#define NATIVE_ARCH (&arch_arm64)
#endif

/* Where libunwind is told that the table of FDEs lies. No process has memory there. */
#define FDE_TABLE_ADDRESS BIT(62)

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
	const struct fde_table *fdes;
	bool found_cfi, left_dump;
};

static const u8 *libunwind__object_bytes(const struct libunwind *self, u64 address, size_t *available)
{
	u64 offset;

	if (!self->map)
		return NULL;
	if (address - FDE_TABLE_ADDRESS < self->fdes->entries.nr * sizeof(struct fde_entry)) {
		*available =
			self->fdes->entries.nr * sizeof(struct fde_entry) - (address - FDE_TABLE_ADDRESS);
		return (const u8 *)self->fdes->entries.at + (address - FDE_TABLE_ADDRESS);
	}
	if (!object__address_to_offset(self->map->object, address - self->bias, &offset))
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
	struct libunwind *self = arg;
	unw_dyn_info_t table = { .format = UNW_INFO_FORMAT_REMOTE_TABLE };
	int status = -UNW_ENOINFO;

	if (self->map && self->fdes->entries.nr && ip >= self->map->start && ip < self->map->end) {
		table.start_ip = self->map->start;
		table.end_ip = self->map->end;
		table.u.rti.segbase = self->fdes->eh_frame + self->bias;
		table.u.rti.table_data = FDE_TABLE_ADDRESS;
		table.u.rti.table_len = self->fdes->entries.nr;
		status = UNW_OBJ(dwarf_search_unwind_table)(space, ip, &table, info, need_unwind_info, arg);
	}
	self->found_cfi |= !status;
	return status;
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
	if (self->map) {
		struct cfi_tables **tables = vec__slot(&self->tables, place->object->id);

		*tables = *tables ?: cfi_tables__new(place->object);
		self->fdes = cfi_tables__fde_table(*tables);
		self->bias = frame__shown_address(frame) - address;
	}
	self->found_cfi = self->left_dump = false;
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
		if (!pc && !self->found_cfi)
			return self->map ? STACK_NO_CFI : STACK_NO_OBJECT;
		if (!pc)
			return self->left_dump ? STACK_DUMP_TOO_SHORT :
			       stepped < 0     ? STACK_BAD_FRAME :
						 STACK_COMPLETE;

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
