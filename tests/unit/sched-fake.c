// SPDX-License-Identifier: GPL-2.0
#include "tests/unit/sched-fake.h"

#include <stdio.h>

#include "builtin.h"
#include "lib/text.h"

#define COMM_SIZE 16
#define HARDIRQ_FLAG 0x08
#define SOFTIRQ_FLAG 0x10
#define PRIO 120

#define FIELD(declaration, offset, size) \
	"\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:1;\n"

#define COMMON_FIELDS                    \
	FIELD("short common_type", 0, 2) \
	FIELD("char common_flags", 2, 1) \
	FIELD("char common_preempt_count", 3, 1) FIELD("int common_pid", 4, 4) "\n"

#define NEW_STATES \
	"{1,\"S\"},{2,\"D\"},{4,\"T\"},{8,\"t\"},{0x10,\"X\"},{0x20,\"Z\"},{0x40,\"P\"},{0x80,\"I\"}"
#define OLD_STATES "{1,\"S\"},{2,\"D\"},{16,\"Z\"},{32,\"X\"},{64,\"x\"},{128,\"K\"},{256,\"W\"},{1024,\"N\"}"

/* One layout serves every event: the formats name different parts of it. */
struct payload {
	u16 type;
	u8 flags, preempt_count;
	s32 current;
	u32 comm_data_loc, prev_comm_data_loc;
	char comm[COMM_SIZE], prev_comm[COMM_SIZE];
	s32 tid, prev_tid, prio, from_cpu, to_cpu, padding;
	u64 value;
	u64 args[6];
	u32 end_padding;
} __packed;

static const struct fake_format {
	const char *name, *old_name, *comm, *fields;
} formats[NR_SCHED_EVENT_KINDS] = {
	[SCHED_EVENT_SWITCH] = { "sched_switch", NULL, "next_comm",
				 FIELD("int next_pid", 48, 4) FIELD("int prev_pid", 52, 4)
					 FIELD("int prev_prio", 56, 4) FIELD("int next_prio", 56, 4)
						 FIELD("long prev_state", 72, 8) },
	[SCHED_EVENT_WAKING] = { "sched_waking", "sched_wakeup", "comm",
				 FIELD("int pid", 48, 4) FIELD("int target_cpu", 64, 4) },
	[SCHED_EVENT_WAKEUP_NEW] = { "sched_wakeup_new", NULL, "comm",
				     FIELD("int pid", 48, 4) FIELD("int target_cpu", 64, 4) },
	[SCHED_EVENT_FORK] = { "sched_process_fork", NULL, "child_comm", FIELD("int child_pid", 48, 4) },
	[SCHED_EVENT_MIGRATION] = { "sched_migrate_task", NULL, "comm",
				    FIELD("int pid", 48, 4) FIELD("int orig_cpu", 60, 4)
					    FIELD("int dest_cpu", 64, 4) },
	[SCHED_EVENT_RUNTIME] = { "sched_stat_runtime", NULL, "comm",
				  FIELD("int pid", 48, 4) FIELD("u64 runtime", 72, 8) },
	[SCHED_EVENT_PACKET] = { "netif_rx", NULL, "comm", "" },
	[SCHED_EVENT_CALL] = { "sys_enter", NULL, "comm",
			       FIELD("long id", 72, 8) FIELD("unsigned long args[6]", 80, 48) },
	[SCHED_EVENT_RETURN] = { "sys_exit", NULL, "comm", FIELD("long id", 72, 8) FIELD("long ret", 80, 8) },
};

static void fake_sched__add_event(struct fake_sched *sched, enum sched_event_kind kind, struct outbuf *blob)
{
	const struct fake_format *format = &formats[kind];
	bool is_old = sched->kernel == KERNEL_OLD;
	const char *name = is_old && format->old_name ? format->old_name : format->name;
	char *full_name __free = xasprintf("sched:%s", name);
	struct outbuf text __outbuf = {};

	outbuf__printf(&text, "name: %s\nID: %d\nformat:\n" COMMON_FIELDS "%s", name, kind, format->fields);
	if (is_old)
		outbuf__printf(&text, FIELD("char %s[16]", 16, 16) FIELD("char prev_comm[16]", 32, 16),
			       format->comm);
	else
		outbuf__printf(&text,
			       FIELD("__data_loc char[] %s", 8, 4)
				       FIELD("__data_loc char[] prev_comm", 12, 4),
			       format->comm);
	if (kind == SCHED_EVENT_SWITCH)
		outbuf__printf(
			&text,
			"\nprint fmt: \"%%s\", REC->prev_state ? __print_flags(REC->prev_state, \"|\", %s) : \"R\"\n",
			is_old ? OLD_STATES : NEW_STATES);
	else
		outbuf__puts(&text, "\nprint fmt: \"%d\", REC->common_pid\n");
	outbuf__put_u64(blob, text.len);
	outbuf__write(blob, text.data, text.len);

	sched->events[kind] = fake__add_event(&sched->fake, full_name, PERF_SAMPLE_RAW);
	sched->events[kind]->attr.type = PERF_TYPE_TRACEPOINT;
	sched->events[kind]->attr.config = kind;
}

void fake_sched__init(struct fake_sched *sched, enum fake_kernel kernel)
{
	static const char magic[] = "\x17\x08\x44tracing0.6";
	struct outbuf *blob;

	*sched = (struct fake_sched){ .kernel = kernel, .special_tid = -1 };
	feature__put_string(features__set(&sched->fake.features, FEATURE_ARCH), "x86_64");
	blob = features__set(&sched->fake.features, FEATURE_NRCPUS);
	outbuf__put_u32(blob, 2);
	outbuf__put_u32(blob, 2);

	blob = features__set(&sched->fake.features, FEATURE_TRACING_DATA);
	outbuf__write(blob, magic, sizeof(magic));
	outbuf__putc(blob, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	outbuf__putc(blob, 8);
	outbuf__put_u32(blob, 4096);
	outbuf__write(blob, "header_page", sizeof("header_page"));
	outbuf__put_u64(blob, 0);
	outbuf__write(blob, "header_event", sizeof("header_event"));
	outbuf__put_u64(blob, 0);
	outbuf__put_u32(blob, 0); /* ftrace's own formats */
	outbuf__put_u32(blob, 1);
	outbuf__write(blob, "sched", sizeof("sched"));
	outbuf__put_u32(blob, 9);
	for (int kind = 0; kind < NR_SCHED_EVENT_KINDS; kind++) {
		if (formats[kind].name)
			fake_sched__add_event(sched, kind, blob);
	}
	outbuf__repeat(blob, 0, 16); /* no kallsyms, printk formats or command lines */
}

void fake_sched__exit(struct fake_sched *sched)
{
	fake__exit(&sched->fake);
	intmap__exit(&sched->names);
}

void fake_sched__name(struct fake_sched *sched, s32 tid, const char *name)
{
	intmap__set(&sched->names, tid, (char *)name);
}

static void fake_sched__put_name(const struct fake_sched *sched, s32 tid, char *comm)
{
	const char *name = tid ? intmap__find(&sched->names, tid) : "swapper";

	if (name)
		snprintf(comm, COMM_SIZE, "%s", name);
	else
		snprintf(comm, COMM_SIZE, "t%d", tid);
}

static struct sample fake_sched__sample(struct fake_sched *sched, u64 usec, s32 cpu)
{
	struct sample sample = fake__next_sample(&sched->fake, sched->current[cpu], sched->current[cpu]);

	sample.time = FAKE_EPOCH + usec * NSEC_PER_USEC;
	sample.cpu = cpu;
	return sample;
}

static void fake_sched__add(struct fake_sched *sched, enum sched_event_kind kind, u64 usec, s32 cpu,
			    struct payload payload)
{
	static const u64 callchain[] = { PERF_CONTEXT_KERNEL, 0x1000, 0x2000 };
	struct sample sample = fake_sched__sample(sched, usec, cpu);

	payload.type = kind;
	payload.current = payload.prev_tid = sched->current[cpu];
	payload.prio = payload.prev_tid == sched->special_tid ? sched->special_prio : PRIO;
	payload.comm_data_loc = COMM_SIZE << 16 | offsetof(struct payload, comm);
	payload.prev_comm_data_loc = COMM_SIZE << 16 | offsetof(struct payload, prev_comm);
	fake_sched__put_name(sched, payload.tid, payload.comm);
	fake_sched__put_name(sched, payload.prev_tid, payload.prev_comm);

	sample.callchain = (struct sample_words){ (const u8 *)callchain, ARRAY_SIZE(callchain) };
	sample.evsel = sched->events[kind];
	sample.id = sample.evsel->index + 1;
	sample.raw = (struct sample_bytes){ (const u8 *)&payload, sizeof(payload) };
	sample__put_record(&sample, &sched->fake.records);
}

void fake_sched__switch(struct fake_sched *sched, u64 usec, s32 cpu, char state, s32 next)
{
	static const char states[] = "R+SDIZ";
	static const u64 bits[][6] = {
		[KERNEL_NEW] = { 0, 0x100, 1, 2, 0x80, 0x20 },
		[KERNEL_OLD] = { 0, 2048, 1, 128 | 2, 1024 | 2, 16 },
	};

	fake_sched__add(sched, SCHED_EVENT_SWITCH, usec, cpu,
			(struct payload){ .tid = next,
					  .value = bits[sched->kernel][strchr(states, state) - states] });
	sched->current[cpu] = next;
	sched->last_switch[cpu] = usec;
}

void fake_sched__wake(struct fake_sched *sched, u64 usec, s32 cpu, s32 tid, s32 to_cpu, bool in_interrupt)
{
	fake_sched__add(
		sched, SCHED_EVENT_WAKING, usec, cpu,
		(struct payload){ .tid = tid, .to_cpu = to_cpu, .flags = in_interrupt ? HARDIRQ_FLAG : 0 });
}

void fake_sched__fork(struct fake_sched *sched, u64 usec, s32 cpu, s32 child)
{
	fake_sched__add(sched, SCHED_EVENT_FORK, usec, cpu, (struct payload){ .tid = child });
	fake_sched__add(sched, SCHED_EVENT_WAKEUP_NEW, usec, cpu,
			(struct payload){ .tid = child, .to_cpu = cpu });
}

void fake_sched__migrate(struct fake_sched *sched, u64 usec, s32 cpu, s32 tid, s32 from_cpu, s32 to_cpu)
{
	fake_sched__add(sched, SCHED_EVENT_MIGRATION, usec, cpu,
			(struct payload){ .tid = tid, .from_cpu = from_cpu, .to_cpu = to_cpu });
}

void fake_sched__charge(struct fake_sched *sched, u64 usec, s32 cpu, u64 runtime_usec)
{
	fake_sched__add(
		sched, SCHED_EVENT_RUNTIME, usec, cpu,
		(struct payload){ .tid = sched->current[cpu], .value = runtime_usec * NSEC_PER_USEC });
}

void fake_sched__send(struct fake_sched *sched, u64 usec, s32 cpu)
{
	fake_sched__add(sched, SCHED_EVENT_PACKET, usec, cpu, (struct payload){});
}

void fake_sched__deliver(struct fake_sched *sched, u64 usec, s32 cpu, s32 tid)
{
	fake_sched__add(sched, SCHED_EVENT_WAKING, usec, cpu,
			(struct payload){ .tid = tid, .to_cpu = cpu, .flags = SOFTIRQ_FLAG });
}

void fake_sched__call(struct fake_sched *sched, u64 usec, s32 cpu, struct sched_call call)
{
	fake_sched__add(sched, SCHED_EVENT_CALL, usec, cpu,
			(struct payload){ .value = call.number,
					  .args = { call.args[0], call.args[1], call.args[2] } });
	if (call.has_returned)
		fake_sched__add(sched, SCHED_EVENT_RETURN, usec, cpu,
				(struct payload){ .value = call.number, .args = { call.result } });
}

void fake_sched__run_until(struct fake_sched *sched, u64 usec, s32 cpu, char state, s32 next)
{
	fake_sched__charge(sched, usec, cpu, usec - sched->last_switch[cpu]);
	fake_sched__switch(sched, usec, cpu, state, next);
}

void fake_sched__lose(struct fake_sched *sched, u64 usec, s32 cpu, u64 nr)
{
	struct sample id = fake_sched__sample(sched, usec, cpu);

	lost_record__put(&(struct lost_record){ .id = 1, .nr = nr }, PERF_RECORD_LOST, &id,
			 &sched->fake.records);
}

static void sched_output__emit(struct log *log, enum log_level level __maybe_unused, const char *message,
			       const char *hint __maybe_unused)
{
	outbuf__printf(&container_of(log, struct sched_output, log)->warnings, "%s\n", message);
}

void sched_output__exit(struct sched_output *output)
{
	outbuf__exit(&output->out);
	outbuf__exit(&output->warnings);
}

struct error *fake_sched__try(struct fake_sched *sched, const char *command, struct sched_output *output)
{
	char *line __free = xasprintf("-i sched.data %s", command);
	string_vec words __cleanup(string_vec__exit) = {};
	VEC(char *) argv __cleanup(vec__exit) = {};

	fake__write(&sched->fake, "sched.data");
	text__split(line, " ", &words);
	vec__for_each(word, &words)
		vec__push(&argv, *word);
	vec__push(&argv, NULL);

	output->log.emit = sched_output__emit;
	output->out.len = output->warnings.len = 0;
	return cmd_sched(&(struct invocation){
		.args = { (int)words.nr, argv.at }, .out = &output->out, .log = &output->log });
}

const char *fake_sched__run(struct fake_sched *sched, const char *command, struct sched_output *output)
{
	CHECK_OK(fake_sched__try(sched, command, output));
	return outbuf__str(&output->out);
}
