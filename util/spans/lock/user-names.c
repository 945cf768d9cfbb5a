// SPDX-License-Identifier: GPL-2.0
/* What a lock in a program's memory is called. */
#include <sys/mman.h>

#include "lib/escape.h"
#include "lib/pattern.h"
#include "lib/text.h"
#include "util/spans/lock/user.h"
#include "util/spans/stacks.h"
#include "util/symbol/demangle.h"
#include "util/symbol/dwarf/globals.h"
#include "util/symbol/inventory.h"

/* The way to a lock ends at a type with such a name: what is within is its library's business. */
static const char *const lock_types[] = {
	"pthread_mutex_t", "pthread_rwlock_t", "mtx_t",	 "mutex",    "*_mutex",
	"Mutex",	   "Mutex<*",	       "RwLock", "RwLock<*", NULL
};

static bool type__is_lock(const struct type *type)
{
	for (const struct type *stripped = type__strip(type);; type = type__target(type)) {
		if (type->name && globs__match(lock_types, type->name))
			return true;
		if (type == stripped || type->kind == TYPE_VOID)
			return false;
	}
}

/* Appends the way from a variable to the lock in it, such as ".shards[3].lock". */
static void put_way(const struct type *type, u64 offset, struct outbuf *out)
{
	for (int depth = 0; depth < 32 && !type__is_lock(type); depth++) {
		const struct type_field *fields, *holder = NULL;
		size_t nr;

		type = type__strip(type);
		if (type->kind == TYPE_ARRAY && type__target(type)->size) {
			type = type__target(type);
			outbuf__printf(out, "[%" PRIu64 "]", offset / type->size);
			offset %= type->size;
			continue;
		}
		fields = type__fields(type, &nr);
		for (size_t i = 0; i < nr && !holder; i++)
			holder = offset - fields[i].offset < fields[i].type->size ? &fields[i] : NULL;
		if (!holder)
			return;
		if (holder->name)
			outbuf__printf(out, ".%s", holder->name);
		offset -= holder->offset;
		type = holder->type;
	}
}

static char *object__name_variable(struct object *object, u64 address, struct intmap *all_globals)
{
	struct globals *globals = intmap__find(all_globals, object->id) ?: object__new_globals(object);
	elf_symbol_vec symbols __cleanup(vec__exit) = {};
	struct outbuf name __outbuf = {};
	struct global variable;
	u64 offset = 0;

	if (globals)
		intmap__set(all_globals, object->id, globals);
	object__list_symbols(object, &symbols);
	vec__for_each(symbol, &symbols) {
		if (!name.len && symbol->type == STT_OBJECT && address - symbol->address < symbol->size) {
			char *demangled __free = symbol_name__demangle(symbol->name);

			outbuf__puts(&name, demangled ?: symbol->name);
			offset = address - symbol->address;
		}
	}
	if (globals && globals__find_at(globals, address, &variable)) {
		outbuf__puts(&name, name.len ? "" : variable.name);
		put_way(variable.type, address - variable.address, &name);
	} else if (offset) {
		outbuf__printf(&name, "+%#" PRIx64, offset);
	}
	return name.len ? escape__dup(outbuf__str(&name)) : NULL;
}

/* Zeroed variables lie beyond the end of their file, so each object's own segments say what it covers. */
static char *map__name_variable(const struct map *map, u64 address, struct intmap *globals)
{
	const struct elf_file *file = map->object->kind == OBJECT_FILE ? object__elf_file(map->object) : NULL;
	u64 last;

	if (!file || !elf_file__offset_to_address(file, map->pgoff + getpagesize() - 1, &last)) {
		if (!file || !elf_file__offset_to_address(file, map->pgoff, &last))
			return NULL;
	}
	address += ALIGN_DOWN(last, getpagesize()) - map->start;
	vec__for_each(segment, &file->segments) {
		if (address - segment->p_vaddr < segment->p_memsz)
			return object__name_variable(map->object, address, globals);
	}
	return NULL;
}

char *user_lock__name(const struct maps *maps, u64 address, struct intmap *globals)
{
	const struct map *map = maps__find(maps, address), *code = NULL;
	char *name;

	for (const struct map_range *range = maps__next(maps, 0); range && range->start <= address;
	     range = maps__next(maps, range->end))
		code = range->map->object->kind == OBJECT_FILE && (range->map->prot & PROT_EXEC) ?
			       range->map :
			       code;
	name = code ? map__name_variable(code, address, globals) : NULL;
	return name  ?:
		       xasprintf("%#" PRIx64 " in %s", address,
				 !map || text__equals(map->object->name, "//anon") ? "[anon]" :
										     map->object->name);
}

void user_lock_names__exit(struct intmap *globals)
{
	intmap__for_each(entry, globals)
		globals__delete(entry->value);
	intmap__exit(globals);
}
