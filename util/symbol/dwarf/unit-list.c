// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/unit-list.h"

#include "lib/bisect.h"

#define MAX_CHECKPOINTS 256

void unit_list__stream(struct unit_list *list)
{
	if (list->info->inflater && inflater__can_be_copied(list->info->inflater))
		list->front = take(list->info->inflater);
}

void unit_list__exit(struct unit_list *list)
{
	vec__for_each(checkpoint, &list->checkpoints)
		inflater__delete(checkpoint->inflater);
	vec__exit(&list->checkpoints);
	vec__exit(&list->ends);
	inflater__delete(list->front);
}

/* The size of a unit of a section that is in memory; 0 if the unit is not whole. */
static u64 unit_list__measure(struct unit_list *list, u64 start)
{
	u8 offset_size;
	struct cursor unit = section__read_block(list->info, start, &offset_size);

	return unit.overrun ? 0 : section__offset_of(list->info, unit.end) - start;
}

/* The same for a streamed section. The inflater is at the unit, which is copied unless `copy` is NULL. */
static u64 unit_list__inflate(const struct unit_list *list, struct inflater *inflater, u64 start, u8 **copy)
{
	u8 head[MAX_LENGTH_SIZE], offset_size;
	size_t head_size = inflater__read(inflater, head, sizeof(u32));
	u8 *bytes __free = NULL;
	struct cursor in = cursor__over(head, head_size);
	u64 len, left = list->info->size - start;

	if (cursor__u32(&in) == LENGTH_IS_64_BIT)
		head_size += inflater__read(inflater, head + head_size, sizeof(u64));
	in = cursor__over(head, head_size);
	in.swap = list->info->swap;
	len = cursor__block_length(&in, &offset_size);
	if (in.overrun || head_size > left || len > left - head_size)
		return 0;
	if (!copy)
		return inflater__skip(inflater, len) ? head_size + len : 0;

	bytes = malloc(head_size + len); /* damage can make the length absurd */
	if (!bytes || inflater__read(inflater, bytes + head_size, len) != len)
		return 0;
	*copy = memcpy(take(bytes), head, head_size);
	return head_size + len;
}

static u64 unit_list__known_end(struct unit_list *list)
{
	u64 end;

	pthread_mutex_lock(&list->lock);
	end = list->ends.nr ? vec__last(&list->ends) : 0;
	pthread_mutex_unlock(&list->lock);
	return end;
}

/* With the front's lock held. */
static void unit_list__pass_unit(struct unit_list *list, u64 start, u8 **copy)
{
	struct inflater_checkpoint checkpoint = { .offset = start };
	u64 size;

	if (list->front &&
	    (!start || start - vec__last(&list->checkpoints).offset > list->info->size / MAX_CHECKPOINTS))
		checkpoint.inflater = inflater__copy(list->front);
	size = list->front ? unit_list__inflate(list, list->front, start, copy) :
			     unit_list__measure(list, start);
	list->is_stuck = !size;

	pthread_mutex_lock(&list->lock);
	if (checkpoint.inflater)
		vec__push(&list->checkpoints, checkpoint);
	if (size)
		vec__push(&list->ends, start + size);
	pthread_mutex_unlock(&list->lock);
}

/*
 * Moves the front beyond an offset. If a unit starts there and this thread is the one to pass it, copies it.
 */
static bool unit_list__pass(struct unit_list *list, u64 offset, u8 **copy)
{
	bool can_go_on = offset < list->info->size;

	while (can_go_on && unit_list__known_end(list) <= offset) {
		u64 start;

		pthread_mutex_lock(&list->front_lock);
		start = unit_list__known_end(list);
		if (start <= offset && !list->is_stuck)
			unit_list__pass_unit(list, start, start == offset ? copy : NULL);
		can_go_on = start > offset || !list->is_stuck;
		pthread_mutex_unlock(&list->front_lock);
	}
	return can_go_on;
}

bool unit_list__find(struct unit_list *list, u64 offset, u64 *start, u64 *end)
{
	size_t at;

	if (!unit_list__pass(list, offset, NULL))
		return false;

	pthread_mutex_lock(&list->lock);
	at = bisect(i, list->ends.nr, list->ends.at[i] <= offset);
	*start = at ? list->ends.at[at - 1] : 0;
	*end = list->ends.at[at];
	pthread_mutex_unlock(&list->lock);
	return true;
}

static void unit_list__inflate_again(struct unit_list *list, u64 start, u8 **copy)
{
	struct inflater_checkpoint nearest = {};
	struct inflater *inflater;

	pthread_mutex_lock(&list->lock);
	vec__for_each(checkpoint, &list->checkpoints) {
		if (checkpoint->offset <= start)
			nearest = *checkpoint;
	}
	pthread_mutex_unlock(&list->lock);

	inflater = inflater__copy(nearest.inflater);
	if (inflater__skip(inflater, start - nearest.offset))
		unit_list__inflate(list, inflater, start, copy);
	inflater__delete(inflater);
}

struct cursor unit_list__read(struct unit_list *list, u64 start, u8 **copy)
{
	struct cursor in = cursor__over(NULL, 0);
	u64 first, end;

	*copy = NULL;
	if (!unit_list__is_streamed(list)) {
		u64 size = unit_list__measure(list, start);

		if (size)
			return section__read(list->info, start, size);
	} else if (unit_list__pass(list, start, copy) && unit_list__find(list, start, &first, &end) &&
		   first == start) {
		if (!*copy)
			unit_list__inflate_again(list, start, copy);
		in = cursor__over(*copy, *copy ? end - start : 0);
		in.swap = list->info->swap;
	}
	if (!*copy)
		cursor__fail(&in);
	return in;
}
