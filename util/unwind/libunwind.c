// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/libunwind.h"

/* On these two, libunwind numbers the registers as DWARF does. */
#if defined(HAVE_LIBUNWIND) && (defined(__x86_64__) || defined(__aarch64__))

#include <libunwind.h>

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
	struct cfi_cache tables;

	/* The step in progress. Unwind tables are not in any mapping that a recording lists. */
	struct walk *walk;
	const struct map *map;
	u64 bias; /* from the ELF file's addresses to the process's */
	const struct fde_table *fdes;
	bool is_in_plt, found_cfi, left_dump;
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
	cfi_cache__exit(&self->tables);
	free(self);
}

static void libunwind__enter(struct libunwind *self, const struct frame *frame)
{
	const struct location *location = frames__location(self->walk->frames, frame->location);
	u64 address;

	self->map = frame->map && object__offset_to_address(location->object, location->offset, &address) ?
			    frame->map :
			    NULL;
	self->is_in_plt = self->found_cfi = self->left_dump = false;
	if (self->map) {
		struct cfi_tables *tables = cfi_cache__tables(&self->tables, location->object);

		self->fdes = cfi_tables__fde_table(tables);
		self->bias = frame__shown_address(frame) - address;
		self->is_in_plt = cfi_tables__is_in_plt(tables, address);
	}
}

/* Starts the cursor afresh in the caller of a stub. Returns the return address, or 0. */
static u64 libunwind__leave_stub(struct libunwind *self, unw_cursor_t *in_stub, unw_cursor_t *cursor)
{
	struct walk outside = *self->walk;
	unw_word_t value;

	for (int reg = 0; reg <= NATIVE_ARCH->pc; reg++) {
		if (!unw_get_reg(in_stub, reg, &value))
			unwind_state__set(&outside.state, reg, value);
	}
	if (!walk__leave_stub(&outside))
		return 0;

	/* libunwind takes its first address as exact. */
	self->walk->state = outside.state;
	self->walk->state.regs[NATIVE_ARCH->pc] =
		frame__code_address(outside.state.regs[NATIVE_ARCH->pc], FRAME_UNWOUND);
	return unw_init_remote(cursor, self->space, self) ? 0 : outside.state.regs[NATIVE_ARCH->pc];
}

/* Goes from a frame of *kind to its caller, whose kind it tells. Returns the caller's pc, or 0 and why. */
static u64 libunwind__step(struct libunwind *self, unw_cursor_t *cursor, enum frame_kind *kind,
			   enum stack_end *end)
{
	unw_cursor_t before = *cursor;
	int stepped = unw_step(cursor);
	unw_word_t pc = 0;

	if (!self->found_cfi && self->is_in_plt && *kind == FRAME_EXACT) {
		pc = libunwind__leave_stub(self, &before, cursor);
		*kind = FRAME_UNWOUND;
	} else if (stepped > 0) {
		unw_get_reg(cursor, UNW_REG_IP, &pc);
		/* After a step, this tells about the frame that was left. */
		*kind = pc && unw_is_signal_frame(cursor) > 0 ? FRAME_EXACT : FRAME_UNWOUND;
	}

	if (!self->found_cfi)
		*end = self->map ? STACK_NO_CFI : STACK_NO_OBJECT;
	else
		*end = self->left_dump ? STACK_DUMP_TOO_SHORT :
		       stepped < 0     ? STACK_BAD_FRAME :
					 STACK_COMPLETE;
	return pc;
}

enum stack_end walk__by_libunwind(struct walk *walk, struct libunwind *self)
{
	struct walk shown = *walk; /* libunwind rereads the first registers, so they must not change */
	enum frame_kind kind = FRAME_EXACT;
	unw_cursor_t cursor;
	bool has_started;

	self->walk = walk;
	self->map = NULL;
	has_started = walk->state.arch == NATIVE_ARCH && !unw_init_remote(&cursor, self->space, self);

	while (walk->ids->nr < walk->max_frames) {
		const struct frame *frame = walk__push(&shown, kind);
		enum stack_end end;
		u64 pc;

		if (!has_started)
			return STACK_NO_CFI;
		libunwind__enter(self, frame);
		pc = libunwind__step(self, &cursor, &kind, &end);
		if (!pc)
			return end;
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
