// SPDX-License-Identifier: GPL-2.0
#include "util/sched/events.h"

#include <traceevent/event-parse.h>

#include "lib/text.h"

/* In common_flags: a hard interrupt, a soft one, or an NMI. */
#define SOFTIRQ_FLAG 0x10
#define INTERRUPT_FLAGS (0x08 | SOFTIRQ_FLAG | 0x40)

/* A packet is delivered before its sender returns, or else when ksoftirqd gets the CPU. */
#define MAX_DELIVERY_NSEC NSEC_PER_MSEC
#define MAX_DEFERRED_DELIVERY_NSEC (20 * NSEC_PER_MSEC)

#define NR_STATE_BITS 16
#define NR_CALL_ARGS 6

/* The letters of prev_state's bits since Linux 4.14, for a format that does not list its own. */
#define USUAL_STATES "SDTtXZPI"

enum sched_field {
	FIELD_TID,
	FIELD_COMM,
	FIELD_PRIO,
	FIELD_TO_CPU,
	FIELD_FROM_CPU,
	FIELD_RUNTIME,
	FIELD_SUCCESS,
	FIELD_PREV_TID,
	FIELD_PREV_COMM,
	FIELD_PREV_PRIO,
	FIELD_PREV_STATE,
	FIELD_CALL,
	FIELD_ARGS,
	FIELD_RESULT,
	FIELD_CURRENT,
	FIELD_FLAGS,
	NR_FIELDS,
};

static const struct sched_tracepoint {
	const char *name;
	const char *fields[NR_FIELDS];
} tracepoints[NR_SCHED_EVENT_KINDS] = {
	[SCHED_EVENT_SWITCH] = { "sched_switch",
				 { "next_pid", "next_comm", "next_prio", [FIELD_PREV_TID] = "prev_pid",
				   "prev_comm", "prev_prio", "prev_state" } },
	[SCHED_EVENT_WAKING] = { "sched_waking", { "pid", "comm", "prio", "target_cpu" } },
	[SCHED_EVENT_WAKEUP] = { "sched_wakeup",
				 { "pid", "comm", "prio", "target_cpu", [FIELD_SUCCESS] = "success" } },
	[SCHED_EVENT_WAKEUP_NEW] = { "sched_wakeup_new", { "pid", "comm", "prio", "target_cpu" } },
	[SCHED_EVENT_FORK] = { "sched_process_fork", { "child_pid", "child_comm" } },
	[SCHED_EVENT_MIGRATION] = { "sched_migrate_task", { "pid", "comm", "prio", "dest_cpu", "orig_cpu" } },
	[SCHED_EVENT_RUNTIME] = { "sched_stat_runtime", { "pid", "comm", [FIELD_RUNTIME] = "runtime" } },
	[SCHED_EVENT_PACKET] = { "netif_rx", { "common_pid" } },
	[SCHED_EVENT_CALL] = { "sys_enter", { "common_pid", [FIELD_CALL] = "id", "args" } },
	[SCHED_EVENT_RETURN] = { "sys_exit", { "common_pid", [FIELD_CALL] = "id", [FIELD_RESULT] = "ret" } },
};

static const char *const common_fields[NR_FIELDS] = {
	[FIELD_CURRENT] = "common_pid", [FIELD_FLAGS] = "common_flags"
};

/* What each sample needs of a field, side by side. All zero for a field that the event lacks. */
struct field_layout {
	u32 offset;
	u32 direct_size; /* 0 if its bytes cannot be taken as they are: they are swapped, or lie elsewhere */
	const struct tep_format_field *field;
};

struct sched_format {
	enum sched_event_kind kind;
	struct field_layout fields[NR_FIELDS];
	u64 size;		    /* of a sample that holds all of the fields */
	char states[NR_STATE_BITS]; /* the letter of each bit of prev_state, or 0 */
};

/* The table of the first __print_flags() in an argument of a print format. */
static const struct tep_print_flag_sym *find_flag_table(const struct tep_print_arg *arg)
{
	if (arg && arg->type == TEP_PRINT_FLAGS)
		return arg->flags.flags;
	if (arg && arg->type == TEP_PRINT_OP)
		return find_flag_table(arg->op.left) ?: find_flag_table(arg->op.right);
	return NULL;
}

/* The bits have been renumbered more than once, but each kernel's print format spells out its own. */
static void sched_format__learn_states(struct sched_format *format, const struct tep_event *event)
{
	const struct tep_print_flag_sym *flag = NULL;

	if (!(event->flags & TEP_EVENT_FL_FAILED)) {
		for (const struct tep_print_arg *arg = event->print_fmt.args; arg && !flag; arg = arg->next)
			flag = find_flag_table(arg);
	}
	for (; flag; flag = flag->next) {
		u64 bit;

		if (flag->value && flag->str && text__to_u64(flag->value, &bit) && bit &&
		    bit < BIT(NR_STATE_BITS) && flag->str[0] > ' ' && flag->str[0] <= '~')
			format->states[__builtin_ctzll(bit)] = flag->str[0];
	}
	if (!format->states[0])
		memcpy(format->states, USUAL_STATES, sizeof(USUAL_STATES));
}

/* A bit that has no letter marks a preemption. */
static char sched_format__state(const struct sched_format *format, u64 bits)
{
	char state = 0;

	for (bits &= BIT(NR_STATE_BITS) - 1; bits; bits &= bits - 1) {
		char letter = format->states[__builtin_ctzll(bits)];

		/* Before there was an idle state, it was D with "no load". */
		if (letter == 'N' && state == 'D')
			return 'I';
		state = state ?: letter;
	}
	return state ?: 'R';
}

static void sched_format__init(struct sched_format *format, const struct evsel *evsel)
{
	const struct sched_tracepoint *found = NULL;
	bool is_native;

	if (!evsel->format || !evsel__samples(evsel, PERF_SAMPLE_RAW))
		return;
	array__for_each(tracepoint, tracepoints) {
		if (tracepoint->name && text__equals(tracepoint->name, evsel->format->name))
			found = tracepoint;
	}
	if (!found || !evsel__field(evsel, found->fields[FIELD_TID]))
		return;

	format->kind = found - tracepoints;
	is_native = tep_is_file_bigendian(evsel->format->tep) == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	for (int i = 0; i < NR_FIELDS; i++) {
		const char *name = found->fields[i] ?: common_fields[i];
		const struct tep_format_field *field = name ? evsel__field(evsel, name) : NULL;

		if (!field)
			continue;
		format->fields[i] = (struct field_layout){ .offset = field->offset, .field = field };
		if (is_native && !(field->flags & TEP_FIELD_IS_DYNAMIC))
			format->fields[i].direct_size = field->size;
		format->size = max(format->size, (u64)(u32)field->offset + (u32)field->size);
	}
	if (format->kind == SCHED_EVENT_SWITCH)
		sched_format__learn_states(format, evsel->format);
}

void sched_decoder__learn(struct sched_decoder *decoder, const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		struct sched_format *format;

		if (evsel->index < decoder->formats.nr)
			continue;
		format = vec__slot(&decoder->formats, evsel->index);
		sched_format__init(format, evsel);
		if (decoder->has[format->kind] && !decoder->keeps_copies)
			format->kind = SCHED_EVENT_NONE;
		decoder->has[format->kind] = true;
	}
}

void sched_decoder__exit(struct sched_decoder *decoder)
{
	vec__exit(&decoder->formats);
}

/* The sample is known to hold the field, so the usual sizes can be read in place. */
static inline s64 sched_format__number(const struct sched_format *format, const struct sample *sample,
				       enum sched_field which)
{
	const struct field_layout *layout = &format->fields[which];
	const u8 *bytes = sample->raw.data + layout->offset;
	s32 word;

	if (likely(layout->direct_size == sizeof(word))) {
		memcpy(&word, bytes, sizeof(word));
		return word;
	}
	if (layout->direct_size == sizeof(u64))
		return (s64)load_u64(bytes, 0);
	if (which == FIELD_FLAGS && layout->direct_size == sizeof(u8))
		return *bytes;
	return layout->field ? (s64)sample__field_number(sample, layout->field) : 0;
}

static inline struct sample_bytes sched_format__bytes(const struct sched_format *format,
						      const struct sample *sample, enum sched_field which)
{
	const struct field_layout *layout = &format->fields[which];

	if (likely(layout->direct_size))
		return (struct sample_bytes){ sample->raw.data + layout->offset, layout->direct_size };
	return sample__field_bytes(sample, layout->field);
}

/* `first` is the field of the tid. Those of the name and the priority follow it in the enum. */
static inline struct sched_task_ref sched_format__task(const struct sched_format *format,
						       const struct sample *sample, enum sched_field first)
{
	return (struct sched_task_ref){
		.tid = (s32)sched_format__number(format, sample, first + FIELD_TID),
		.comm = sched_format__bytes(format, sample, first + FIELD_COMM),
		.prio = (s32)sched_format__number(format, sample, first + FIELD_PRIO),
	};
}

/* The arguments are taken only from a 64-bit kernel of our own byte order. */
static bool sched_format__call(const struct sched_format *format, const struct sample *sample,
			       struct sched_call *call)
{
	const struct field_layout *args = &format->fields[FIELD_ARGS];

	call->number = sched_format__number(format, sample, FIELD_CALL);
	call->result = sched_format__number(format, sample, FIELD_RESULT);
	call->has_returned = format->kind == SCHED_EVENT_RETURN;
	if (args->direct_size != NR_CALL_ARGS * sizeof(u64))
		return call->has_returned;
	memcpy(call->args, sample->raw.data + args->offset, sizeof(call->args));
	return true;
}

bool sched_decoder__decode(const struct sched_decoder *decoder, const struct sample *sample,
			   struct sched_event *event)
{
	const struct sched_format *format = &decoder->formats.at[sample->evsel->index];
	s64 interrupt;

	if (format->kind == SCHED_EVENT_NONE || sample->raw.size < format->size)
		return false;

	/* Unlike the sample's, this tid is outside any namespace, and outlasts the task's reaping. */
	event->current = format->fields[FIELD_CURRENT].field ?
				 (s32)sched_format__number(format, sample, FIELD_CURRENT) :
				 sample->tid;
	event->kind = format->kind;
	event->task = sched_format__task(format, sample, FIELD_TID);
	event->runtime = sched_format__number(format, sample, FIELD_RUNTIME);
	switch (format->kind) {
	case SCHED_EVENT_SWITCH:
		event->prev = sched_format__task(format, sample, FIELD_PREV_TID);
		event->prev_state =
			sched_format__state(format, sched_format__number(format, sample, FIELD_PREV_STATE));
		return true;
	case SCHED_EVENT_RUNTIME:
		return true;
	case SCHED_EVENT_CALL:
	case SCHED_EVENT_RETURN:
		return sched_format__call(format, sample, &event->call);
	case SCHED_EVENT_WAKEUP:
		if (decoder->has[SCHED_EVENT_WAKING] ||
		    (format->fields[FIELD_SUCCESS].field &&
		     !sched_format__number(format, sample, FIELD_SUCCESS)))
			return false;
		__fallthrough;
	default:
		interrupt = sched_format__number(format, sample, FIELD_FLAGS) & INTERRUPT_FLAGS;
		event->in_interrupt = interrupt;
		event->in_softirq = interrupt == SOFTIRQ_FLAG;
		event->from_cpu = (s32)sched_format__number(format, sample, FIELD_FROM_CPU);
		event->to_cpu = (s32)sched_format__number(format, sample, FIELD_TO_CPU);
		return true;
	}
}

void sched_packet__note(struct sched_packet *packet, const struct sched_event *event, u64 time)
{
	if (!event->in_interrupt)
		*packet = (struct sched_packet){ event->current, time };
}

s32 sched_event__waker(const struct sched_event *event, const char *comm, const struct sched_packet *packet,
		       u64 time)
{
	if (!event->in_interrupt)
		return event->current;
	if (!event->in_softirq)
		return 0;
	if (event->current == packet->sender)
		return time - packet->time < MAX_DELIVERY_NSEC ? packet->sender : 0;
	return time - packet->time < MAX_DEFERRED_DELIVERY_NSEC && text__starts_with(comm, "ksoftirqd/") ?
		       packet->sender :
		       0;
}
