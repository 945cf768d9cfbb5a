// SPDX-License-Identifier: GPL-2.0
#include "util/c2c/c2c.h"

#include "lib/text.h"

#define LINE_SIZE 64

/* A line with less than one part in so many of all the contention is left out. */
#define LEAST_SHARE 2000

static u32 c2c__line(struct c2c *c2c, struct data_place place, u64 address)
{
	u32 within = address & (c2c->line_size - 1);
	u32 id = tuples__id(&c2c->line_keys, (u64[]){ place.space, place.position - within });

	if (id == c2c->lines.nr)
		vec__push(&c2c->lines,
			  (struct seen_line){ address - within, place.offset - within, place.object });
	return id;
}

/* Each CPU has an idle thread of its own, though all have the same id. */
static u32 c2c__thread(struct c2c *c2c, const struct resolved_sample *resolved)
{
	const struct task_view *task = resolved->task;
	u64 key = task->tid ? (u64)(u32)task->pid << 32 | (u32)task->tid : (u64)resolved->sample->cpu << 32;
	u32 id = tuples__id(&c2c->thread_keys, &key);

	*vec__slot(&c2c->threads, id) = (struct c2c_thread){ task->pid, task->tid, task->comm };
	return id;
}

static void c2c__add(struct c2c *c2c, const struct c2c_access *added)
{
	u32 hash = hash__pair((u64)added->line << 32 | added->leaf,
			      ((u64)added->thread << 40 | (u64)added->cpu << 24 | added->offset) +
				      (added->classes << 8));

	hashidx__for_each_match(id, &c2c->access_index, hash) {
		struct c2c_access *known = &c2c->accesses.at[id];

		if (known->line == added->line && known->leaf == added->leaf &&
		    known->thread == added->thread && known->cpu == added->cpu &&
		    known->offset == added->offset && known->classes == added->classes) {
			known->nr++;
			known->weight += added->weight;
			return;
		}
	}
	hashidx__add(&c2c->access_index, hash, c2c->accesses.nr);
	vec__push(&c2c->accesses, *added);
}

static struct error *c2c__take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct c2c *c2c = container_of(tool, struct c2c, tool);
	const struct sample *sample = resolved->sample;
	u64 classes = access__classes(sample->data_src, sample->addr);
	struct data_place place;
	u32 line;

	access_counts__add(&c2c->totals, classes, 1);
	if (!sample->addr || (classes & BIT(UNPARSED_ACCESSES)))
		return NULL;

	place = data_places__find(&c2c->places, resolved->task, sample->addr);
	c2c->totals.nr[UNMAPPED_ACCESSES] +=
		!place.map || !frames__frame(resolved->frames, resolved->leaf)->map;
	line = c2c__line(c2c, place, sample->addr);
	c2c->lines.at[line].nr_contended += !!(classes & c2c->contended);
	c2c__add(c2c, &(struct c2c_access){ line, resolved->leaf, c2c__thread(c2c, resolved), sample->cpu,
					    sample->addr & (c2c->line_size - 1), classes, 1,
					    sample__weight(sample, 1), sample->phys_addr });
	return NULL;
}

static bool evlist__samples_accesses(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->attr.type != PERF_TYPE_SOFTWARE &&
		    evsel__samples(evsel, PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC))
			return true;
	}
	return false;
}

struct error *c2c__init(struct c2c *c2c, const struct c2c_config *config, struct session *session)
{
	static const u64 contended[] = { [CONTENTION_TOTAL] = ALL_HITMS,
					 [CONTENTION_LOCAL] = BIT(LOCAL_HITMS),
					 [CONTENTION_REMOTE] = BIT(REMOTE_HITMS),
					 [CONTENTION_PEER] = ALL_PEERS };
	const char *machine = features__string(&session->reader->features, FEATURE_ARCH) ?: "";

	*c2c = (struct c2c){
		.tool = { .sample = c2c__take_sample, .may_lag = true, .wants_symbols = true },
		.config = *config,
		.session = session,
		.line_size = LINE_SIZE << config->doubles_lines,
		.line_keys.width = 2,
		.thread_keys.width = 1,
	};
	c2c->config.group_by = config->group_by ?: GROUP_BY_CODE;
	if (!config->contention)
		c2c->config.contention =
			text__equals(machine, "aarch64") ? CONTENTION_PEER : CONTENTION_TOTAL;
	c2c->contended = contended[c2c->config.contention];
	c2c->remote = BIT(c2c->contended & ALL_PEERS ? REMOTE_PEERS : REMOTE_HITMS);
	c2c->local = BIT(c2c->contended & ALL_PEERS ? LOCAL_PEERS : LOCAL_HITMS);

	/* A pipe's events may be yet to come. */
	if (evlist__nr(session->evlist) && !evlist__samples_accesses(session->evlist))
		return error__hint(
			error__new("%s has no samples of loads or stores", reader__name(session->reader)),
			"Record with 'perf c2c record'.");
	return NULL;
}

static void access_group__add(struct access_group *group, const struct c2c_access *access)
{
	vec__push(&group->accesses, access);
	access_counts__add(&group->counts, access->classes, access->nr);
}

u64 access_group__mean_weight(const struct access_group *group, u64 classes, u64 except)
{
	u64 nr = 0, weight = 0;

	vec__for_each(access, &group->accesses) {
		if (((*access)->classes & classes) && !((*access)->classes & except)) {
			nr += (*access)->nr;
			weight += (*access)->weight;
		}
	}
	return nr ? (weight + nr / 2) / nr : 0;
}

static int compare_groups(const void *first, const void *second, void *context)
{
	const struct access_group *a = first, *b = second;
	const struct c2c *c2c = context;
	const u64 order[] = { c2c->contended, c2c->remote, c2c->local, BIT(STORES) };

	if (a->accesses.at[0]->offset != b->accesses.at[0]->offset)
		return COMPARE(a->accesses.at[0]->offset, b->accesses.at[0]->offset);
	array__for_each(classes, order) {
		u64 of_a = access_counts__sum(&a->counts, *classes),
		    of_b = access_counts__sum(&b->counts, *classes);

		if (of_a != of_b)
			return COMPARE(of_b, of_a);
	}
	return COMPARE(a->accesses.at[0], b->accesses.at[0]);
}

static void shared_line__find_groups(struct shared_line *line, struct c2c *c2c)
{
	struct tuples keys __cleanup(tuples__exit) = { .width = 5 };
	const struct frames *frames = &c2c->session->frames;
	int by = c2c->config.group_by;
	size_t nr_kept = 0;

	vec__for_each(each, &line->all.accesses) {
		const struct c2c_access *access = *each;
		const struct frame *code = frames__frame(frames, access->leaf);
		const u64 key[] = {
			access->offset,
			by & GROUP_BY_TID ? access->thread : 0,
			by & GROUP_BY_PID ? c2c->threads.at[access->thread].pid : 0,
			by & GROUP_BY_CODE ? code->address : 0,
			by & (GROUP_BY_CODE | GROUP_BY_OBJECT) && code->map ? (uintptr_t)code->map->object :
									      0,
		};

		access_group__add(vec__slot(&line->groups, tuples__id(&keys, key)), access);
	}
	vec__for_each(group, &line->groups) {
		if (access_counts__sum(&group->counts, c2c->contended | BIT(STORES)))
			line->groups.at[nr_kept++] = *group;
		else
			vec__exit(&group->accesses);
	}
	line->groups.nr = nr_kept;
	qsort_r(line->groups.at, line->groups.nr, sizeof(*line->groups.at), compare_groups, c2c);
}

static int compare_lines(const void *first, const void *second, void *context)
{
	const struct shared_line *a = first, *b = second;
	u64 contended = ((const struct c2c *)context)->contended;

	return COMPARE(access_counts__sum(&b->all.counts, contended), access_counts__sum(&a->all.counts, contended)) ?:
		       COMPARE(a->all.accesses.at[0], b->all.accesses.at[0]);
}

void c2c__finish(struct c2c *c2c)
{
	u64 least =
		c2c->config.shows_all ? 0 : access_counts__sum(&c2c->totals, c2c->contended) / LEAST_SHARE;
	u32 *shared_plus_1 __free = xcalloc(c2c->lines.nr + 1, sizeof(*shared_plus_1));

	numa_nodes__init(&c2c->nodes, &c2c->session->reader->features);
	vec__for_each(access, &c2c->accesses) {
		const struct seen_line *seen = &c2c->lines.at[access->line];

		if (seen->nr_contended <= least)
			continue;
		if (!shared_plus_1[access->line]) {
			vec__add(&c2c->shared)->address = seen->address;
			shared_plus_1[access->line] = c2c->shared.nr;
		}
		access_group__add(&c2c->shared.at[shared_plus_1[access->line] - 1].all, access);
	}
	if (c2c->shared.nr)
		qsort_r(c2c->shared.at, c2c->shared.nr, sizeof(*c2c->shared.at), compare_lines, c2c);
	vec__for_each(line, &c2c->shared) {
		shared_line__find_groups(line, c2c);
		shared_line__find_fields(line, c2c);
	}
}

void c2c__exit(struct c2c *c2c)
{
	vec__for_each(line, &c2c->shared) {
		vec__exit(&line->all.accesses);
		vec__for_each(group, &line->groups)
			vec__exit(&group->accesses);
		vec__exit(&line->groups);
		vec__for_each(field, &line->fields)
			line_field__exit(field);
		vec__exit(&line->fields);
	}
	vec__exit(&c2c->shared);
	vec__exit(&c2c->threads);
	numa_nodes__exit(&c2c->nodes);
	data_places__exit(&c2c->places);
	tuples__exit(&c2c->line_keys);
	tuples__exit(&c2c->thread_keys);
	vec__exit(&c2c->lines);
	vec__exit(&c2c->accesses);
	hashidx__exit(&c2c->access_index);
}
