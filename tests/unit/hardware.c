// SPDX-License-Identifier: GPL-2.0
/*
 * The checks of 'perf test hardware' must pass on right data and fail on wrong data, on a machine without
 * counters too. So a child that runs the workloads is stepped, and its steps stand in for the processor's
 * counts and branch records.
 */
#include <link.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "lib/file.h"
#include "tests/fake.h"
#include "tests/hardware/hardware.h"
#include "tests/test.h"
#include "tests/workloads/known.h"

#define NR_RECORDS 16 /* of branches, in a sample */
#define STEPS_PER_SAMPLE 37
#define LONGEST_INSTRUCTION 15

static const struct hardware_check *check_named(const char *name)
{
	const struct hardware_check *check = hardware_check__find(name);

	if (!check)
		test__skip("this architecture has no loop whose instructions are known");
	return check;
}

static struct error *judge(const char *name, const char *text, const char *idle_text)
{
	const struct hardware_check *check = check_named(name);
	struct outbuf out __outbuf = {};

	return hardware_check__judge(check, &(struct evidence){ text, idle_text, check->amount }, &out);
}

TEST(hardware_counts, "test hardware: a count that is too low, too high or missing fails")
{
	const char *idle = "2000000,,instructions:u,900000,100.00,,\n";

	CHECK_OK(judge("count_instructions", "302000000,,instructions:u,60000000,100.00,,\n", idle));
	CHECK_FAILS(judge("count_instructions", "152000000,,instructions:u,60000000,100.00,,\n", idle),
		    "too low");
	CHECK_FAILS(judge("count_instructions", "308000000,,instructions:u,60000000,100.00,,\n", idle),
		    "too high");
	CHECK_FAILS(judge("count_instructions", "0,,instructions:u,60000000,100.00,,\n", idle), "too low");
	CHECK_FAILS(judge("count_instructions", "<not counted>,,instructions:u,0,0.00,,\n", idle),
		    "nothing was counted");

	/* The kinds of core add up, unless each is scaled as if it had been there all the time. */
	CHECK_OK(judge("count_instructions",
		       "<not counted>,,cpu_atom/instructions/u\n302000000,,cpu_core/instructions/u\n", idle));
	CHECK_OK(judge("count_instructions",
		       "2000000,,cpu_atom/instructions/u\n300000000,,cpu_core/instructions/u\n", idle));
	CHECK_FAILS(judge("count_instructions",
			  "302000000,,cpu_atom/instructions/u\n302000000,,cpu_core/instructions/u\n", idle),
		    "too high");

	CHECK_FAILS(judge("count_group", "302000000,,instructions\n<not counted>,,instructions\n", idle),
		    "too low");
	CHECK_FAILS(judge("count_branches", "302000000,,branches:u\n", idle), "too high");
	CHECK_FAILS(judge("count_cycles", "52000000,,cycles:u\n", idle), "too low");
}

static void put_samples(struct outbuf *text, int nr, int period, const char *frames)
{
	while (nr--)
		outbuf__printf(text, "%10d cycles:P: %s\n", period, frames);
}

static struct error *judge_shares(const char *name, int nr_60, int nr_30, int nr_10, int period_10)
{
	struct outbuf text __outbuf = {};

	put_samples(&text, 500, 1000003, "ffffffff81000000 do_syscall_64");
	put_samples(&text, nr_60, 1000003, "401000 known_60");
	put_samples(&text, nr_30, 1000003, "401100 known_30");
	put_samples(&text, nr_10, period_10, "401200 known_10");
	return judge(name, outbuf__str(&text), "");
}

TEST(hardware_samples, "test hardware: samples that are skewed, too few or of the wrong weight fail")
{
	CHECK_OK(judge_shares("shares_cycles", 590, 310, 100, 1000003));
	CHECK_OK(judge_shares("shares_cycles", 600, 300, 1000, 100000));
	CHECK_FAILS(judge_shares("shares_cycles", 600, 360, 40, 1000003), "too high");
	CHECK_FAILS(judge_shares("shares_cycles", 600, 300, 100, 3000000), "too high");
	CHECK_FAILS(judge_shares("shares_cycles", 6, 3, 1, 1000003), "only 10 samples");

	CHECK_OK(judge_shares("sample_instructions", 299, 0, 0, 0));
	CHECK_FAILS(judge_shares("sample_instructions", 200, 0, 0, 0), "too low");
	CHECK_FAILS(judge_shares("sample_instructions", 600, 0, 0, 0), "too high");
}

static struct error *judge_stacks(int nr_others, const char *other)
{
	struct outbuf text __outbuf = {};

	put_samples(&text, 200, 1, "\n\t401000 known_near\n\t402000 known_calls\n\t403000 main\n");
	put_samples(&text, nr_others, 1, other);
	return judge("stacks_dwarf", outbuf__str(&text), "");
}

TEST(hardware_stacks, "test hardware: stacks that are cut, or miss a caller, or have another's, fail")
{
	CHECK_OK(judge_stacks(
		200, "\n\t1 known_far\n\t2 known_nest\n\t2 known_nest\n\t2 known_nest\n\t3 known_calls\n"));
	CHECK_OK(judge_stacks(4, "\n\t1 known_near\n\t2 main\n"));
	CHECK_FAILS(judge_stacks(20, "\n\t1 known_near\n\t2 main\n"), "too low");
	CHECK_FAILS(judge_stacks(20, "\n\t1 known_near\n"), "too low");
	CHECK_FAILS(judge_stacks(20, "\n\t1 known_near\n\t2 known_nest\n\t3 known_calls\n"), "too low");
	CHECK_FAILS(judge_stacks(20, "\n\t1 known_far\n\t2 known_nest\n\t2 known_nest\n\t3 known_calls\n"),
		    "too low");
	CHECK_FAILS(judge("stacks_dwarf", "", ""), "only 0 samples");
}

/* The address of each instruction that a child runs from just before the call to its exit. */
static void step_through(void (*work)(unsigned long), unsigned long amount, u64_vec *steps)
{
	pid_t child;
	siginfo_t trap;
	int status;

	check_named("count_instructions");
	child = fork();
	CHECK(child >= 0);
	if (!child) {
		if (!ptrace(PTRACE_TRACEME, 0, NULL, NULL) && !raise(SIGSTOP))
			work(amount);
		__builtin_trap();
	}
	CHECK_EQ(waitpid(child, &status, 0), child);
	if (!WIFSTOPPED(status))
		test__skip("cannot single-step a child");
	while (!ptrace(PTRACE_SINGLESTEP, child, NULL, NULL) && waitpid(child, &status, 0) == child &&
	       !ptrace(PTRACE_GETSIGINFO, child, NULL, &trap) && trap.si_signo == SIGTRAP &&
	       (!steps->nr || vec__last(steps) != (uintptr_t)trap.si_addr))
		vec__push(steps, (uintptr_t)trap.si_addr);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

/*
 * A short jump forwards looks like a long instruction, and is missed. The code is still in order without it.
 */
static bool is_branch(u64 from, u64 to)
{
	return to <= from || to > from + LONGEST_INSTRUCTION;
}

static size_t nr_branches(const u64_vec *steps)
{
	size_t nr = 0;

	for (size_t i = 1; i < steps->nr; i++)
		nr += is_branch(steps->at[i - 1], steps->at[i]);
	return nr;
}

TEST(hardware_loop, "test hardware: the loop has the instructions and branches that the checks expect")
{
	const struct hardware_check *instructions = check_named("count_instructions"),
				    *branches = check_named("count_branches");
	u64_vec few __cleanup(vec__exit) = {}, more __cleanup(vec__exit) = {};

	step_through(known_loop, 10, &few);
	step_through(known_loop, 110, &more);
	CHECK_EQ(more.nr - few.nr, 50 * (instructions->low + instructions->high) + 0.5);
	CHECK_EQ(nr_branches(&more) - nr_branches(&few), 50 * (branches->low + branches->high) + 0.5);
}

/* What a processor or its driver could do to the branch records. */
enum record_fault { RECORDS_RIGHT, RECORDS_REVERSED, RECORDS_SWAPPED, RECORDS_WITH_GAPS, RECORDS_EMPTY };

typedef VEC(struct perf_branch_entry) branch_vec;

static int map_this_program(struct dl_phdr_info *info, size_t size __maybe_unused, void *fake)
{
	char *program __free = path__of_program();

	for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
	     segment++) {
		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
			fake__mmap(fake, 1, info->dlpi_addr + segment->p_vaddr, segment->p_memsz,
				   segment->p_offset, program);
	}
	return 1; /* the libraries follow */
}

static void put_branch_sample(struct fake *fake, u64 ip, const branch_vec *history, enum record_fault fault)
{
	struct perf_branch_entry entries[NR_RECORDS];
	struct sample sample = fake__next_sample(fake, 1, 1);
	size_t stride = fault == RECORDS_WITH_GAPS ? 2 : 1;
	u32 nr = fault == RECORDS_EMPTY ? 0 : min(history->nr / stride, NR_RECORDS);
	u64 chain[] = { PERF_CONTEXT_USER, ip };

	for (u32 i = 0; i < nr; i++) {
		struct perf_branch_entry entry = history->at[history->nr - 1 - i * stride];

		if (fault == RECORDS_SWAPPED)
			swap(entry.from, entry.to);
		entries[fault == RECORDS_REVERSED ? nr - 1 - i : i] = entry;
	}
	sample.ip = ip;
	sample.callchain = (struct sample_words){ (const u8 *)chain, ARRAY_SIZE(chain) };
	sample.branches = (struct sample_branches){ (const u8 *)entries, nr };
	sample__put_record(&sample, &fake->records);
}

enum transfer { TRANSFER_OTHER, TRANSFER_CALL, TRANSFER_RETURN };

static enum transfer transfer_at(u64 address)
{
	const u8 *code = (const u8 *)(uintptr_t)address;

#ifdef __aarch64__
	return (code[3] & 0xfc) == 0x94		  ? TRANSFER_CALL :
	       code[3] == 0xd6 && code[2] == 0x5f ? TRANSFER_RETURN :
						    TRANSFER_OTHER;
#else
	return *code == 0xe8 ? TRANSFER_CALL : *code == 0xc3 ? TRANSFER_RETURN : TRANSFER_OTHER;
#endif
}

/*
 * Writes the recording that a processor with branch records would have given, and has the check read and
 * judge it.
 */
static struct error *judge_steps(const char *name, const u64_vec *steps, u64 filter, enum record_fault fault)
{
	bool is_stack = filter == PERF_SAMPLE_BRANCH_CALL_STACK;
	struct fake fake __cleanup(fake__exit) = {};
	branch_vec history __cleanup(vec__exit) = {};
	struct outbuf text __outbuf = {};

	fake__add_event(&fake, "cycles:u", PERF_SAMPLE_BRANCH_STACK | (is_stack ? PERF_SAMPLE_CALLCHAIN : 0))
		->attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | filter;
	dl_iterate_phdr(map_this_program, &fake);
	for (size_t i = 1; i < steps->nr; i++) {
		u64 from = steps->at[i - 1], to = steps->at[i];
		enum transfer transfer = transfer_at(from);

		if (is_stack ? transfer == TRANSFER_CALL : transfer || is_branch(from, to))
			vec__push(&history, (struct perf_branch_entry){ .from = from, .to = to });
		else if (is_stack && transfer == TRANSFER_RETURN && history.nr)
			history.nr--;
		if (i % STEPS_PER_SAMPLE == 0)
			put_branch_sample(&fake, to, &history, fault);
	}
	fake__write(&fake, "perf.data");
	CHECK_OK(hardware_check__read(check_named(name), &text));
	return judge(name, outbuf__str(&text), "");
}

TEST(hardware_branches, "test hardware: true branch records pass, and reversed, swapped or missing ones fail")
{
	u64_vec steps __cleanup(vec__exit) = {};

	step_through(known_branches, 500, &steps);
	CHECK_OK(judge_steps("branches_order", &steps, PERF_SAMPLE_BRANCH_ANY, RECORDS_RIGHT));
	CHECK_FAILS(judge_steps("branches_order", &steps, PERF_SAMPLE_BRANCH_ANY, RECORDS_REVERSED),
		    "too low");
	CHECK_FAILS(judge_steps("branches_order", &steps, PERF_SAMPLE_BRANCH_ANY, RECORDS_SWAPPED),
		    "too low");
	CHECK_FAILS(judge_steps("branches_order", &steps, PERF_SAMPLE_BRANCH_ANY, RECORDS_WITH_GAPS),
		    "too low");
	CHECK_FAILS(judge_steps("branches_order", &steps, PERF_SAMPLE_BRANCH_ANY, RECORDS_EMPTY),
		    "only 0 pairs");

	CHECK_OK(judge_steps("branches_calls", &steps, PERF_SAMPLE_BRANCH_ANY, RECORDS_RIGHT));
	CHECK_FAILS(judge_steps("branches_calls", &steps, PERF_SAMPLE_BRANCH_ANY, RECORDS_SWAPPED),
		    "too low");
}

TEST(hardware_lbr, "test hardware: a true stack of calls in the branch records passes, and a wrong one fails")
{
	u64_vec steps __cleanup(vec__exit) = {};

	step_through(known_calls, 2, &steps);
	CHECK_OK(judge_steps("stacks_lbr", &steps, PERF_SAMPLE_BRANCH_CALL_STACK, RECORDS_RIGHT));
	CHECK_FAILS(judge_steps("stacks_lbr", &steps, PERF_SAMPLE_BRANCH_CALL_STACK, RECORDS_WITH_GAPS),
		    "too low");
	CHECK_FAILS(judge_steps("stacks_lbr", &steps, PERF_SAMPLE_BRANCH_CALL_STACK, RECORDS_EMPTY),
		    "too low");
}
