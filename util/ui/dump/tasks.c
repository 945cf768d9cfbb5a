// SPDX-License-Identifier: GPL-2.0
/* report --tasks and --mmaps: every task of the recording, under the one that forked it. */
#include "util/ui/dump/dump.h"
#include "util/ui/dump/record.h"

/* A deeper task is indented no further, or a long chain of forks would make the output quadratic. */
#define MAX_INDENT 256
#define MAPS_COLUMN 32

#define NO_TASK 0

/* The links are indices into the tree's tasks. */
struct task_node {
	struct thread *thread; /* held, since the machine forgets those that have exited */
	u64 parent, first_child, next_sibling;
};

struct task_tree {
	struct tool tool;
	struct machine *machine;
	VEC(struct task_node) tasks; /* item NO_TASK is the parent of those that have none */
	struct intmap latest;	     /* the index of the last task with each tid */
};

/*
 * A task that starts while the recorder does is forked twice: by the kernel's record and by a synthesized
 * one.
 */
static bool task__is(const struct task_node *task, const struct thread *thread)
{
	return task->thread == thread || (!task->thread->has_exited && task->thread->pid == thread->pid);
}

static u64 task_tree__add(struct task_tree *tree, struct thread *thread)
{
	u64 index;

	if (!thread || thread->tid < 0)
		return NO_TASK;
	index = (uintptr_t)intmap__find(&tree->latest, thread->tid);
	if (index == NO_TASK || !task__is(&tree->tasks.at[index], thread)) {
		index = tree->tasks.nr;
		vec__add(&tree->tasks);
		intmap__set(&tree->latest, thread->tid, (void *)(uintptr_t)index);
	}
	thread__get(thread);
	thread__put(tree->tasks.at[index].thread);
	tree->tasks.at[index].thread = thread;
	return index;
}

static struct error *task_tree__record(struct tool *tool, const struct record *rec,
				       const struct sample *id __maybe_unused)
{
	struct task_tree *tree = container_of(tool, struct task_tree, tool);
	struct task_record task;
	u64 child, parent;

	if (rec->type != PERF_RECORD_FORK && rec->type != PERF_RECORD_EXIT)
		return NULL;
	TRY(task_record__parse(&task, rec));
	child = task_tree__add(tree, machine__find_thread(tree->machine, task.tid));
	if (rec->type == PERF_RECORD_EXIT || task.ptid <= 0)
		return NULL;

	parent = task_tree__add(tree, machine__find_thread(tree->machine, task.ptid));
	if (child)
		tree->tasks.at[child].parent = parent;
	return NULL;
}

static int task__compare(const void *left, const void *right)
{
	const struct thread *a = (*(const struct task_node *const *)left)->thread;
	const struct thread *b = (*(const struct task_node *const *)right)->thread;

	return COMPARE(a->tid, b->tid) ?: COMPARE(a->serial, b->serial);
}

/* Synthesized forks come in any order, and damaged ones can make a task its own ancestor: cut such loops. */
static void task_tree__cut_loops(struct task_tree *tree)
{
	u64_vec first_visit __cleanup(vec__exit) = {};

	for (u64 start = 1; start < tree->tasks.nr; start++) {
		u64 at = start;

		while (at != NO_TASK && !*vec__slot(&first_visit, at)) {
			first_visit.at[at] = start;
			at = tree->tasks.at[at].parent;
		}
		if (at != NO_TASK && first_visit.at[at] == start)
			tree->tasks.at[at].parent = NO_TASK;
	}
}

/* Links the children of each task in the order of their tids. */
static void task_tree__link(struct task_tree *tree)
{
	VEC(struct task_node *) sorted __cleanup(vec__exit) = {};

	vec__for_each(task, &tree->tasks) {
		if (task->thread)
			vec__push(&sorted, task);
	}
	vec__sort(&sorted, task__compare);
	while (sorted.nr) {
		struct task_node *task = sorted.at[--sorted.nr], *parent = &tree->tasks.at[task->parent];

		task->next_sibling = parent->first_child;
		parent->first_child = task - tree->tasks.at;
	}
}

static void map_range__print(const struct map_range *range, struct outbuf *out)
{
	const struct map *map = range->map;
	const struct object *object = map->object;

	outbuf__printf(out, "%" PRIx64 "-%" PRIx64 " ", range->start, range->end);
	mapping__print_access(map->prot, map->flags, out);
	outbuf__printf(out, "%08" PRIx64 " ", map->pgoff + (range->start - map->start));
	if (object->build_id.size && !map->inode.inode)
		outbuf__puts(out, build_id__text(&object->build_id).hex);
	else if (map->flags) /* the old form of the record has neither flags nor an inode */
		outbuf__unsigned(out, map->inode.inode, 0);
	outbuf__printf(out, " %s\n", object->name);
}

static void thread__print(const struct thread *thread, s64 depth, bool with_maps, struct outbuf *out)
{
	s64 indent = thread->tid > 0 ? min(depth, MAX_INDENT) : 0;

	outbuf__printf(out, "  %8d %8d %8d |%*s%s\n", thread->pid, thread->tid, thread->ppid, (int)indent, "",
		       thread->comm);
	for (const struct map_range *range = maps__next(thread->maps, 0); with_maps && range;
	     range = maps__next(thread->maps, range->end)) {
		outbuf__repeat(out, ' ', MAPS_COLUMN + indent);
		map_range__print(range, out);
	}
}

static void task_tree__print(const struct task_tree *tree, bool with_maps, struct outbuf *out)
{
	const struct task_node *tasks = tree->tasks.at;
	s64 depth = 1;

	outbuf__puts(out, "#      pid      tid     ppid  comm\n");
	for (u64 at = tasks[NO_TASK].first_child; at != NO_TASK;) {
		thread__print(tasks[at].thread, depth, with_maps, out);
		if (tasks[at].first_child) {
			at = tasks[at].first_child;
			depth++;
			continue;
		}
		for (; at != NO_TASK && !tasks[at].next_sibling; depth--)
			at = tasks[at].parent;
		at = tasks[at].next_sibling;
	}
}

static void task_tree__exit(struct task_tree *tree)
{
	vec__for_each(task, &tree->tasks)
		thread__put(task->thread);
	vec__exit(&tree->tasks);
	intmap__exit(&tree->latest);
}

struct error *session__print_tasks(struct session *session, bool with_maps, struct outbuf *out)
{
	struct task_tree tree __cleanup(task_tree__exit) = {
		.tool.record = task_tree__record,
		.machine = session->machine,
	};

	vec__add(&tree.tasks);
	TRY(session__run(session, &tree.tool));
	intmap__for_each(entry, &session->machine->threads)
		task_tree__add(&tree, entry->value);

	task_tree__cut_loops(&tree);
	task_tree__link(&tree);
	task_tree__print(&tree, with_maps, out);
	return NULL;
}
