// SPDX-License-Identifier: GPL-2.0
#include "util/session/data-places.h"

#include <sys/mman.h>

#include "lib/escape.h"
#include "util/symbol/dwarf/globals.h"

/* A process's own memory has its pid, plus 1, for its space. */
#define KERNEL_SPACE 0
#define SHARED_SPACE BIT(63)

struct object_globals {
	struct globals *globals; /* NULL without DWARF */
};

void data_places__exit(struct data_places *places)
{
	intmap__for_each(entry, &places->globals) {
		globals__delete(((struct object_globals *)entry->value)->globals);
		free(entry->value);
	}
	intmap__exit(&places->globals);
}

/* The variables that start as zero lie beyond the file, in anonymous memory right after its writable part. */
static const struct map *find_owner_of_zeroed(const struct maps *maps, struct map_range anonymous,
					      u64 address, struct map_memo *memo)
{
	const struct map *before = maps__find_again(maps, anonymous.start - 1, memo);
	u64 in_file;

	if (!before || before->object->kind != OBJECT_FILE || !(before->prot & PROT_WRITE))
		return NULL;
	return object__offset_to_address(before->object, map__offset(before, address), &in_file) ? before :
												   NULL;
}

struct data_place data_places__find(struct data_places *places, const struct task_view *task, u64 address)
{
	size_t slot = hash__to_bits(address >> 24, 8) % NR_MAP_MEMOS;
	struct data_place place = { .in_kernel = (s64)address < 0, .position = address };
	const struct maps *maps = place.in_kernel ? task->kernel_maps : task->maps;
	const struct map *map = maps__find_again(maps, address, &places->memos[slot]);

	place.space = place.in_kernel ? KERNEL_SPACE : (u64)(u32)task->pid + 1;
	place.map = map;
	if (!map)
		return place;
	if (!place.in_kernel && (map->flags & MAP_SHARED)) {
		place.space = SHARED_SPACE | hash__pair(map->inode.inode, (uintptr_t)map->object->path);
		place.position = address - map->start + map->pgoff;
	}
	if (map->object->kind == OBJECT_ANON)
		map = find_owner_of_zeroed(maps, places->memos[slot].range, address,
					   &places->memos_before[slot]);
	if (map) {
		place.object = map->object;
		place.offset = map__offset(map, address);
	}
	return place;
}

static struct globals *data_places__globals(struct data_places *places, struct object *object)
{
	struct object_globals *known = intmap__find(&places->globals, (uintptr_t)object);

	if (!known) {
		known = xnew(struct object_globals);
		known->globals = object__new_globals(object);
		intmap__set(&places->globals, (uintptr_t)object, known);
	}
	return known->globals;
}

/* Without DWARF for the address, the part has no type. */
static struct type_part data_places__find_part(struct data_places *places, struct object *object, u64 address,
					       struct outbuf *path, struct outbuf *type)
{
	struct type_part part = {};
	struct globals *globals;
	struct global variable;

	pthread_mutex_lock(&places->lock);
	globals = data_places__globals(places, object);
	if (globals && globals__find_at(globals, address, &variable)) {
		part = type__find_part(variable.type, address - variable.address, path);
		part.offset += variable.address;
		type__print(part.type, type);
	}
	pthread_mutex_unlock(&places->lock);
	return part;
}

struct data_extent data_places__name(struct data_places *places, struct object *object, u64 offset,
				     struct outbuf *name, struct outbuf *type)
{
	struct outbuf path __outbuf = {}, type_name __outbuf = {};
	struct data_extent extent = { offset, 1 };
	struct type_part part = {};
	const struct symbol *symbol;
	u64 address;
	bool is_elf = object && object__offset_to_address(object, offset, &address);

	/* A file of data has no symbols, which is nothing to warn of. */
	symbol = is_elf || (object && object__is_in_kernel(object)) ? object__find_symbol(object, offset) :
								      NULL;
	if (!symbol)
		return extent;
	if (is_elf)
		part = data_places__find_part(places, object, address, &path, &type_name);
	if (part.type)
		extent = (struct data_extent){ offset - (address - part.offset), part.size };
	extent.is_named = true;

	outbuf__puts(name, symbol->name);
	outbuf__escaped(name, outbuf__str(&path));
	if (!path.len || offset != extent.offset)
		outbuf__printf(name, "+0x%" PRIx64, offset - (path.len ? extent.offset : symbol->start));
	if (type)
		outbuf__escaped(type, outbuf__str(&type_name));
	return extent;
}
