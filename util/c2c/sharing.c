// SPDX-License-Identifier: GPL-2.0
/*
 * The fields in a cache line, and how it is shared. Sharing is *true* where one thread writes a field that
 * another uses. It is *false* where a thread loses the line to the writes of a field that it never uses.
 */
#include "util/c2c/c2c.h"

#define MAX_LINE_SIZE 128

void line_field__exit(struct line_field *field)
{
	free(field->name);
	free(field->type);
	vec__exit(&field->readers);
	vec__exit(&field->writers);
	vec__exit(&field->reading_code);
	vec__exit(&field->writing_code);
}

static struct line_field describe_field(struct c2c *c2c, const struct seen_line *line, u32 offset)
{
	struct outbuf name = {}, type = {};
	struct data_extent extent =
		data_places__name(&c2c->places, line->object, line->offset + offset, &name, &type);
	s64 start = max((s64)(extent.offset - line->offset), 0);
	u64 end = min(extent.offset + extent.size - line->offset, c2c->line_size);

	/* The field goes by its own name, whichever of its bytes was sampled. */
	if (start != offset) {
		name.len = type.len = 0;
		data_places__name(&c2c->places, line->object, line->offset + start, &name, &type);
	}
	return (struct line_field){ .offset = start,
				    .size = type.len ? end - start : 0,
				    .name = outbuf__detach(&name),
				    .type = outbuf__detach(&type) };
}

/* Leaves the index of each sampled byte's field in `field_of`. */
static void shared_line__list_fields(struct shared_line *line, struct c2c *c2c, u8 *field_of)
{
	const struct seen_line *seen = &c2c->lines.at[line->all.accesses.at[0]->line];
	bool is_sampled[MAX_LINE_SIZE] = {};

	vec__for_each(access, &line->all.accesses)
		is_sampled[(*access)->offset] = true;
	for (u32 offset = 0; offset < c2c->line_size; offset++) {
		if (!is_sampled[offset])
			continue;
		if (!line->fields.nr ||
		    offset >= vec__last(&line->fields).offset + vec__last(&line->fields).size)
			vec__push(&line->fields, describe_field(c2c, seen, offset));
		field_of[offset] = line->fields.nr - 1;
	}
}

static bool is_new(struct tuples *seen, u64 first, u64 second)
{
	u32 nr_before = seen->nr;

	return tuples__id(seen, (u64[]){ first, second }) == nr_before;
}

/* A locked load is the first half of an atomic write. */
static bool c2c_access__writes(const struct c2c_access *access)
{
	return access->classes & (BIT(STORES) | BIT(LOCKED_ACCESSES));
}

static enum sharing shared_line__judge(const struct shared_line *line, size_t nr_threads)
{
	bool has_writes = false, has_common_field = false, is_true = false, is_false = false;

	vec__for_each(field, &line->fields) {
		size_t nr_users = field->readers.nr + field->writers.nr;

		has_writes |= field->writers.nr > 0;
		has_common_field |= nr_users > 1;
		is_true |= field->writers.nr && nr_users > 1;
		is_false |= field->writers.nr && nr_users < nr_threads;
	}

	/* Somebody wrote, even if no store was sampled. With no field in common, that makes it false. */
	if (!has_writes)
		is_false = nr_threads > 1 && !has_common_field;
	return (is_true ? SHARING_TRUE : 0) | (is_false ? SHARING_FALSE : 0);
}

void shared_line__find_fields(struct shared_line *line, struct c2c *c2c)
{
	struct tuples users __cleanup(tuples__exit) = { .width = 2 },
			    threads __cleanup(tuples__exit) = { .width = 2 },
			    functions __cleanup(tuples__exit) = { .width = 2 };
	struct frames *frames = &c2c->session->frames;
	u8 field_of[MAX_LINE_SIZE] = {};

	shared_line__list_fields(line, c2c, field_of);
	for (int writes = 1; writes >= 0; writes--) {
		vec__for_each(each, &line->all.accesses) {
			const struct c2c_access *access = *each;
			u32 index = field_of[access->offset],
			    location = frames__frame(frames, access->leaf)->location;
			struct line_field *field = &line->fields.at[index];

			if (c2c_access__writes(access) != writes)
				continue;
			access_counts__add(&field->counts, access->classes, access->nr);
			is_new(&threads, access->thread, 0);
			if (is_new(&users, index, access->thread))
				vec__push(writes ? &field->writers : &field->readers, access->thread);
			if (is_new(&functions, 2 * index + writes,
				   (uintptr_t)frames__symbol(frames, location)))
				vec__push(writes ? &field->writing_code : &field->reading_code, access->leaf);
		}
	}
	line->sharing = shared_line__judge(line, threads.nr);
}
