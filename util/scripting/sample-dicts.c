// SPDX-License-Identifier: GPL-2.0
#include "util/scripting/sample-dicts.h"

#include "lib/file.h"
#include "util/scripting/sample-numbers.h"
#include "util/session/named-frames.h"
#include "util/ui/dump/describe.h"
#include "util/ui/script/frame-text.h"
#include "util/ui/script/sample-words.h"

/* Past this many the templates of frames are dropped, and made again as they are needed. */
#define MAX_LEVELS 200000

/* clang-format off */
#define KEYS(X) \
	X(dso) X(dso_bid) X(dso_map_start) X(dso_map_end) X(map_pgoff) X(symbol) X(symoff) X(addr_dso) \
	X(addr_dso_bid) X(addr_dso_map_start) X(addr_dso_map_end) X(addr_map_pgoff) X(addr_symbol) \
	X(addr_symoff) X(ev_name) X(attr) X(sample) X(raw_buf) X(comm) X(callchain) X(brstack) \
	X(brstacksym) X(iregs) X(uregs) X(id) X(stream_id) X(pid) X(tid) X(cpu) X(ip) X(time) X(period) \
	X(phys_addr) X(addr) X(time_enabled) X(time_running) X(values) X(weight) X(ins_lat) X(transaction) \
	X(datasrc) X(datasrc_decode) X(cpumode) X(addr_correlates_sym) X(flags) X(flags_disp) X(sym) \
	X(sym_off) X(sym_srcline) X(from) X(to) X(mispred) X(predicted) X(in_tx) X(abort) X(cycles) \
	X(from_dsoname) X(to_dsoname) X(pred) X(insn_cnt) X(cyc_cnt)
/* clang-format on */

#define KEY_ENUM(name) KEY_##name,
#define KEY_TEXT(name) #name,
enum dict_key { KEYS(KEY_ENUM) NR_KEYS };

_Static_assert(KEY_symoff - KEY_dso == 6 && KEY_addr_symoff - KEY_addr_dso == 6,
	       "these are set by their positions");

#define SET(dict, key, value) py__set(dict, dicts->keys[KEY_##key], value)

struct event_template {
	PyObject *attr;
	PyObject *fields;	       /* those of its first sample */
	struct sample_numbers numbers; /* which `fields` has */
};

/* One entry of a callchain. A frame has one for each inlined function too. */
struct level_template {
	PyObject *entry;
	PyObject *symbol; /* borrowed from the entry; or NULL */
};

struct frame_span {
	u32 first, nr;
};

void sample_dicts__init(struct sample_dicts *dicts, const struct script_host *host)
{
	static const char *const names[] = { KEYS(KEY_TEXT) };

	*dicts = (struct sample_dicts){ .host = host, .keys = xcalloc(NR_KEYS, sizeof(PyObject *)) };
	for (enum dict_key key = 0; key < NR_KEYS; key++)
		dicts->keys[key] = py__made(py.PyUnicode_InternFromString(names[key]));
}

static void release_values(struct intmap *objects)
{
	intmap__for_each(entry, objects)
		py.Py_DecRef(entry->value);
	intmap__exit(objects);
}

static void sample_dicts__forget_frames(struct sample_dicts *dicts)
{
	vec__for_each(level, &dicts->levels)
		py.Py_DecRef(level->entry);
	vec__exit(&dicts->levels);
	vec__exit(&dicts->frames);
}

void sample_dicts__exit(struct sample_dicts *dicts)
{
	for (enum dict_key key = 0; key < NR_KEYS; key++)
		py.Py_DecRef(dicts->keys[key]);
	free(dicts->keys);
	release_values(&dicts->names);
	release_values(&dicts->build_ids);
	sample_dicts__forget_frames(dicts);
	vec__for_each(event, &dicts->events) {
		py__putp(&event->attr);
		py__putp(&event->fields);
	}
	vec__exit(&dicts->events);
}

PyObject *sample_dicts__name(struct sample_dicts *dicts, const char *name)
{
	PyObject *text = intmap__find(&dicts->names, (uintptr_t)name);

	if (unlikely(!text))
		intmap__set(&dicts->names, (uintptr_t)name, text = py__text(name));
	return py__again(text);
}

static PyObject *sample_dicts__build_id(struct sample_dicts *dicts, struct object *object)
{
	PyObject *text = intmap__find(&dicts->build_ids, object->id);

	if (unlikely(!text))
		intmap__set(&dicts->build_ids, object->id,
			    text = py__text(object__shown_build_id(object).hex));
	return py__again(text);
}

/* Leaves the buffer empty. */
static PyObject *outbuf__take_text(struct outbuf *out)
{
	PyObject *text = py__text(outbuf__str(out));

	out->len = 0;
	return text;
}

/* ---- Callchains ---- */

static struct level_template sample_dicts__make_level(struct sample_dicts *dicts, const struct frame *frame,
						      const struct symbol *symbol, struct named_frame named)
{
	struct level_template level = { .entry = py__made(py.PyDict_New()) };
	u64 address = frame__shown_address(frame);

	SET(level.entry, ip, py__unsigned(address));
	if (symbol) {
		level.symbol = py__made(
			py.Py_BuildValue("{sKsKsisN}", "start", (unsigned long long)symbol->start, "end",
					 (unsigned long long)symbol->end, "binding", symbol->binding, "name",
					 sample_dicts__name(dicts, named.name ?: symbol->name)));
		SET(level.entry, sym, level.symbol);
		SET(level.entry, sym_off, py__unsigned(map__offset(frame->map, address) - symbol->start));
	}
	if (symbol && named.file && !dicts->host->script->no_inline) {
		char *place __free = xasprintf(
			"%s:%u", dicts->host->script->full_paths ? named.file : path__basename(named.file),
			named.line);

		SET(level.entry, sym_srcline, py__text(place));
	}
	if (frame->map)
		SET(level.entry, dso, sample_dicts__name(dicts, frame->map->object->name));
	return level;
}

static struct frame_span sample_dicts__frame(struct sample_dicts *dicts, struct frames *frames, u32 id)
{
	struct frame_span *span = vec__slot(&dicts->frames, id);
	bool reads_dwarf = !dicts->host->script->no_inline;
	struct named_frames names;

	if (likely(span->nr))
		return *span;
	names = frames__name(frames, id, (struct naming){ .inlines = reads_dwarf, .lines = reads_dwarf });
	*span = (struct frame_span){ dicts->levels.nr, names.nr };
	for (u32 level = 0; level < names.nr; level++)
		vec__push(&dicts->levels,
			  sample_dicts__make_level(dicts, frames__frame(frames, id), names.symbol,
						   named_frames__at(&names, level)));
	return *span;
}

PyObject *sample_dicts__callchain(struct sample_dicts *dicts, const struct resolved_sample *resolved)
{
	ssize_t nr = 0;
	PyObject *list;

	if (dicts->host->script->hide_stacks || !evsel__has_callers(resolved->sample->evsel))
		return py__made(py.PyList_New(0));
	if (dicts->levels.nr > MAX_LEVELS)
		sample_dicts__forget_frames(dicts);
	for (u32 i = 0; i < resolved->chain_length; i++)
		nr += sample_dicts__frame(dicts, resolved->frames, resolved->chain[i]).nr;

	list = py__made(py.PyList_New(nr));
	nr = 0;
	for (u32 i = 0; i < resolved->chain_length; i++) {
		struct frame_span span = dicts->frames.at[resolved->chain[i]];

		for (u32 index = span.first; index < span.first + span.nr; index++) {
			const struct level_template *level = &dicts->levels.at[index];
			PyObject *entry = py__made(py.PyDict_Copy(level->entry));

			if (level->symbol)
				SET(entry, sym, py__made(py.PyDict_Copy(level->symbol)));
			py.PyList_SetItem(list, nr++, entry);
		}
	}
	return list;
}

/* ---- Branch stacks ---- */

static PyObject *sample_dicts__object_at(struct sample_dicts *dicts, const struct resolved_sample *resolved,
					 u64 address)
{
	const struct map *map =
		frames__frame(resolved->frames, resolved_sample__frame_at(resolved, address))->map;

	return sample_dicts__name(dicts, map ? map->object->name : "[unknown]");
}

static PyObject *symbol_at(const struct resolved_sample *resolved, u64 address, struct outbuf *scratch)
{
	frame__print_symbol(resolved->frames, resolved_sample__frame_at(resolved, address), true, scratch);
	return outbuf__take_text(scratch);
}

static void sample_dicts__set_branches(struct sample_dicts *dicts, PyObject *dict,
				       const struct resolved_sample *resolved)
{
	const struct sample_branches *branches = &resolved->sample->branches;
	PyObject *numbers = py__made(py.PyList_New(0)), *names = py__made(py.PyList_New(0));
	struct outbuf scratch __outbuf = {};

	for (u32 i = 0; i < branches->nr; i++) {
		struct perf_branch_entry branch = sample_branches__entry(branches, i);
		PyObject *entry = py__made(py.PyDict_New());

		SET(entry, from, py__unsigned(branch.from));
		SET(entry, to, py__unsigned(branch.to));
		SET(entry, mispred, py.PyBool_FromLong(branch.mispred));
		SET(entry, predicted, py.PyBool_FromLong(branch.predicted));
		SET(entry, in_tx, py.PyBool_FromLong(branch.in_tx));
		SET(entry, abort, py.PyBool_FromLong(branch.abort));
		SET(entry, cycles, py__unsigned(branch.cycles));
		SET(entry, from_dsoname, sample_dicts__object_at(dicts, resolved, branch.from));
		SET(entry, to_dsoname, sample_dicts__object_at(dicts, resolved, branch.to));
		py__append(numbers, entry);

		entry = py__made(py.PyDict_New());
		SET(entry, from, symbol_at(resolved, branch.from, &scratch));
		SET(entry, to, symbol_at(resolved, branch.to, &scratch));
		SET(entry, pred,
		    sample_dicts__name(dicts, branch.mispred   ? "M" :
					      branch.predicted ? "P" :
								 "-"));
		SET(entry, in_tx, sample_dicts__name(dicts, branch.in_tx ? "X" : "-"));
		SET(entry, abort, sample_dicts__name(dicts, branch.abort ? "A" : "-"));
		py__append(names, entry);
	}
	SET(dict, brstack, numbers);
	SET(dict, brstacksym, names);
}

/* ---- The sample's own fields ---- */

/* `first` is KEY_dso or KEY_addr_dso, each of which has the same six keys after it. */
static void sample_dicts__set_place(struct sample_dicts *dicts, PyObject *dict, enum dict_key first,
				    struct frames *frames, u32 id)
{
	const struct frame *frame = frames__frame(frames, id);
	const struct symbol *symbol = frames__symbol(frames, frame->location);
	PyObject **key = &dicts->keys[first];
	const struct map *map = frame->map;

	if (!map)
		return;
	py__set(dict, *key++, sample_dicts__name(dicts, map->object->name));
	py__set(dict, *key++, sample_dicts__build_id(dicts, map->object));
	py__set(dict, *key++, py__unsigned(map->start));
	py__set(dict, *key++, py__unsigned(map->end));
	py__set(dict, *key++, py__unsigned(object__is_in_kernel(map->object) ? 0 : map->pgoff));
	if (!symbol)
		return;
	py__set(dict, *key++, sample_dicts__name(dicts, symbol->name));
	py__set(dict, *key, py__unsigned(map__offset(map, frame->address) - symbol->start));
}

static PyObject *counter_values(const struct sample_read *read)
{
	PyObject *list = py__made(py.PyList_New(max(read->nr, 1u)));

	for (u32 i = 0; i < max(read->nr, 1u); i++) {
		struct counter_value counter =
			read->nr ? sample_read__value(read, i) : (struct counter_value){};
		PyObject *tuple = py__made(py.PyTuple_New(3));

		py.PyTuple_SetItem(tuple, 0, py__unsigned(counter.id));
		py.PyTuple_SetItem(tuple, 1, py__unsigned(counter.value));
		py.PyTuple_SetItem(tuple, 2, py__unsigned(counter.lost));
		py.PyList_SetItem(list, i, tuple);
	}
	return list;
}

static PyObject *data_src__text(u64 data_src)
{
	struct outbuf text __outbuf = {};

	data_src__print(data_src, &text);
	return outbuf__take_text(&text);
}

/* Of the numbers that seldom change, it sets only those that differ from `before`, unless that is NULL. */
static void sample_dicts__set_fields(struct sample_dicts *dicts, PyObject *dict, const struct sample *sample,
				     const struct sample_numbers *now, const struct sample_numbers *before)
{
	u64 read_format = sample->evsel->attr.read_format;

#define SET_NUMBER(key, member, make)                         \
	do {                                                  \
		if (!before || before->member != now->member) \
			SET(dict, key, make(now->member));    \
	} while (0)

	SET_NUMBER(id, id, py__unsigned);
	SET_NUMBER(stream_id, stream_id, py__unsigned);
	SET(dict, pid, py__unsigned((u32)sample->pid));
	SET(dict, tid, py__unsigned((u32)sample->tid));
	SET(dict, cpu, py__unsigned((u32)sample->cpu));
	SET(dict, ip, py__unsigned(sample->ip));
	SET(dict, time, py__unsigned(sample->time));
	SET(dict, period, py__unsigned(sample->period));
	SET_NUMBER(phys_addr, phys_addr, py__unsigned);
	SET_NUMBER(addr, addr, py__unsigned);
	if (read_format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		SET(dict, time_enabled, py__unsigned(sample->read.time_enabled));
	if (read_format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		SET(dict, time_running, py__unsigned(sample->read.time_running));
	SET(dict, values, counter_values(&sample->read));
	SET_NUMBER(weight, weight, py__unsigned);
	SET_NUMBER(ins_lat, ins_lat, py__unsigned);
	SET_NUMBER(transaction, transaction, py__unsigned);
	SET_NUMBER(datasrc, data_src, py__unsigned);
	SET_NUMBER(datasrc_decode, data_src, data_src__text);
	SET(dict, cpumode, py__unsigned(sample->cpumode));
#undef SET_NUMBER
}

static void sample_dicts__set_trace_flags(struct sample_dicts *dicts, PyObject *dict, u32 flags)
{
	static const char letters[] = "bcrosyiABEx"; /* by the bits of enum branch_flag */
	struct outbuf text __outbuf = {};

	for (u32 bit = 0; letters[bit]; bit++) {
		if (flags & BIT(bit))
			outbuf__putc(&text, letters[bit]);
	}
	SET(dict, flags, outbuf__take_text(&text));
	traced_flags__print(flags, &text);
	SET(dict, flags_disp, outbuf__take_text(&text));
}

static PyObject *sample_dicts__fields(struct sample_dicts *dicts, struct event_template *event,
				      const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	struct sample_numbers numbers = sample_numbers__of(resolved);
	PyObject *dict;

	if (unlikely(!event->fields)) {
		event->attr = py__bytes(&sample->evsel->newer, sizeof(sample->evsel->newer));
		event->fields = py__made(py.PyDict_New());
		event->numbers = numbers;
		sample_dicts__set_fields(dicts, event->fields, sample, &numbers, NULL);
	}
	dict = py__made(py.PyDict_Copy(event->fields));
	sample_dicts__set_fields(dicts, dict, sample, &numbers, &event->numbers);

	if (evsel__addr_has_symbol(sample->evsel)) {
		SET(dict, addr_correlates_sym, py.PyBool_FromLong(true));
		sample_dicts__set_place(dicts, dict, KEY_addr_dso, resolved->frames,
					resolved_sample__frame_at(resolved, sample->addr));
	}
	if (resolved->traced && resolved->traced->flags)
		sample_dicts__set_trace_flags(dicts, dict, resolved->traced->flags);
	if (numbers.nr_instructions && numbers.nr_cycles) {
		SET(dict, insn_cnt, py__unsigned(numbers.nr_instructions));
		SET(dict, cyc_cnt, py__unsigned(numbers.nr_cycles));
	}
	return dict;
}

static PyObject *sample_dicts__registers(const struct sample_dicts *dicts, const struct sample_regs *regs)
{
	struct outbuf text __outbuf = {};

	sample_regs__print(regs, dicts->host->session->arch, &text);
	return outbuf__take_text(&text);
}

PyObject *sample_dicts__describe(struct sample_dicts *dicts, const struct resolved_sample *resolved,
				 PyObject *callchain)
{
	const struct sample *sample = resolved->sample;
	struct event_template *event = vec__slot(&dicts->events, sample->evsel->index);
	PyObject *fields = sample_dicts__fields(dicts, event, resolved), *dict = py__made(py.PyDict_New());

	SET(dict, ev_name, py__text(sample->evsel->name));
	SET(dict, attr, py__again(event->attr));
	SET(dict, sample, fields);
	SET(dict, raw_buf, py__bytes(sample->raw.data, sample->raw.size));
	SET(dict, comm, sample_dicts__name(dicts, resolved->task->comm));
	sample_dicts__set_place(dicts, dict, KEY_dso, resolved->frames, resolved->leaf);
	SET(dict, callchain, callchain);
	sample_dicts__set_branches(dicts, dict, resolved);
	if (evsel__samples(sample->evsel, PERF_SAMPLE_REGS_INTR))
		SET(dict, iregs, sample_dicts__registers(dicts, &sample->intr_regs));
	if (evsel__samples(sample->evsel, PERF_SAMPLE_REGS_USER))
		SET(dict, uregs, sample_dicts__registers(dicts, &sample->user_regs));
	return dict;
}
