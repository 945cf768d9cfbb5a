// SPDX-License-Identifier: GPL-2.0
/*
 * Stands in for a processor with Intel PT. It single-steps a program twice, lets the two processes take turns
 * on two CPUs, encodes their paths with libipt, and writes a recording. All trace comes last in the file.
 *
 *	pt-record OUTPUT MODE[,MODE...] REPEATS PROGRAM [ARGUMENT...]
 *
 * With one repeat it prints what was stepped: "b TID CPU FROM TO" for a branch and "i TID CPU IP" for an
 * instruction. The modes are plain, defer, divert, overflow, damage, headless, bad-index, pipe, torn,
 * snapshot, sample, power, cycles and spe.
 */
#include <intel-pt.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define PMU_TYPE 8
#define CONFIG 0x2601 /* pt, mtc, tsc, branch */
#define POWER_CONFIG 0x1010
#define TSC_PER_CTC 64
#define FIRST_TID 1000
#define SLICE 701
#define PSB_PERIOD 120
#define PIECE_SIZE 1001
#define PSB "\2\202\2\202\2\202\2\202\2\202\2\202\2\202\2\202"
#define OUT (1 << 13)
#define WORDS(...) (uint64_t[]){ __VA_ARGS__ }, sizeof((uint64_t[]){ __VA_ARGS__ })
#define PAIR(low, high) ((uint32_t)(low) | (uint64_t)(high) << 32)
#define PACKET(cpu, ...) put_packet(cpu, (struct pt_packet){ .type = __VA_ARGS__ })

enum kind { PLAIN, CONDITIONAL, JUMP, CALL, INDIRECT_JUMP, INDIRECT_CALL, RETURN, SYSCALL };

struct step {
	uint64_t ip, next; /* `next` follows a conditional branch or a call in memory */
	enum kind kind;
};

struct task {
	struct step *steps;
	size_t nr, done;
	int tid;
};

struct cpu {
	struct pt_encoder *encoder;
	uint8_t *trace;
	uint64_t size, psb_at, last_ip, bits, deferred, returns[64], slice_ends[4096];
	int number, nr_bits, nr_returns, nr_slices;
};

static const char *modes;
static FILE *out, *listing;
static uint64_t tsc = 1000000000, index_words[1 << 17];

static bool has(const char *mode)
{
	return strstr(modes, mode);
}

static void put_record(uint32_t type, uint16_t misc, const void *body, size_t size, size_t more)
{
	struct perf_event_header header = { type, misc, sizeof(header) + size + more };

	fwrite(&header, sizeof(header), 1, out);
	fwrite(body, 1, size, out);
}

/* Time is half of the counter. */
static void put_side_band(uint32_t type, uint16_t misc, const void *body, size_t size, int tid, int cpu)
{
	tsc += 2000;
	put_record(type, misc, body, size, 4 * sizeof(uint64_t));
	fwrite(WORDS(PAIR(tid, tid), tsc / 2, cpu, 1 + cpu), 1, out);
}

static void describe_process(pid_t pid, int tid)
{
	struct {
		uint64_t ids, start, length, offset;
		char path[256];
	} map = { PAIR(tid, tid) };
	char line[512], access[8];
	FILE *maps;

	put_side_band(PERF_RECORD_COMM, 0, WORDS(map.ids, tid == FIRST_TID ? 0x656e6f : 0x6f7774), tid, 0);
	snprintf(line, sizeof(line), "/proc/%d/maps", pid);
	for (maps = fopen(line, "r"); fgets(line, sizeof(line), maps);) {
		if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %7s %" SCNx64 " %*s %*s %255s", &map.start,
			   &map.length, access, &map.offset, map.path) != 5 ||
		    access[2] != 'x' || map.path[0] != '/')
			continue;
		map.length -= map.start;
		put_side_band(PERF_RECORD_MMAP, PERF_RECORD_MISC_USER, &map, sizeof(map), tid, 0);
	}
	fclose(maps);
}

static struct step classify(uint64_t ip, uint64_t bytes)
{
	uint8_t first, second;
	uint64_t at = ip;

	for (; (bytes & 0xf0) == 0x40 || ((uint8_t)bytes && strchr("\x2e\x3e\x66\x67\xf2\xf3", (char)bytes));
	     at++)
		bytes >>= 8;
	first = bytes;
	second = bytes >> 8;
	if ((first & 0xf0) == 0x70 || (first & 0xfc) == 0xe0 || (first == 0x0f && (second & 0xf0) == 0x80))
		return (struct step){ ip, at + (first == 0x0f ? 6 : 2), CONDITIONAL };
	if (first == 0xff && ((second & 0x38) == 0x10 || (second & 0x38) == 0x20))
		return (struct step){ ip, 0, second & 0x20 ? INDIRECT_JUMP : INDIRECT_CALL };
	if (first == 0xe8 || first == 0xe9 || first == 0xeb)
		return (struct step){ ip, 0, first == 0xe8 ? CALL : JUMP };
	if (first == 0xc3 || first == 0xc2)
		return (struct step){ ip, 0, RETURN };
	return (struct step){ ip, 0, first == 0x0f && second == 0x05 ? SYSCALL : PLAIN };
}

/* Up to the call that ends the process, when it has all its mappings. */
static void step_through(struct task *task, char **command)
{
	struct user_regs_struct regs;
	pid_t pid = fork();
	int status;

	if (!pid) {
		ptrace(PTRACE_TRACEME, 0, 0, 0);
		execv(command[0], command);
		_exit(1);
	}
	task->steps = calloc(1 << 22, sizeof(struct step));
	for (struct step *last = NULL; task->nr < 1 << 22; ptrace(PTRACE_SINGLESTEP, pid, 0, 0)) {
		if (waitpid(pid, &status, 0) < 0 || !WIFSTOPPED(status) ||
		    ptrace(PTRACE_GETREGS, pid, 0, &regs))
			exit(77);
		if (last && last->ip == regs.rip) /* a string instruction, once more */
			continue;
		if (last && (last->kind == CALL || last->kind == INDIRECT_CALL))
			last->next = ptrace(PTRACE_PEEKDATA, pid, regs.rsp, 0);
		last = &task->steps[task->nr++];
		*last = classify(regs.rip, ptrace(PTRACE_PEEKTEXT, pid, regs.rip, 0));
		if (last->kind == SYSCALL && (regs.rax == 60 || regs.rax == 231))
			break;
	}
	describe_process(pid, task->tid);
	kill(pid, SIGKILL);
	waitpid(pid, &status, 0);
}

static void encode(struct cpu *cpu, struct pt_packet packet)
{
	if (pt_enc_next(cpu->encoder, &packet) < 0)
		abort();
	pt_enc_get_offset(cpu->encoder, &cpu->size);
}

static void encode_ip(struct cpu *cpu, enum pt_packet_type type, uint64_t ip)
{
	uint64_t changed = ip ^ cpu->last_ip;
	enum pt_ip_compression form = changed >> 32 ? pt_ipc_sext_48 :
				      changed >> 16 ? pt_ipc_update_32 :
						      pt_ipc_update_16;

	encode(cpu, (struct pt_packet){ type, .payload.ip = { ip ? form : pt_ipc_suppressed, ip } });
	cpu->last_ip = ip ?: cpu->last_ip;
}

static void flush_bits(struct cpu *cpu)
{
	if (cpu->nr_bits && has("cycles"))
		encode(cpu, (struct pt_packet){ ppt_cyc, .payload.cyc.value = 7 });
	if (cpu->nr_bits)
		encode(cpu, (struct pt_packet){ ppt_tnt_8, .payload.tnt = { cpu->nr_bits, cpu->bits } });
	if (cpu->deferred)
		encode_ip(cpu, ppt_tip, cpu->deferred);
	cpu->bits = cpu->nr_bits = cpu->deferred = 0;
}

static void put_packet(struct cpu *cpu, struct pt_packet packet)
{
	flush_bits(cpu);
	encode(cpu, packet);
}

static void put_bit(struct cpu *cpu, bool bit)
{
	cpu->bits = cpu->bits << 1 | bit;
	if (++cpu->nr_bits == 6)
		flush_bits(cpu);
}

static void put_ip(struct cpu *cpu, enum pt_packet_type type, uint64_t ip)
{
	flush_bits(cpu);
	encode_ip(cpu, type, ip);
}

static void put_psb(struct cpu *cpu, uint64_t ip)
{
	PACKET(cpu, ppt_psb);
	cpu->psb_at = cpu->size;
	cpu->last_ip = cpu->nr_returns = 0;
	PACKET(cpu, ppt_tsc, .payload.tsc = { tsc });
	PACKET(cpu, ppt_tma, .payload.tma = { tsc / TSC_PER_CTC, tsc % TSC_PER_CTC });
	PACKET(cpu, ppt_cbr, .payload.cbr = { 30 + cpu->number });
	PACKET(cpu, ppt_mode, .payload.mode = { pt_mol_exec, .bits.exec.csl = 1 });
	if (ip)
		put_ip(cpu, ppt_fup, ip);
	PACKET(cpu, ppt_psbend);
}

static void list_branch(const struct cpu *cpu, const struct task *task, uint64_t from, uint64_t to)
{
	if (listing)
		fprintf(listing, "b %d %d %" PRIx64 " %" PRIx64 "\n", task->tid, cpu->number, from, to);
}

static void put_power_events(struct cpu *cpu, uint64_t ip)
{
	PACKET(cpu, ppt_mwait, .payload.mwait = { 0x60, 1 });
	PACKET(cpu, ppt_pwre, .payload.pwre = { 2, 1, 0 });
	PACKET(cpu, ppt_exstop, .payload.exstop.ip = 1);
	put_ip(cpu, ppt_fup, ip);
	PACKET(cpu, ppt_pwrx, .payload.pwrx = { .last = 2, .deepest = 3, .store = 1 });
}

/* An interrupt whose handler is the interrupted code itself, and a transaction that starts and commits. */
static void put_diversions(struct cpu *cpu, uint64_t ip)
{
	put_ip(cpu, ppt_fup, ip);
	put_ip(cpu, ppt_tip, ip);
	for (int is_inside = 1; is_inside >= 0; is_inside--) {
		PACKET(cpu, ppt_mode, .payload.mode = { pt_mol_tsx, .bits.tsx.intx = is_inside });
		put_ip(cpu, ppt_fup, ip);
	}
}

static void run_step(struct cpu *cpu, const struct task *task, const struct step *step, uint64_t to)
{
	bool is_taken = step->kind != PLAIN && (step->kind != CONDITIONAL || to != step->next);

	if (listing)
		fprintf(listing, "i %d %d %" PRIx64 "\n", task->tid, cpu->number, step->ip);
	if (is_taken)
		list_branch(cpu, task, step->ip, step->kind == SYSCALL ? 0 : to);
	if (step->kind == CALL || step->kind == INDIRECT_CALL)
		cpu->returns[cpu->nr_returns++ % 64] = step->next;

	if (step->kind == CONDITIONAL) {
		put_bit(cpu, is_taken);
	} else if (step->kind == RETURN && cpu->nr_returns && cpu->returns[--cpu->nr_returns % 64] == to) {
		put_bit(cpu, true);
	} else if (step->kind == SYSCALL) {
		put_ip(cpu, ppt_tip_pgd, 0);
		put_ip(cpu, ppt_tip_pge, to);
		list_branch(cpu, task, 0, to);
	} else if (step->kind == INDIRECT_CALL && cpu->nr_bits && !cpu->deferred && has("defer")) {
		cpu->deferred = to;
	} else if (step->kind >= INDIRECT_JUMP) {
		put_ip(cpu, ppt_tip, to);
	}
}

/* One turn on a CPU, which an interrupt ends. An overflow drops a stretch that follows an indirect branch. */
static void run_slice(struct cpu *cpu, struct task *task, size_t total, bool overflows)
{
	const struct step *step = &task->steps[task->done % (task->nr - 1)];

	put_side_band(PERF_RECORD_SWITCH, 0, "", 0, task->tid, cpu->number);
	tsc += 2000;
	put_psb(cpu, 0);
	put_ip(cpu, ppt_tip_pge, step->ip);
	list_branch(cpu, task, 0, step->ip);

	for (int i = 0; i < (listing ? SLICE : 100 * SLICE) && task->done < total; i++) {
		run_step(cpu, task, step, step[1].ip);
		task->done++;
		if (++step == &task->steps[task->nr - 1])
			break;
		if (overflows && step[-1].kind == RETURN && task->done + 200 < total) {
			overflows = false;
			task->done += 100;
			step += 100;
			PACKET(cpu, ppt_ovf);
			cpu->last_ip = cpu->nr_returns = 0;
			put_ip(cpu, ppt_fup, step->ip);
			list_branch(cpu, task, 0, step->ip);
		}
		if (++tsc % TSC_PER_CTC == 0)
			PACKET(cpu, ppt_mtc, .payload.mtc = { tsc / TSC_PER_CTC });
		if (cpu->size - cpu->psb_at > (listing ? PSB_PERIOD : 4096))
			put_psb(cpu, step->ip);
	}
	if (has("divert"))
		put_diversions(cpu, step->ip);
	if (has("power"))
		put_power_events(cpu, step->ip);
	put_ip(cpu, ppt_fup, step->ip);
	put_ip(cpu, ppt_tip_pgd, 0);
	list_branch(cpu, task, step->ip, 0);
	cpu->slice_ends[cpu->nr_slices++ % 4096] = cpu->size;
}

static void put_piece(const struct cpu *cpu, uint64_t from, uint64_t to)
{
	uint64_t padding = -(to - from) % 8;

	index_words[2 * index_words[0] + 1] = ftell(out) + (has("bad-index") ? 8 : 0);
	index_words[2 * index_words[0]++ + 2] = 48;
	put_record(71, 0, WORDS(to - from + padding, from, tsc, PAIR(cpu->number, -1), cpu->number), 0);
	fwrite(cpu->trace + from, 1, to - from, out);
	fwrite(&(uint64_t){ 0 }, 1, padding, out);
}

/* A snapshot reaches back into the one before, and ends between two turns. */
static void put_trace(struct cpu *cpu)
{
	if (has("headless"))
		cpu->trace[3] = 0;
	if (has("damage") && cpu->number)
		memset(cpu->trace + cpu->slice_ends[2] + 45, 0xd9, 8);
	for (uint64_t i = 0, from = 0; i < (uint64_t)cpu->nr_slices && has("snapshot"); i++) {
		put_piece(cpu, from, cpu->slice_ends[i]);
		from = i ? cpu->slice_ends[i - 1] - 9 : 0;
	}
	for (uint64_t from = 0, to; from < cpu->size && !has("snapshot") && !has("sample"); from = to) {
		const uint8_t *psb;

		to = from + (listing ? PIECE_SIZE : 1 << 20);
		psb = to < cpu->size ? memmem(cpu->trace + to, cpu->size - to, PSB, sizeof(PSB) - 1) : NULL;
		to = !psb ? cpu->size : has("torn") ? to : (uint64_t)(psb - cpu->trace);
		put_piece(cpu, from, to);
	}
}

/* The turn that has just ended, with the last bytes of the one before. */
static void put_sample(const struct cpu *cpu, const struct task *task)
{
	uint64_t from = cpu->nr_slices > 1 ? cpu->slice_ends[cpu->nr_slices - 2] - 9 : 0;
	uint64_t size = (cpu->size - from + 7) / 8 * 8;

	put_record(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
		   WORDS(3 + cpu->number, task->steps[task->done].ip, PAIR(task->tid, task->tid),
			 (tsc += 2000) / 2, cpu->number, size),
		   size);
	fwrite(cpu->trace + from, 1, size, out);
}

static void put_events(void)
{
	struct perf_event_attr attrs[2] = { {
		.type = PMU_TYPE,
		.size = sizeof(attrs[0]),
		.config = CONFIG | (has("power") ? POWER_CONFIG : 0),
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
			       PERF_SAMPLE_IDENTIFIER,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.sample_id_all = 1,
		.context_switch = 1,
	} };

	attrs[1] = attrs[0];
	attrs[1].type = PERF_TYPE_SOFTWARE;
	attrs[1].config = has("sample") ? PERF_COUNT_SW_CPU_CLOCK : PERF_COUNT_SW_DUMMY;
	attrs[1].sample_type |= has("sample") ? PERF_SAMPLE_AUX : 0;
	fwrite("PERFILE2", 8, 1, out);
	if (has("pipe"))
		fwrite(WORDS(16), 1, out);
	else
		fwrite(WORDS(104, sizeof(attrs[0]) + 16, 136, sizeof(attrs) + 32, 168 + sizeof(attrs), 0, 0,
			     0, 1 << 18, 0, 0, 0, 1, 2, 3, 4),
		       1, out);
	for (int i = 0; i < 2; i++) {
		if (has("pipe")) {
			put_record(64, 0, &attrs[i], sizeof(attrs[i]), 16);
			fwrite(WORDS(1 + 2 * i, 2 + 2 * i), 1, out);
		} else {
			fwrite(&attrs[i], sizeof(attrs[i]), 1, out);
			fwrite(WORDS(104 + 16 * i, 16), 1, out);
		}
	}
}

static void finish_file(long data_start)
{
	long end = ftell(out);

	fwrite(WORDS(end + 16, 8 + 16 * index_words[0]), 1, out);
	fwrite(index_words, 8, 1 + 2 * index_words[0], out);
	fseek(out, 48, SEEK_SET);
	fwrite(WORDS(end - data_start), 1, out);
}

int main(int argc, char **argv)
{
	static struct task tasks[2] = { { .tid = FIRST_TID }, { .tid = FIRST_TID + 1 } };
	static struct cpu cpus[2];
	size_t repeats = argc > 4 ? strtoul(argv[3], NULL, 10) : 0;
	long data_start;

	if (!repeats || !(out = fopen(argv[1], "w")))
		return 2;
	modes = argv[2];
	listing = repeats == 1 ? stdout : NULL;
	put_events();
	data_start = ftell(out);
	put_record(69, 0, WORDS(4, 1, 0, 0, -1, 2, 1, 1, -1, 3, 0, 0, -1, 4, 1, 1, -1), 0);
	put_record(79, 0, WORDS(1, 1, 0), 0);
	put_record(70, 0,
		   WORDS(has("spe") ? 4 : 1, PMU_TYPE, 1, 1, 0, 1, 0x400, 0x800, 2, has("snapshot"), 1, 0x200,
			 0x3c000, TSC_PER_CTC, 1, 2, 20, 0),
		   0);

	for (int i = 0; i < 2; i++) {
		struct pt_config config = { .size = sizeof(config) };

		step_through(&tasks[i], argv + 4);
		config.begin = cpus[i].trace = calloc(repeats * tasks[i].nr + 4096, 4);
		config.end = config.begin + 4 * repeats * tasks[i].nr;
		cpus[i].encoder = pt_alloc_encoder(&config);
		cpus[i].number = i;
	}
	for (int turn = 0, nr_idle = 0; nr_idle < 2; turn++) {
		struct task *task = &tasks[turn % 2];
		struct cpu *cpu = &cpus[turn / 3 % 2];
		size_t total = repeats * (task->nr - 1);

		nr_idle = task->done < total ? 0 : nr_idle + 1;
		if (nr_idle)
			continue;
		run_slice(cpu, task, total, has("overflow") && turn == 4);
		if (has("sample"))
			put_sample(cpu, task);
		put_side_band(PERF_RECORD_SWITCH, OUT, "", 0, task->tid, cpu->number);
		if (!has("pipe"))
			put_record(68, 0, "", 0, 0);
	}
	put_trace(&cpus[0]);
	put_trace(&cpus[1]);
	if (!has("pipe"))
		finish_file(data_start);
	return fclose(out);
}
