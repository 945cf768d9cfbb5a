// SPDX-License-Identifier: GPL-2.0
#include "tests/unit/symbol-fixture.h"

#include "util/event/abi.h"
#include "util/symbol/state.h"

static void keep_warning(struct log *log, enum log_level level __maybe_unused, const char *message,
			 const char *hint)
{
	outbuf__printf(&container_of(log, struct fixture, log)->warnings, "%s: %s\n", message, hint ?: "");
}

const struct build_id_cache *fixture__cache(void)
{
	static char root[] = ".debug";
	static const struct build_id_cache cache = { .root = root };

	return &cache;
}

struct objects *fixture__objects(struct fixture *fixture)
{
	fixture->config.cache = fixture__cache();
	fixture->log = (struct log){ keep_warning, LOG_LEVEL_DEBUG };
	if (!fixture->objects)
		CHECK_OK(objects__new(&fixture->config, &fixture->log, &fixture->objects));
	return fixture->objects;
}

void fixture__exit(struct fixture *fixture)
{
	objects__delete(fixture->objects);
	outbuf__exit(&fixture->warnings);
}

struct object *fixture__map(struct fixture *fixture, struct mmap_record mmap)
{
	struct object *object __cleanup(object__putp) = objects__findnew(fixture__objects(fixture), &mmap);

	return objects__at(fixture->objects, object->id);
}

struct object *fixture__map_file(struct fixture *fixture, const char *name, const struct build_id *id)
{
	char *path __free = xasprintf("%s/%s", getenv("HOME"), name);

	return fixture__map(fixture,
			    (struct mmap_record){ .path = path, .build_id = id ? *id : (struct build_id){} });
}

struct object *fixture__map_kernel(struct fixture *fixture, const char *path, u64 start)
{
	struct mmap_record mmap = {
		.cpumode = PERF_RECORD_MISC_KERNEL, .path = path, .start = start, .pgoff = start
	};

	return fixture__map(fixture, mmap);
}

bool fixture__warned_once(struct fixture *fixture, const char *part)
{
	const char *text = outbuf__str(&fixture->warnings);

	return strstr(text, part) && strchr(text, '\n') == strrchr(text, '\n');
}

const char *name_at(struct object *object, u64 offset)
{
	const struct symbol *symbol = object__find_symbol(object, offset);

	return symbol ? symbol->name : NULL;
}

u64 offset_of(struct object *object, const char *name)
{
	struct object_state *state = object->state;
	const struct symbol_entry *entry;
	u64 offset;

	object_state__load_symbols(state);
	entry = symbol_table__find_by_name(state->symbols, name) ?:
			symbol_table__find_by_name(&state->stubs, name);
	CHECK(entry);
	if (!object->has_file_offsets)
		return entry->start + state->bias;
	CHECK(elf_file__address_to_offset(object_state__layout(state), entry->start, &offset));
	return offset;
}

struct build_id id_of(const char *path)
{
	struct build_id id;

	CHECK_OK(build_id__of_file(path, &id));
	return id;
}
