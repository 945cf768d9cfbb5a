// SPDX-License-Identifier: GPL-2.0
#include "util/sched/streams.h"

/* How many writers of the right size a reader tries, from the latest back. */
#define MAX_CANDIDATES 8

/* An end that no wakeup has joined to another. */
struct loose_end {
	u64 size, last_time;
	u32 index;
};

/* A transfer in a list that has those of each stream together. */
struct placed_transfer {
	u32 stream;
	const struct stream_transfer *transfer;
};

typedef VEC(struct placed_transfer) placed_transfers;

void streams__exit(struct streams *streams)
{
	vec__for_each(end, &streams->ends)
		vec__exit(&end->transfers);
	vec__exit(&streams->ends);
	intmap__exit(&streams->by_descriptor);
}

static u64 end_key(s32 pid, s32 fd, bool writes)
{
	return (u64)(u32)pid << 33 | (u64)(u32)fd << 1 | writes;
}

u32 streams__end(struct streams *streams, s32 pid, s32 fd, bool writes)
{
	uintptr_t found = (uintptr_t)intmap__find(&streams->by_descriptor, end_key(pid, fd, writes));

	if (!found) {
		vec__push(&streams->ends,
			  (struct stream_end){ .writes = writes, .parent = streams->ends.nr });
		found = streams->ends.nr;
		intmap__set(&streams->by_descriptor, end_key(pid, fd, writes), (void *)found);
	}
	return found - 1;
}

void streams__close(struct streams *streams, s32 pid, s32 fd)
{
	intmap__remove(&streams->by_descriptor, end_key(pid, fd, false));
	intmap__remove(&streams->by_descriptor, end_key(pid, fd, true));
}

size_t streams__add(struct streams *streams, u32 end, struct stream_transfer transfer)
{
	vec__push(&streams->ends.at[end].transfers, transfer);
	return streams->ends.at[end].transfers.nr - 1;
}

static u32 streams__root(struct streams *streams, u32 index)
{
	struct stream_end *ends = streams->ends.at;

	while (ends[index].parent != index)
		index = ends[index].parent = ends[ends[index].parent].parent;
	return index;
}

void streams__join(struct streams *streams, u32 writer, u32 reader)
{
	u32 root = streams__root(streams, writer);

	streams->ends.at[streams__root(streams, reader)].parent = root;
	streams->ends.at[writer].is_joined = streams->ends.at[reader].is_joined = true;
}

/* Whether the writer had always written what the reader has read. */
static bool stream_end__can_feed(const struct stream_end *writer, const struct stream_end *reader)
{
	u64 nr_written = 0, nr_read = 0;
	size_t next = 0;

	vec__for_each(read, &reader->transfers) {
		while (next < writer->transfers.nr && writer->transfers.at[next].time <= read->time)
			nr_written += writer->transfers.at[next++].size;
		nr_read += read->size;
		if (nr_read > nr_written)
			return false;
	}
	return true;
}

static int loose_end__compare(const void *left, const void *right)
{
	const struct loose_end *a = left, *b = right;

	return COMPARE(a->size, b->size)		   ?:
		       COMPARE(a->last_time, b->last_time) ?:
							     COMPARE(a->index, b->index);
}

static void streams__join_by_size(struct streams *streams)
{
	VEC(struct loose_end) loose __cleanup(vec__exit) = {};
	u32_vec writers __cleanup(vec__exit) = {};

	vec__for_each(end, &streams->ends) {
		u64 size = 0;

		vec__for_each(transfer, &end->transfers)
			size += transfer->size;
		if (size && !end->is_joined)
			vec__push(&loose, (struct loose_end){ size, vec__last(&end->transfers).time,
							      end - streams->ends.at });
	}
	vec__sort(&loose, loose_end__compare);

	vec__for_each(each, &loose) {
		const struct stream_end *end = &streams->ends.at[each->index];

		if (each > loose.at && each->size != each[-1].size)
			writers.nr = 0;
		if (end->writes)
			vec__push(&writers, each->index);
		for (size_t back = 1; !end->writes && back <= min(writers.nr, MAX_CANDIDATES); back++) {
			u32 writer = writers.at[writers.nr - back];

			if (!streams->ends.at[writer].is_joined &&
			    stream_end__can_feed(&streams->ends.at[writer], end)) {
				streams__join(streams, writer, each->index);
				break;
			}
		}
	}
}

static int placed_transfer__compare(const void *left, const void *right)
{
	const struct placed_transfer *a = left, *b = right;

	return COMPARE(a->stream, b->stream)			     ?:
		       COMPARE(a->transfer->time, b->transfer->time) ?:
		       COMPARE(a->transfer->task, b->transfer->task);
}

static void streams__list(struct streams *streams, bool writes, placed_transfers *list)
{
	vec__for_each(end, &streams->ends) {
		u32 stream = streams__root(streams, end - streams->ends.at);

		vec__for_each(transfer, &end->transfers) {
			if (end->is_joined && end->writes == writes && transfer->size)
				vec__push(list, (struct placed_transfer){ stream, transfer });
		}
	}
	vec__sort(list, placed_transfer__compare);
}

void streams__match(struct streams *streams,
		    void (*found)(void *context, const struct stream_transfer *read,
				  const struct stream_transfer *write),
		    void *context)
{
	placed_transfers reads __cleanup(vec__exit) = {}, writes __cleanup(vec__exit) = {};
	const struct stream_transfer *last_write = NULL;
	u64 nr_unread = 0;
	size_t next = 0;

	streams__join_by_size(streams);
	streams__list(streams, false, &reads);
	streams__list(streams, true, &writes);
	vec__for_each(read, &reads) {
		if (read > reads.at && read->stream != read[-1].stream) {
			last_write = NULL;
			nr_unread = 0;
		}
		while (next < writes.nr && writes.at[next].stream < read->stream)
			next++;
		while (nr_unread < read->transfer->size && next < writes.nr &&
		       writes.at[next].stream == read->stream &&
		       writes.at[next].transfer->time < read->transfer->time) {
			last_write = writes.at[next++].transfer;
			nr_unread += last_write->size;
		}

		/* Any bytes beyond those came from a writer that was not recorded. */
		if (nr_unread && last_write->task != read->transfer->task)
			found(context, read->transfer, last_write);
		nr_unread -= min(nr_unread, read->transfer->size);
	}
}
